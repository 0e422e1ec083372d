/** Editors put the open file and the selection above this line. */
const REQUEST = /^## My request(?: for Codex)?:/gm;
const EDITOR_CONTEXT =
  /^\s*(?:# (?:Context from my IDE|Files mentioned|In app browser|Selected text|Diff comments|Review findings)|<in-app-browser)/;
/** What the client, a hook or another agent sends in the user's role. A hook's may be cpr's own brief. */
const NOT_TYPED =
  /^(?:<(?:environment_context|user_instructions|user_shell_command|user_action|turn_aborted|hook_prompt|subagent_notification|skill|heartbeat|goal_context|codex_\w+)[\s>]|# AGENTS\.md instructions)/;
const ANSWERS = /^<send_user_message_question_reply>(.*)<\/send_user_message_question_reply>$/s;
/** An editor sends a skill's name as a link to its file. */
const SKILL_LINK = /^\[(\$[\w:-]+)\]\([^)\n]*\)/;

/** What a person typed, or nothing if the client wrote the message. */
export function typedText(message: string): string {
  const request = EDITOR_CONTEXT.test(message) ? [...message.matchAll(REQUEST)].at(-1) : undefined;
  const own = (request ? message.slice(request.index + request[0].length) : message).trim();
  return NOT_TYPED.test(own) || ANSWERS.test(own) ? "" : own.replace(SKILL_LINK, "$1");
}

/** The JSON of the answers, if the message is the user's reply to the agent's questions. */
export function answersIn(message: string): string | undefined {
  return ANSWERS.exec(message.trim())?.[1];
}

/** Whether the prompt asks for cpr's brief, which the reply will only repeat. */
export const asksForBrief = (typed: string): boolean => /^\$cpr-resume(?![\w-])/.test(typed);

/** One of cpr's commands with nothing after it asks nothing about the work. */
export const isHousekeeping = (typed: string): boolean => /^\$cpr-[a-z]+$/.test(typed);

/** What the client sends when the user approves a plan. */
export const APPROVAL = "Implement the plan.";

/** A plan that was approved with "clear context" opens the new session as if the user had typed it. */
export function handedPlan(typed: string): string | undefined {
  return /^A previous agent produced the plan below[^\n]*\s+(.+)/s.exec(typed)?.[1];
}

/** A compaction's summary without the client's paragraph above it. */
export function summaryText(message: string): string {
  return message.replace(/^Another language model started to solve this problem[^\n]*/, "").trim();
}
