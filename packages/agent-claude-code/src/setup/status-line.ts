import {
  entryLine,
  type JsonText,
  type Launcher,
  launcherIn,
  NOT_FOUND,
  readJson,
  type SettingsFile,
  type StatusInput,
} from "@cpr-memory/core/kit";

const COMMAND = ["statusLine", "command"];

export function statusLauncher(json: JsonText): string[] | undefined {
  return launcherIn(json.get(COMMAND), "statusline");
}

/** The first of these settings files that has a status line of the user's own. */
export function ownStatusLine(paths: string[]): string | undefined {
  return paths.find((path) => {
    const json = readJson(path);
    return json.get(["statusLine"]) !== undefined && !statusLauncher(json);
  });
}

/** The client has one slot, so call this only when `ownStatusLine` finds nothing. */
export function addStatusLine(file: SettingsFile, launcher: Launcher): void {
  const command = entryLine(launcher, ["statusline"], NOT_FOUND);
  if (!statusLauncher(file.json)) file.add(["statusLine"], { type: "command", command });
  else if (file.json.get(COMMAND) !== command) file.json.replace(COMMAND, JSON.stringify(command));
}

export function removeStatusLine(file: SettingsFile): void {
  if (statusLauncher(file.json)) file.remove(["statusLine"]);
}

interface Payload {
  session_id?: unknown;
  cwd?: unknown;
  workspace?: { project_dir?: unknown };
  context_window?: { used_percentage?: unknown };
}

export function parseStatus(json: string): StatusInput {
  const payload: Payload | null = JSON.parse(json);
  const text = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);
  // It is null until the first reply.
  const used = payload?.context_window?.used_percentage;
  return {
    cwd: text(payload?.workspace?.project_dir) ?? text(payload?.cwd),
    sessionId: text(payload?.session_id),
    contextUsed: typeof used === "number" ? used : undefined,
  };
}
