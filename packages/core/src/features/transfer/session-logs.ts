import { derivedId } from "../../model/documents/ids.ts";
import { splitDated } from "../../model/session-log/log-parse.ts";
import { slugOf, vaultFolder } from "../../model/spaces.ts";
import type { Incoming } from "./incoming.ts";

const RAW = /^## Raw Session Log.*$/im;

/** Whether a file's name starts with a date, as the logs of both earlier tools do. */
export function isDatedLog(name: string): boolean {
  return /\.md$/i.test(name) && splitDated(name).time !== undefined;
}

/** A log under cpr's name for it. The conversation at its end goes to the private space, and the log links to it. */
export function fromSessionLog(
  source: string,
  fileName: string,
  text: string,
  space: "shared" | "private",
): Incoming[] {
  const { time = "", rest } = splitDated(fileName.replace(/\.md$/i, ""));
  const name = [time.replace("T", "-").replace(":", "_"), slugOf(rest) || "session", derivedId(fileName)]
    .filter(Boolean)
    .join("-");
  const marker = RAW.exec(text);
  const summary = text.slice(0, marker?.index);
  const raw = marker ? text.slice(marker.index + marker[0].length).trim() : "";
  const rawPath = `raw/${name}/001.md`;
  // An autosave has nothing but the conversation, so nobody chose to share it.
  const home = /^## /m.test(summary) || !raw ? space : "private";
  const link =
    raw && `## Raw Session Log\n\nKept in the private memory of whoever imported it: \`.cpr/private/${rawPath}\`\n`;
  const log: Incoming = {
    source,
    file: { space: home, path: `${vaultFolder(home, "sessions")}/${name}.md` },
    text: summary + link,
  };
  const conversation: Incoming = {
    source,
    file: { space: "private", path: rawPath },
    text: `# Conversation: ${name}\n\n${raw}\n`,
  };
  return raw ? [log, conversation] : [log];
}
