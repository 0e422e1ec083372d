import { MemoryReader } from "./memory/reader.ts";
import type { Workspace } from "./open.ts";
import { files } from "./wiring-base.ts";
import { schemas } from "./wiring-documents.ts";

/** A new one for each use, since it collects that use's problems and a server keeps its workspace. */
export function memoryReader({ use }: Pick<Workspace, "use">, unreadable?: "skip" | "fail"): MemoryReader {
  return new MemoryReader(use(files), use(schemas), unreadable);
}
