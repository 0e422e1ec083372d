import { derive, type Provider, provide } from "../../base/container.ts";
import { type Document, parseDocument } from "../../model/documents/document.ts";
import { SchemaRegistry } from "../../model/documents/registry.ts";
import type { FileRef } from "../../model/spaces.ts";
import { plugins } from "../context.ts";
import type { PluginHost } from "../plugins/host.ts";
import { files, type MemoryFiles } from "./files.ts";
import { templateFor } from "./templates.ts";

/** The memory files, parsed by their schemas. */
export class MemoryDocuments {
  constructor(
    private readonly files: MemoryFiles,
    private readonly schemas: SchemaRegistry,
  ) {}

  /** An absent file reads as its template. */
  read(file: FileRef): Document {
    return this.parse(file, this.files.read(file));
  }

  /** Edits a file under the lock. Returning the document as it came writes nothing. */
  update(file: FileRef, edit: (document: Document) => Document): Promise<void> {
    return this.files.update(file, (text) => {
      const before = this.parse(file, text);
      const after = edit(before);
      return after === before ? undefined : after.source;
    });
  }

  private parse(file: FileRef, text: string | undefined): Document {
    return parseDocument(this.schemas.forPath(file.path), text ?? templateFor(file));
  }
}

export const schemas: Provider<SchemaRegistry> = derive(
  (host: PluginHost) => new SchemaRegistry(host.schemas),
  [plugins],
);

export const documents: Provider<MemoryDocuments> = provide(MemoryDocuments, [files, schemas]);
