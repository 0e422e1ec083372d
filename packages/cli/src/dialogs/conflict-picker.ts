import * as prompts from "@clack/prompts";
import type { Conflicts, OpenConflict } from "@cpr-memory/core/features/correct";
import { counted, printable } from "@cpr-memory/core/kit";
import { headingOf, nameOf, versionsOf } from "./conflict-output.ts";

const terminal = { output: process.stderr };

/** Asks about each in turn. Each answer is carried out at once, so stopping loses nothing. */
export async function pick(conflicts: Conflicts, open: OpenConflict[]): Promise<void> {
  prompts.intro(counted(open.length, "conflict"), terminal);
  let left = open.length;
  for (const conflict of open) {
    const { id, versions } = conflict;
    prompts.note(printable(versionsOf(conflict)), printable(headingOf(conflict)), {
      ...terminal,
      format: (line) => line,
    });
    const options = versions.map((version) => ({
      value: String(version.number),
      label: printable(`Version ${nameOf(version)}`),
    }));
    const choice = await prompts.select({
      message: "Which one stays?",
      options: [...options, { value: "skip", label: "Both, for now" }],
      ...terminal,
    });
    if (prompts.isCancel(choice)) break;
    if (choice === "skip") continue;
    const { kept } = await conflicts.resolve(id, choice, versions);
    prompts.log.success(printable(`Kept version ${nameOf(kept)}.`), terminal);
    left--;
  }
  prompts.outro(left > 0 ? `${left} left.` : "Resolved.", terminal);
}
