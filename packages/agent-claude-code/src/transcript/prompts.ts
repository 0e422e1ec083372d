import { type Fields, fields, tagged, text } from "@cpr-memory/core/kit";
import { isRelayed } from "./relayed.ts";

/** What the client, an editor or a hook adds to a prompt. A hook's may be cpr's own brief. */
const INJECTED =
  /<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics|[a-z]{1,12}(?:-[a-z]{1,12}){0,3}-hook)>/g;
const NOT_TYPED =
  /^(?:<(?:local-command-\w+|bash-std(?:out|err))[ >]|\[Request interrupted by user|Caveat: The messages below were generated)/;
/** These steer the client or cpr, and ask nothing of the agent. */
const HOUSEKEEPING = new Set(
  (
    "add-dir agents bashes clear color config context copy cost doctor effort exit export fast feedback fork branch help " +
    "hooks ide keybindings login logout mcp memory model output-style permissions plugin plugins quit release-notes " +
    "reload-plugins rename resume rewind sandbox skills stats status statusline tasks terminal-setup theme todos upgrade usage vim"
  ).split(" "),
);

export function withoutInjected(message: string): string {
  if (message.search(INJECTED) < 0) return message.trim();
  let result = "";
  let position = 0;
  const neverClosed = new Set<string>();
  for (const { 0: tag, index } of message.matchAll(INJECTED)) {
    if (index < position || neverClosed.has(tag) || neverClosed.size > 8) continue;
    const end = message.indexOf(tag.replace("<", "</"), index);
    if (end < 0) neverClosed.add(tag);
    else {
      result += message.slice(position, index);
      position = end + tag.length + 1;
    }
  }
  return (result + message.slice(position)).trim();
}

function slashCommand(message: string): string {
  const name = tagged(message, "command-name")?.trim().replace(/^\//, "") ?? "";
  const args = tagged(message, "command-args")?.trim() ?? "";
  if (!name || HOUSEKEEPING.has(name) || (/^(?:cpr:.*|compact)$/.test(name) && !args)) return "";
  return `/${name} ${args}`.trim();
}

/** Whether the message asks for cpr's brief, which the reply will only repeat. */
export function asksForBrief(message: string): boolean {
  return message.startsWith("<command-message>") && /<command-name>\/(?:cpr:)?resume</.test(message);
}

/** What a person typed, or nothing if the client wrote the message. `source` is the record or attachment that holds it. */
export function typedText(message: string, source: Fields): string {
  const origin = text(fields(source.origin).kind);
  if (source.isMeta || (origin && origin !== "human")) return "";
  const own = withoutInjected(message);
  if (NOT_TYPED.test(own) || isRelayed(own)) return "";
  if (/^<command-(?:name|message|args)>/.test(own)) return slashCommand(own);
  // Enter after a backslash starts a new line, and older clients keep the backslash.
  return (tagged(own, "user-memory-input") ?? own).replace(/(?<! )\\\n/g, "\n");
}

const SUMMARY_START = "This session is being continued from a previous conversation";
const SUMMARY_END =
  /^(?:If you need specific details from before compaction|Please continue the conversation from where|Continue the conversation from where|The messages after this summary are)/m;

/** The client's compaction summary without the words round it, or undefined if the message is not one. */
export function summaryText(message: string, record: Fields): string | undefined {
  const framed = message.startsWith(SUMMARY_START);
  if (!record.isCompactSummary && !framed) return undefined;
  const body = withoutInjected(framed ? message.slice(message.indexOf("\n") + 1) : message);
  const summary =
    tagged(body, "summary") ?? body.slice(Math.max(0, body.search(/^Summary:/m))).replace(/^Summary:/, "");
  return summary.split(SUMMARY_END, 1)[0]?.trim();
}
