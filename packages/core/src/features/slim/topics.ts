import { slugOf } from "../../model/spaces.ts";
import { plainHeading, type Section } from "./sections.ts";
import { taskOf } from "./wording.ts";

/** A subject smaller than this shares a file with others, as a pointer of its own would cost too much of the saving. */
const OWN_FILE_TOKENS = 300;

/** Reference sections that are read at the same time. */
export interface Topic {
  name: string;
  /** Undefined if the headings alone say when to read it. */
  when: string | undefined;
  sections: Section[];
}

/** The outermost section that moves with this one. */
function subjectOf(section: Section): Section {
  return section.ancestors[section.ancestors.findLastIndex(({ stays }) => stays) + 1] ?? section;
}

/** `tokensLeaving` counts what would leave the loaded file. A subject that stays whole needs no file and no pointer. */
export function topicsOf(sections: Section[], tokensLeaving: (sections: Section[]) => number): Topic[] {
  const subjects = new Map<Section, Section[]>();
  for (const section of sections.filter(({ stays }) => !stays)) {
    const subject = subjectOf(section);
    if (!subjects.has(subject)) subjects.set(subject, []);
    subjects.get(subject)?.push(section);
  }

  const topics = new Map<string, Topic>();
  for (const [{ heading }, members] of subjects) {
    const tokens = tokensLeaving(members);
    if (tokens === 0) continue;
    const task = taskOf(heading.heading);
    const own =
      tokens >= OWN_FILE_TOKENS &&
      slugOf(
        plainHeading(heading.heading)
          .replace(/[(:].*/, "")
          .split(" ", 3)
          .join(" "),
        40,
      );
    const name = task?.name ?? (own || "reference");
    const topic = topics.get(name) ?? { name, when: task?.when, sections: [] };
    topics.set(name, { ...topic, sections: topic.sections.concat(members) });
  }
  return [...topics.values()];
}

export function subjectsOf({ sections }: Topic): string[] {
  const headings = sections.map((section) => plainHeading(subjectOf(section).heading.heading));
  return [...new Set(headings)];
}

/** One line that says when to read the topic's file. The path is not an `@import`, which would load it at the start. */
export function pointerTo(topic: Topic, path: string): string {
  const subjects = subjectsOf(topic).map((subject) => subject.replace(/ \([^()]*\)$|:$|@/g, ""));
  return `- ${topic.when ?? `For ${subjects.join(", ")}`}: read \`${path}\``;
}
