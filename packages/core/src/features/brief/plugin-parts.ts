import { messageOf } from "../../base/errors.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { SPACES } from "../../model/spaces.ts";
import type { MemoryReader } from "../../workspace/memory/reader.ts";
import type { Part } from "./part.ts";
import { pluginPart } from "./work-parts.ts";

/** A part for each schema from a plugin that asks for one. */
export async function pluginParts(schemas: SchemaRegistry, sources: MemoryReader, me: () => string): Promise<Part[]> {
  const parts: Part[] = [];
  for (const schema of schemas.outside.filter(({ brief }) => brief)) {
    const owned = schema.paths.flatMap((path) =>
      path.includes("*")
        ? sources.list(SPACES, path.replace(/\/?[^/]*\*.*$/, ""))
        : SPACES.map((space) => ({ space, path })),
    );
    const files = owned.filter(({ path }) => schemas.forPath(path) === schema);
    try {
      const documents = await Promise.all(files.map((file) => sources.document(file)));
      if (files[0]) parts.push(pluginPart(schema, documents, sources.label(files[0]), me));
    } catch (error) {
      // A plugin's fault costs only its own part.
      sources.problems.push(messageOf(error));
    }
  }
  return parts;
}
