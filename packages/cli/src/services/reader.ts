import { MemoryReader } from "@cpr-memory/core/memory/reader";
import type { Workspace } from "../workspace.ts";
import { files } from "./base.ts";
import { schemas } from "./documents.ts";

/** A new one for each use, since it collects that use's problems and a server keeps its workspace. */
export function memoryReader({ use }: Pick<Workspace, "use">, unreadable?: "skip" | "fail"): MemoryReader {
  return new MemoryReader(use(files), use(schemas), unreadable);
}
