import { isExpected, messageOf } from "../../base/errors.ts";
import { parseDocument } from "../../model/documents/document.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { plainSchema } from "../../model/documents/schemas/plain.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import type { Source, Unit } from "../../ports/search-index.ts";
import type { Credits } from "../../workspace/memory/credits.ts";
import { templateFor } from "../../workspace/memory/templates.ts";
import type { SearchedFile } from "./areas.ts";
import { documentUnits } from "./document-units.ts";
import { lessonUnits, withoutLessons } from "./lesson-units.ts";
import { redactedLines } from "./redacted.ts";
import type { SearchedFiles } from "./searched-files.ts";
import { sessionUnits } from "./session-units.ts";

async function digestText(files: SearchedFiles, { space, path }: SearchedFile): Promise<string | undefined> {
  try {
    const text = files.read({ space, path: `sessions/${path.split("/")[1]?.replace(/\.md$/, "")}.md` });
    return text && (await redactedLines(text)).join("\n");
  } catch (error) {
    // It is reported when the digest itself is read.
    if (isExpected(error)) return undefined;
    throw error;
  }
}

async function unitsOf(
  files: SearchedFiles,
  schemas: SchemaRegistry,
  credits: Credits,
  file: SearchedFile,
): Promise<Unit[]> {
  const { space, path } = file;
  const lines = await redactedLines(files.read(file) ?? "");
  if (space === "project") {
    const isTopic = files.isTopic(file);
    const document = parseDocument({ ...plainSchema, tier: isTopic ? "L2" : "L1" }, lines.join("\n"));
    return documentUnits(file, document, isTopic ? "topic" : "instructions", "");
  }
  const schema = schemas.forPath(path);
  if (schema.name === "session") {
    const lessons = space === "private" ? lessonUnits(file, lines) : [];
    // A lesson is a result of its own, so its session is not found by it a second time.
    const rest = lessons.length > 0 ? withoutLessons(lines) : lines;
    const units = [...sessionUnits(file, rest, false), ...lessons];
    const author = credits.log({ space, path }, units[0]?.author);
    return units.map((unit) => ({ ...unit, author }));
  }
  if (schema.name === "raw") {
    const digest = await digestText(files, file);
    return sessionUnits(file, lines, true, digest ? parseSessionLog(digest) : undefined);
  }
  const plainKind = schema.name === "topic" || schema.name === "archive" ? schema.name : "text";
  const document = credits.document({ space, path }, parseDocument(schema, lines.join("\n")));
  return documentUnits(file, document, plainKind, templateFor({ space, path }));
}

/** What the index is to hold of a file. One that cannot be read, or that a plugin's schema fails on, has a problem. */
export async function readSource(
  files: SearchedFiles,
  schemas: SchemaRegistry,
  credits: Credits,
  file: SearchedFile,
): Promise<Pick<Source, "units" | "problem">> {
  try {
    return { units: await unitsOf(files, schemas, credits, file) };
  } catch (error) {
    return { units: [], problem: isExpected(error) ? messageOf(error) : `${files.label(file)}: ${messageOf(error)}` };
  }
}
