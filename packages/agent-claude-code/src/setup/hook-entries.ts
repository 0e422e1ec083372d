import type { Launcher } from "@cpr-memory/core/ports/agent/setup";
import type { JSONPath } from "jsonc-parser";
import { HOOK_EVENTS } from "../hooks.ts";
import { commandLine, launcherIn } from "./command-line.ts";
import type { JsonText } from "./json-text.ts";
import type { SettingsFile } from "./settings-file.ts";

const ARGS = ["hook", "claude-code"];
/** In seconds. The client's own limit would let a stuck disk hold a session up for ten minutes. */
const TIMEOUT = 30;

export interface HookEntry {
  event: string;
  matcher: unknown;
  launcher: string[];
  path: JSONPath;
  /** Whether its group holds no other hook. */
  alone: boolean;
}

/** cpr's hooks in a settings file, in the file's order. */
export function hookEntries(json: JsonText): HookEntry[] {
  return Object.keys(json.get(["hooks"]) ?? {}).flatMap((event) =>
    json.list(["hooks", event]).flatMap((_, group) => {
      const hooks = json.list(["hooks", event, group, "hooks"]);
      return hooks.flatMap((_, index) => {
        const path = ["hooks", event, group, "hooks", index];
        const launcher = launcherIn(json.get([...path, "command"]), ...ARGS);
        const matcher = json.get(["hooks", event, group, "matcher"]);
        return launcher ? { event, matcher, launcher, path, alone: hooks.length === 1 } : [];
      });
    }),
  );
}

/** Removes one at a time, since each removal moves the entries after it. */
export function removeHooks(file: SettingsFile, which: (entry: HookEntry) => boolean = () => true): void {
  for (let entry = hookEntries(file.json).find(which); entry; entry = hookEntries(file.json).find(which)) {
    file.remove(entry.alone ? entry.path.slice(0, 3) : entry.path);
  }
}

/** Leaves one hook for each event. One that is there keeps its place and its time-out, and gets today's command. */
export function addHooks(file: SettingsFile, launcher: Launcher): void {
  const command = commandLine(launcher, ...ARGS);
  const wanted = Object.values(HOOK_EVENTS);
  removeHooks(file, (entry) => !wanted.some(({ name, matcher }) => name === entry.event && matcher === entry.matcher));
  for (const { name, matcher } of wanted) {
    const present = hookEntries(file.json).filter(({ event }) => event === name);
    for (const { path } of present) {
      const at = [...path, "command"];
      if (file.json.get(at) !== command) file.json.replace(at, JSON.stringify(command));
    }
    if (present.length > 0) continue;
    file.append(["hooks", name], { matcher, hooks: [{ type: "command", command, timeout: TIMEOUT }] });
  }
}
