import type { JSONPath } from "jsonc-parser";
import { HOOK_TOOL } from "../hooks.ts";
import type { Launcher } from "../setup.ts";
import { entryLine, launcherIn, NOT_FOUND } from "./entry-line.ts";
import type { JsonText } from "./json-text.ts";
import type { SettingsFile } from "./settings-file.ts";

interface WantedHook {
  name: string;
  matcher?: string;
  /** They stand beside the command in a new entry, such as its time-out. */
  fields: object;
  /** The client is not to wait for it. An entry that says otherwise stays as it is. */
  async?: boolean;
  /** A shell's `if …; fi; ` that comes before the command. */
  guard?: string;
  /** In place of a command: the call to cpr's MCP server. */
  call?: { server: string; tool: string; input: object };
}

/** The hooks that one client is given, where its settings list them as `hooks.EVENT[].hooks[]`. */
export interface HookSet {
  /** The name that `cpr hook` is called with. */
  agent: string;
  /** The first says so if cpr is gone. */
  events: readonly WantedHook[];
  /** What the client's shell needs before and after the command line. */
  around?: readonly [before: string, after: string];
}

export interface HookEntry {
  event: string;
  matcher: unknown;
  /** Undefined for a call to the MCP server. */
  launcher: string[] | undefined;
  /** Such a command only stands by for a call. */
  guarded: boolean;
  path: JSONPath;
  /** Whether its group holds no other hook. */
  alone: boolean;
}

/** cpr's hooks in a settings file, in the file's order. */
export function hookEntries(json: JsonText, { agent, around: [before, after] = ["", ""] }: HookSet): HookEntry[] {
  return Object.keys(json.get(["hooks"]) ?? {}).flatMap((event) =>
    json.list(["hooks", event]).flatMap((_, group) => {
      const hooks = json.list(["hooks", event, group, "hooks"]);
      return hooks.flatMap((_, index) => {
        const path = ["hooks", event, group, "hooks", index];
        const command = String(json.get([...path, "command"]));
        const line = command.replace(/^if f=\S*\/cpr-.*?; fi; /, "");
        const isWrapped = line.startsWith(before) && line.endsWith(after);
        const launcher = isWrapped && launcherIn(line.slice(before.length, line.length - after.length), "hook", agent);
        const matcher = json.get(["hooks", event, group, "matcher"]);
        const isCall = json.get([...path, "tool"]) === HOOK_TOOL && json.get([...path, "input", "agent"]) === agent;
        if (!launcher && !isCall) return [];
        return {
          event,
          matcher,
          launcher: launcher || undefined,
          guarded: line !== command,
          path,
          alone: hooks.length === 1,
        };
      });
    }),
  );
}

/** Removes one at a time, since each removal moves the entries after it. */
export function removeHooks(file: SettingsFile, set: HookSet, which: (entry: HookEntry) => boolean = () => true): void {
  for (let entry = hookEntries(file.json, set).find(which); entry; entry = hookEntries(file.json, set).find(which)) {
    file.remove(entry.alone ? entry.path.slice(0, 3) : entry.path);
  }
}

const standsFor = ({ name, matcher, call }: WantedHook, entry: HookEntry): boolean =>
  name === entry.event && matcher === entry.matcher && !call === Boolean(entry.launcher);

/** Leaves just these hooks. One that is there keeps its place and its time-out, and gets today's command or call. */
export function addHooks(file: SettingsFile, set: HookSet, launcher: Launcher): void {
  const { json } = file;
  for (const wanted of set.events) {
    const { name, matcher, fields, guard = "", call } = wanted;
    const otherwise = name === set.events[0]?.name ? JSON.stringify({ systemMessage: NOT_FOUND }) : "";
    const command = guard + (set.around ?? ["", ""]).join(entryLine(launcher, ["hook", set.agent], otherwise));
    const body = call ? { type: "mcp_tool", ...call } : { type: "command", command };
    const flags = wanted.async ? { async: true } : {};
    const present = hookEntries(json, set).filter((entry) => standsFor(wanted, entry));
    if (present.length === 0) file.append(["hooks", name], { matcher, hooks: [{ ...body, ...fields, ...flags }] });
    for (const { path } of present) {
      for (const [key, value] of Object.entries({ ...body, ...flags })) {
        const [at, source] = [[...path, key], JSON.stringify(value)];
        if (json.get(at) === undefined) json.add(at, value);
        else if (key in body && JSON.stringify(json.get(at)) !== source) json.replace(at, source);
      }
    }
  }
  // Last, so that an event whose hook changes its kind stays where it is in the file.
  removeHooks(file, set, (entry) => !set.events.some((wanted) => standsFor(wanted, entry)));
}
