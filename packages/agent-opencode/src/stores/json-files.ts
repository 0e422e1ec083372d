import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type Fields, fields, fingerprint, ifPresent, parseObject } from "@cpr-memory/core/kit";
import {
  type ClientStore,
  inOrder,
  type Message,
  messageFrom,
  type Position,
  type Session,
  sessionFrom,
} from "./store.ts";

const namesIn = (folder: string): string[] =>
  (ifPresent(() => readdirSync(folder)) ?? []).filter((name) => name[0] !== ".").sort();
const jsonAt = (path: string): Fields | undefined => parseObject(ifPresent(() => readFileSync(path, "utf8")) ?? "");

/** Clients before 1.2 keep a file for each record: `session/PROJECT/`, `message/SESSION/` and `part/MESSAGE/`. */
export class JsonFileStore implements ClientStore {
  constructor(private readonly folder: string) {}

  list(): Session[] {
    const all = this.projects().flatMap((project) => this.records("session", project));
    return all.flatMap(({ data }) => (data && !data.parentID ? sessionFrom(data) : []));
  }

  session(id: string): Session | undefined {
    const found = this.projects().map((project) => jsonAt(this.path("session", project, `${id}.json`)));
    const info = found.find(Boolean);
    return info && sessionFrom(info);
  }

  signature(id: string): string {
    const last = namesIn(this.path("message", id)).at(-1) ?? "";
    return `${this.session(id)?.updated} ${fingerprint(this.path("message", id, last))}`;
  }

  *messages(sessionId: string, from: Position): Generator<Message> {
    const all = this.records("message", sessionId).map((record) => ({
      ...messageFrom(fields(record.data), []),
      ...record,
    }));
    for (const message of inOrder(all, from))
      yield { ...message, parts: this.records("part", message.id).map(({ data }) => data) };
  }

  timeOf(sessionId: string, messageId: string): number | undefined {
    const info = jsonAt(this.path("message", sessionId, `${messageId}.json`));
    return info && messageFrom(info, []).time;
  }

  private projects(): string[] {
    return namesIn(this.path("session"));
  }

  private records(kind: string, owner: string): Pick<Message, "id" | "data">[] {
    return namesIn(this.path(kind, owner))
      .filter((name) => name.endsWith(".json"))
      .map((name) => ({ id: basename(name, ".json"), data: jsonAt(this.path(kind, owner, name)) }));
  }

  private path(...names: string[]): string {
    return join(this.folder, ...names.map((name) => basename(name)));
  }
}
