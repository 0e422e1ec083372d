import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { sessionLog } from "../../packages/core/src/model/session-log/log.ts";
import { formatSessionLog } from "../../packages/core/src/model/session-log/log-format.ts";
import { Random } from "../../test/simulation/random.ts";
import type { Machine, TestProject } from "../../test/support/sandbox.ts";
import { sessionId } from "../../test/support/transcript.ts";
import { prose } from "./prose.ts";

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const word = (n: number) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "");

/** Working files that are full enough to overflow the brief. */
const WORKING_FILES = {
  ".cpr/MEMORY.md": `# Memory\n\n${lines(60, (n) => `- The **${word(n)}** service keeps its settings in \`config/${word(n)}.yaml\``)}`,
  ".cpr/TODO.md": `## Current Tasks\n\n${lines(30, (n) => `- [ ] Move ${word(n)} to the new cluster\n  - **Notes**: check its alerts`)}`,
  ".cpr/DECISIONS.log": lines(
    50,
    (n) => `[2026-01-01 10:00] Keep src/${word(n)}.ts small\nRationale: It is read on every request\n`,
  ),
  ".cpr/NOTES.md": `## Session 2026-01-01\n\n**Discoveries**:\n${lines(30, (n) => `- The cache of ${word(n)} is never emptied`)}`,
  ...Object.fromEntries(
    ["billing", "shipping", "accounts"].map((name) => [
      `.cpr/topics/${name}.md`,
      lines(50, (n) => `- ${name} rule ${word(n)}`),
    ]),
  ),
};

/** Sessions are half an hour apart, so that 100,000 end in the past. */
export const timeOfSession = (n: number) => new Date(Date.UTC(2020, 0, 1) + n * 1_800_000);

const VOCABULARY = prose(1, 3000).split(" ");

/** Three lessons of a dozen words, of which some are common and most are rare. */
function lessonsOf(n: number, time: string) {
  const random = new Random(n);
  const words = (count: number) =>
    Array.from({ length: count }, () => VOCABULARY[random.below(1 + random.below(VOCABULARY.length))]).join(" ");
  return (["cause", "decision", "dead-end"] as const).map((kind) => {
    const text = `The ${words(5)} in src/${word(n)}.ts fails because ${words(7)}.`;
    return {
      kind,
      text,
      by: "agent" as const,
      worth: 3 + random.below(5),
      said: 1,
      time,
      files: [`src/${word(n)}.ts`],
    };
  });
}

/** The digest of the nth session. */
function digest(n: number, withLessons: boolean) {
  const started = timeOfSession(n).toISOString();
  const log = sessionLog({
    ...(withLessons && { lessons: lessonsOf(n, started), lessonsFound: "3" }),
    topic: `mend-${word(n)}`,
    sessionId: sessionId(n + 100),
    branch: n % 3 ? `feature-${n % 40}` : "main",
    started,
    lastActivity: started,
    requests: [{ text: `Mend the ${word(n)} report, which is empty on Mondays` }, { text: "Add a test for it" }],
    files: [{ path: `src/${word(n)}.ts` }, { path: `test/${word(n)}.test.ts` }],
    commits: [{ hash: "a1b2c3d", subject: `Mend the ${word(n)} report` }],
    failures: [
      {
        command: "npm test",
        error: `TypeError: load${word(n)} is not a function`,
        edited: [`src/${word(n)}.ts`],
        worked: "npm test",
      },
    ],
    lastReply: "The report is mended and the tests pass.",
  });
  const name = `${started.slice(0, 10)}-${started.slice(11, 16).replace(":", "_")}-mend-${word(n)}.md`;
  return { name, text: formatSessionLog(log), time: new Date(started) };
}

/** A project with full working files and this many captured sessions. No cache or index is built yet. */
export function projectWithSessions(machine: Machine, sessions: number, { lessons = false } = {}): TestProject {
  const project = machine.project(WORKING_FILES);
  const folder = project.path(".cpr/private/sessions");
  mkdirSync(folder, { recursive: true });
  for (let n = 0; n < sessions; n++) {
    const { name, text, time } = digest(n, lessons);
    writeFileSync(`${folder}/${name}`, text);
    utimesSync(`${folder}/${name}`, time, time);
  }
  return project;
}
