import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Recorded, recordedSessions } from "../support/recorded.ts";
import type { Suite } from "../support/suite.ts";

/** Other projects' real notes as one memory: their decision logs joined, and every other file a topic. */
function unrelatedMemory(data: string): Record<string, string> {
  const folder = join(data, "corpus/memory");
  const files: Record<string, string> = {};
  for (const name of readdirSync(folder)) {
    const path = /decision/i.test(name) ? ".cpr/DECISIONS.log" : `.cpr/topics/${name.split("__")[1]}.md`;
    files[path] = `${files[path] ?? ""}${readFileSync(join(folder, name), "utf8")}\n\n`;
  }
  return files;
}

/** The hooks that the client would have called, had cpr been installed. */
function events({ prompts, calls }: Recorded): [string, Record<string, unknown>][] {
  const watched = calls.filter(({ name }) => /^(?:Bash|Read|Edit|Write|MultiEdit|NotebookEdit)$/.test(name));
  return [
    ...prompts.map((prompt): [string, Record<string, unknown>] => ["UserPromptSubmit", { prompt }]),
    ...watched.flatMap(({ name, input, output, failed }) => {
      // As if the files lay in this project, where a decision could name them.
      const tool = {
        tool_name: name,
        tool_input: { ...input, file_path: input.file_path?.split("/").slice(-3).join("/") },
      };
      const hooks: [string, Record<string, unknown>][] = [["PreToolUse", tool]];
      return failed && name === "Bash" ? hooks.concat([["PostToolUseFailure", { ...tool, error: output }]]) : hooks;
    }),
  ];
}

const suite: Suite = {
  scales: false,
  async run({ box, data, report, skip }) {
    if (!data) return skip("it needs --data");
    const shop = box.machine().project(unrelatedMemory(data));
    await shop.cpr("capture", ...recordedSessions([join(data, "client-samples/transcripts")]).map(({ path }) => path));
    let [sent, injected] = [0, 0];
    for (const session of recordedSessions([join(data, "transcripts")])) {
      for (const [event, fields] of events(session)) {
        const { stdout } = await shop.hook(event, { ...fields, session_id: session.sessionId });
        sent++;
        if (stdout) injected++;
      }
    }
    if (shop.exists(".cpr/.state/hook.log")) throw new Error(shop.read(".cpr/.state/hook.log"));
    report({
      name: `Of ${sent} events of unrelated projects, those that inject anything`,
      value: (100 * injected) / sent,
      unit: "%",
      atMost: 2,
    });
  },
};

export default suite;
