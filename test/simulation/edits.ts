import { findStamp } from "../../packages/core/src/model/documents/stamp.ts";
import type { Random } from "./random.ts";
import type { Replica } from "./replica.ts";

export interface Editing {
  replica: Replica;
  random: Random;
  /** A word that has not been used yet, such as `item0012`. */
  word(kind: "item" | "edit"): string;
  /** Topic files that nobody has deleted. */
  topics: string[];
}

const editable = ({ replica, topics }: Editing) =>
  replica.entries().filter(({ path }) => !path.startsWith("topics/") || topics.includes(path));

/** Half of the time one of the first few, so that people often change the same entry. */
function chosen(editing: Editing, test: (entry) => unknown = () => true) {
  const entries = editable(editing).filter(test);
  const oldest = entries.toSorted((a, b) => a.name.localeCompare(b.name)).slice(0, 3);
  return editing.random.pick(editing.random.chance(0.5) ? oldest : entries);
}

export const BY_COMMAND: Record<string, (editing: Editing) => Promise<unknown>> = {
  remember: ({ replica, random, word }) =>
    replica.recorder.remember(`A fact, ${word("item")}`, { pin: random.chance(0.2) }),
  topic: ({ replica, random, word, topics }) =>
    replica.recorder.remember(`On this, ${word("item")}`, { topic: random.pick(topics).slice("topics/".length) }),
  todo: ({ replica, word }) => replica.recorder.addTask(`Do ${word("item")}`),
  decide: ({ replica, word }) => replica.recorder.decide(`Use ${word("item")}`, { why: `It is ${word("edit")}` }),
  note: ({ replica, random, word }) =>
    replica.recorder.note(`Found ${word("item")}`, random.pick(["discovery", "next"])),
  async task(editing) {
    const { replica, random, word } = editing;
    const task = chosen(
      editing,
      ({ path, text }) => path === "TODO.md" && findStamp(text) && !text.includes("conflict"),
    );
    const status = random.pick(["in-progress", "done", "blocked", undefined]);
    const details = random.chance(0.5) || !status ? { notes: `See ${word("edit")}` } : { outcome: word("edit") };
    if (task) await replica.recorder.changeTask(findStamp(task.text).id, status, details);
  },
};

export const BY_HAND: Record<string, (editing: Editing) => void> = {
  type(editing) {
    const near = chosen(editing, ({ path }) => path === "MEMORY.md" || path === "TODO.md");
    const line = `- ${near?.path === "TODO.md" ? "[ ] " : ""}Typed ${editing.word("item")}`;
    if (near) editing.replica.editLines(near.path, (lines) => lines.splice(near.from, 0, line));
  },
  reword(editing) {
    const entry = chosen(editing, ({ text }) => findStamp(text));
    if (!entry) return;
    editing.replica.editLines(entry.path, (lines) => {
      lines[entry.from] = lines[entry.from].replace(/(item\d{4})( edit\d{4})?/, `$1 ${editing.word("edit")}`);
    });
  },
  delete(editing) {
    const entry = chosen(editing);
    if (entry) editing.replica.editLines(entry.path, (lines) => lines.splice(entry.from, entry.to - entry.from));
  },
  settle(editing) {
    const loser = chosen(editing, ({ text }) => text.includes("cpr:conflict"));
    if (loser) editing.replica.editLines(loser.path, (lines) => lines.splice(loser.from, loser.to - loser.from));
  },
};
