import { namesIn } from "../../base/files/read.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import { type FileRef, rawFolder, slugOf } from "../../model/spaces.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import type { SessionCatalog } from "../../workspace/memory/session-catalog.ts";
import type { Digest } from "./digest/digest.ts";
import type { Parts } from "./raw-text.ts";
import { digestFile } from "./result.ts";

const FILLER =
  /\b(?:a|an|the|please|can|could|would|you|i|we|me|my|to|of|so|ok|okay|oh|just|that|this|is|it)\b|['’](?:s|re|ve|ll|d|m)\b/gi;

async function shortId(sessionId: string): Promise<string> {
  return (await import("../../model/documents/ids.ts")).derivedId(sessionId);
}

/** Made only of how the session began, so that it never changes and every machine arrives at it. */
export async function logName(sessionId: string, { started = 0, namedAfter = "" }: Digest): Promise<string> {
  const minute = new Date(started).toISOString().slice(0, 16).replace("T", "-").replace(":", "_");
  const words = slugOf(namedAfter.replace(FILLER, " ").replace(/['’]/g, ""), 200).split("-").slice(0, 5).join("-");
  return `${minute}-${slugOf(words, 40) || "session"}-${await shortId(sessionId)}`;
}

/** The digests among these files, without `.md`, by the short id that ends each name. */
function namesById(files: string[]): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const file of files.toSorted()) {
    const [, name, id] = /^([^./][^/]*-(\w+))\.md$/.exec(file) ?? [];
    if (name && id) names.set(id, [...(names.get(id) ?? []), name]);
  }
  return names;
}

/** Where digests and conversation text are stored. */
export class LogFiles {
  private names: Map<string, string[]> | undefined;

  constructor(
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
  ) {}

  /** The digests that a session has from an earlier capture, here or on another machine. */
  async existing(sessionId: string): Promise<{ name: string; log: SessionLog }[]> {
    const listed = this.catalog.logsOf(sessionId)?.filter(({ space }) => space === "private");
    const byId = listed ? namesById(listed.map(({ path }) => path.replace("sessions/", ""))) : this.everyName();
    return (byId.get(await shortId(sessionId)) ?? [])
      .map((name) => ({ name, log: parseSessionLog(this.files.read(digestFile(name)) ?? "") }))
      .filter(({ log }) => log.sessionId === sessionId);
  }

  parts(name: string): Parts {
    const file = (part: number): FileRef => ({
      space: "private",
      path: `${rawFolder(name)}/${String(part).padStart(3, "0")}.md`,
    });
    return { read: (part) => this.files.read(file(part)), write: (part, text) => this.files.write(file(part), text) };
  }

  /** The folder is listed once. */
  private everyName(): Map<string, string[]> {
    const folder = this.files.absolute({ space: "private", path: "sessions" });
    this.names ??= namesById(namesIn(folder));
    return this.names;
  }
}
