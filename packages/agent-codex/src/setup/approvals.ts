import { createHash } from "node:crypto";
import { type Fields, fields, type HookEntry, type JsonText } from "@cpr-memory/core/kit";

// The client keeps what the user has approved in their config.toml. cpr only reads it.

export function isTrusted(config: Fields, folders: string[]): boolean {
  const levels = folders.map((folder) => fields(fields(config.projects)[folder]).trust_level);
  return levels.find((level) => level !== undefined) === "trusted";
}

/** Whether the client runs this hook. It goes by the hook's place in its file, and a hash of its settings in key order. */
export function isApproved(config: Fields, file: string, json: JsonText, { event, matcher, path }: HookEntry): boolean {
  const event_name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
  const state = fields(fields(fields(config.hooks).state)[`${file}:${event_name}:${path[2]}:${path[4]}`]);
  const hook = { async: false, ...fields(json.get(path)) };
  const sorted = Object.fromEntries(Object.entries(hook).sort(([a], [b]) => (a < b ? -1 : 1)));
  const hash = createHash("sha256").update(JSON.stringify({ event_name, hooks: [sorted], matcher }));
  return state.enabled !== false && state.trusted_hash === `sha256:${hash.digest("hex")}`;
}
