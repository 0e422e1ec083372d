import { type Fields, tagged } from "@cpr-memory/core/kit";
import { partsOf, textsOf } from "./messages.ts";

/** The client escapes `<` in what a hook adds, which may be cpr's own brief. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>/g;
/** What the client sends in the user's name. */
const NOT_TYPED =
  /^(?:<session_context>|This is the Gemini CLI\. We are setting up|Here is (?:a summary of changes in )?the user's editor context|\[System: |System: (?:Potential loop detected|Please continue)|Please continue\.$|User has manually exited Plan Mode|Background execution update:)/;
/** The files that a prompt names with `@` follow this line. */
const ATTACHED = "--- Content from referenced files ---";
const SHELL =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s;

export function withoutInjected(message: string): string {
  return message.replace(HOOK_CONTEXT, "").trim();
}

/** What a person wrote in this text, without what the client or a hook put round it. */
export function ownWords(message: string): string {
  const own = withoutInjected(message.split(ATTACHED, 1)[0] ?? "");
  if (own.startsWith("User steering update:")) return tagged(own, "user_input")?.trim() ?? "";
  return NOT_TYPED.test(own) ? "" : own;
}

/** The words of a user's message as the model got them. Beside a tool's result, only a hint typed meanwhile counts. */
export function sentText({ content }: Fields): string {
  const texts = textsOf(content);
  if (texts.length === 0) return "";
  const isResult = partsOf(content).some((part) => part.functionResponse);
  return ownWords((isResult ? texts.filter((part) => part.startsWith("User steering update:")) : texts).join("\n"));
}

/** The same as it was typed: with a command's name in place of its text. cpr's own, given no words, ask nothing. */
export function typedText(record: Fields, sent: string): string {
  // The client's own nudges carry the `displayContent` of the prompt before them.
  const typed = sent && (ownWords(textsOf(record.displayContent).join("\n")) || sent);
  return /^\/cpr:\w+$/.test(typed) ? "" : typed;
}

/** Whether the message asks for cpr's brief, which the reply will only repeat. */
export function asksForBrief({ displayContent }: Fields): boolean {
  return /^\/cpr:resume\b/.test(withoutInjected(textsOf(displayContent).join("\n")));
}

/** A command that the user ran with `!`, if that is what the message reports. */
export function shellRun(message: string): { command: string; output: string } | undefined {
  const [command, output = ""] = (SHELL.exec(message)?.slice(1) ?? []).map((part) => part.replace(/\\([\\`])/g, "$1"));
  return command === undefined ? undefined : { command, output };
}

/** A compaction's summary without the model's scratchpad, and with each of its XML sections under a plain label. */
export function summaryText({ content }: Fields): string {
  const whole = withoutInjected(textsOf(content).join("\n"));
  const snapshot = tagged(whole.slice(Math.max(0, whole.lastIndexOf("<state_snapshot>"))), "state_snapshot") ?? whole;
  return snapshot
    .replace(/^[ \t]*<(\w+_\w+)>/gm, (_, name: string) => `${name.replaceAll("_", " ")}: `)
    .replace(/<\/\w+_\w+>/g, "")
    .split("\n")
    .flatMap((line) => line.trim() || [])
    .join("\n");
}
