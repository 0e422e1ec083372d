import * as z from "zod";
import { CprError, messageOf } from "../../base/errors.ts";
import { belongsTo, isDerived, SPACES, type Space } from "../../model/spaces.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import type { Incoming } from "./incoming.ts";

const FORMAT = "cpr-export";
const VERSION = 1;
/** How an export's text starts. */
export const EXPORT_MARK: RegExp = new RegExp(`^\\s*\\{\\s*"format":\\s*"${FORMAT}"`);

export interface MemoryExport {
  format: typeof FORMAT;
  version: number;
  project: string | undefined;
  files: { space: Space; path: string; text: string }[];
}

const filesSchema = z.array(z.object({ space: z.enum(SPACES), path: z.string(), text: z.string() }));

/** Every file of these spaces, byte for byte, and a message for each that is not text. */
export function exportMemory(
  files: MemoryFiles,
  spaces: readonly Space[],
  project: string | undefined,
): { exported: MemoryExport; skipped: string[] } {
  const exported: MemoryExport = { format: FORMAT, version: VERSION, project, files: [] };
  const skipped: string[] = [];
  for (const file of spaces.flatMap((space) => files.list(space)).filter((each) => !isDerived(each))) {
    try {
      exported.files.push({ ...file, text: files.read(file) ?? "" });
    } catch (error) {
      skipped.push(messageOf(error));
    }
  }
  return { exported, skipped };
}

export function isExport(data: unknown): data is MemoryExport {
  return (data as Partial<MemoryExport> | null)?.format === FORMAT;
}

export function fromExport(data: MemoryExport, name: string): Incoming[] {
  if (data.version !== VERSION) {
    throw new CprError(
      `${name} is an export of version ${data.version}, and this cpr reads version ${VERSION}. Upgrade cpr.`,
    );
  }
  const parsed = filesSchema.safeParse(data.files);
  if (!parsed.success) throw new CprError(`${name} is damaged at files.${parsed.error.issues[0]?.path.join(".")}.`);
  return parsed.data.map(({ space, path, text }) => {
    if (!belongsTo(space, path) || /[\\:\0]/.test(path)) {
      throw new CprError(`${name} names ${JSON.stringify(path)}, which is not a path in the ${space} memory.`);
    }
    return { source: name, file: { space, path }, text, exact: true };
  });
}
