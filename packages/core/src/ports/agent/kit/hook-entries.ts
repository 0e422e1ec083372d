import type { JSONPath } from "jsonc-parser";
import type { Launcher } from "../setup.ts";
import { entryLine, launcherIn, NOT_FOUND } from "./entry-line.ts";
import type { JsonText } from "./json-text.ts";
import type { SettingsFile } from "./settings-file.ts";

/** The hooks that one client is given, where its settings list them as `hooks.EVENT[].hooks[]`. */
export interface HookSet {
  /** The name that `cpr hook` is called with. */
  agent: string;
  /** `fields` stand beside the command in a new entry, such as its time-out. The first event says so if cpr is gone. */
  events: readonly { name: string; matcher?: string; fields: object }[];
  /** What the client's shell needs before and after the command line. */
  around?: readonly [before: string, after: string];
}

export interface HookEntry {
  event: string;
  matcher: unknown;
  launcher: string[];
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
        const line = String(json.get([...path, "command"]));
        const isWrapped = line.startsWith(before) && line.endsWith(after);
        const launcher = isWrapped && launcherIn(line.slice(before.length, line.length - after.length), "hook", agent);
        const matcher = json.get(["hooks", event, group, "matcher"]);
        return launcher ? { event, matcher, launcher, path, alone: hooks.length === 1 } : [];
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

/** Leaves one hook for each event. One that is there keeps its place and its time-out, and gets today's command. */
export function addHooks(file: SettingsFile, set: HookSet, launcher: Launcher): void {
  const wanted = set.events;
  removeHooks(
    file,
    set,
    (entry) => !wanted.some(({ name, matcher }) => name === entry.event && matcher === entry.matcher),
  );
  for (const { name, matcher, fields } of wanted) {
    const otherwise = name === wanted[0]?.name ? JSON.stringify({ systemMessage: NOT_FOUND }) : "";
    const command = (set.around ?? ["", ""]).join(entryLine(launcher, ["hook", set.agent], otherwise));
    const present = hookEntries(file.json, set).filter(({ event }) => event === name);
    for (const { path } of present) {
      const at = [...path, "command"];
      if (file.json.get(at) !== command) file.json.replace(at, JSON.stringify(command));
    }
    if (present.length > 0) continue;
    file.append(["hooks", name], { matcher, hooks: [{ type: "command", command, ...fields }] });
  }
}
