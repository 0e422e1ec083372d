// The names that a session log uses, in the order that they are written. Other spellings are only read.

export const FIELDS = {
  keywords: ["Confidence keywords", "Keywords", "Tags"],
  projects: ["Projects", "Project"],
  outcome: ["Outcome"],
  sessionId: ["Session", "Session id"],
  agent: ["Agent"],
  branch: ["Branch"],
  author: ["Author"],
  machine: ["Machine"],
  started: ["Started"],
  lastActivity: ["Last activity"],
  runBy: ["Run by"],
  stopped: ["Stopped"],
  forkedFrom: ["Forked from"],
  leftOut: ["Left out"],
  lessonsFound: ["Lessons found"],
} as const;

export const SECTIONS = {
  reference: ["Quick Reference (for AI scanning)"],
  lessons: ["Lessons"],
  requests: ["User Requests", "Requests"],
  work: ["What I Did"],
  decisions: ["Decisions Made", "Decisions"],
  learnings: ["Key Learnings", "Learnings", "What I discovered"],
  solutions: ["Solutions & Fixes", "Solutions"],
  files: ["Files Modified", "Files changed", "Files"],
  commits: ["Commits"],
  failures: ["Failed Attempts"],
  runs: ["Last Runs"],
  setup: ["Setup & Config"],
  tasks: ["Pending Tasks", "Next up", "Next steps", "Open tasks"],
  errors: ["Errors & Workarounds"],
  exchanges: ["Key Exchanges"],
  notes: ["Custom Notes"],
  lastReply: ["Last Reply"],
  compactionSummary: ["Compaction Summary"],
  resumeContext: ["Quick Resume Context"],
  raw: ["Raw Session Log"],
} as const;

export type FieldKey = keyof typeof FIELDS;
export type SectionKey = keyof typeof SECTIONS;

/** Without letter case, punctuation, numbering or a remark in brackets. */
function plain(name: string): string {
  return (name.split("(", 1)[0] ?? "").toLowerCase().replace(/\band\b|[^\p{L}]/gu, "");
}

function finder<Key extends string>(names: Record<Key, readonly string[]>): (written: string) => Key | undefined {
  const keys = Object.keys(names) as Key[];
  const known = new Map(keys.flatMap((key) => names[key].map((name) => [plain(name), key])));
  return (written) => known.get(plain(written));
}

export const fieldKey: (written: string) => FieldKey | undefined = finder(FIELDS);
export const sectionKey: (written: string) => SectionKey | undefined = finder(SECTIONS);
