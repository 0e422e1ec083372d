import type { ShellStart } from "../../../ports/agent/hooks.ts";
import { quoted } from "../../../ports/agent/kit/command-line.ts";
import { ID_CHARACTERS, type StartNotes } from "./start-notes.ts";
import type { ReadyBrief } from "./store.ts";

export interface ScriptParts {
  folder: string;
  /** The script of the cpr that made the brief. */
  command: string;
  start: ShellStart;
  ready: ReadyBrief;
  /** What the agent is to be sent. */
  reply: string;
  /** They succeed while the brief holds. */
  checks: string[];
  notes: StartNotes;
  /** The folder of the worker's jobs. */
  queue: string;
}

const anywhere = (texts: readonly string[]): string => texts.map((text) => `*${quoted(text)}*`).join("|");
const has = (...texts: readonly string[]): string => `case $payload in ${anywhere(texts)}) ;; *) false ;; esac`;
const lacks = (...texts: readonly string[]): string => `case $payload in ${anywhere(texts)}) false ;; esac`;

/** Sets `value` to a field's text. One with an escape in it names no folder and is no plain id, so Node gets it. */
function field(name: string): string {
  const opening = `"${name}":"`;
  return `${has(opening)} && value=\${payload#*${quoted(opening)}} && value=\${value%%'"'*}`;
}

/** A quotation mark inside a JSON string is escaped, so in a flat object these texts can only be its own fields. */
function isNewSessionHere({ start, ready }: ScriptParts): string[] {
  const { fields, without = [], sessionField, folderVariable } = start;
  return [
    ...Object.entries(fields).map(([name, values]) => has(...values.map((value) => `"${name}":"${value}"`))),
    lacks('":{', '":[', ...without.map((name) => `"${name}":`)),
    `${field("cwd")} && [ "$value" -ef . ]`,
    ...(folderVariable ? [`[ "\${${folderVariable}:-.}" -ef . ]`] : []),
    `${field(sessionField)} && id=$value`,
    `case $id in ${["''", `*[!${ID_CHARACTERS}]*`, ...ready.notFor.map(quoted)].join("|")}) false ;; esac`,
  ];
}

/**
 * What the start file runs in a subshell, with a hook's input in `payload` and its own cpr in `script`. It prints the
 * reply, or fails and so leaves the hook to Node. Its first line tells the start file which folder it is for.
 */
export function readyScript(parts: ScriptParts): string {
  const { folder, command, start, ready, reply, checks, notes, queue } = parts;
  const { variable, text } = start.appends?.() ?? {};
  const steps = [
    ...isNewSessionHere(parts),
    `cd -P . && [ "$PWD" = ${quoted(folder)} ] && [ "$script" -ef ${quoted(command)} ]`,
    // A job that waits is a change on its way.
    `set -- ${quoted(queue)}/* && [ ! -e "$1" ]`,
    ...checks,
    "umask 077 && set -C",
    `printf %s "by ${start.copyVariable ? `$${start.copyVariable}` : ""} $script" >${quoted(notes.claimPrefix)}"$id"`,
    `printf %s ${quoted(JSON.stringify({ told: ready.told, shown: ready.shown }))} >${quoted(notes.givenPrefix)}"$id"`,
    ...(variable && text ? [`[ -z "$${variable}" ] || printf %s ${quoted(text)} >>"$${variable}"`] : []),
    `printf %s ${quoted(reply)}`,
  ];
  return `#${folder}\n${steps.map((step) => `${step} || exit 1\n`).join("")}`;
}
