import { type Provider, provide } from "../../base/container.ts";
import { shownText } from "../../model/documents/shown.ts";
import type { Settings } from "../../model/settings.ts";
import { SPACES } from "../../model/spaces.ts";
import { settings } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { LEFTOVER_ADVICE } from "../../workspace/memory/leftovers.ts";
import { planWithdrawals } from "../../workspace/memory/withdraw.ts";
import { exportMemory, type MemoryExport } from "./export-format.ts";

export interface ExportResult {
  exported: MemoryExport;
  /** What was left out, and why. */
  remarks: string[];
  /** False if a file could not be read. */
  complete: boolean;
}

/** Memory as it may leave this machine: without secrets and, for the team, without what was withdrawn. */
export class Exporter {
  constructor(
    private readonly files: MemoryFiles,
    private readonly settings: Settings,
  ) {}

  async export(sharedOnly = false): Promise<ExportResult> {
    const spaces = sharedOnly ? (["shared"] as const) : SPACES;
    const { exported, skipped } = exportMemory(this.files, spaces, this.settings.project);
    const withdrawn = sharedOnly ? planWithdrawals(this.files, "new") : [];
    const remarks: string[] = [];
    for (const file of exported.files) {
      const text = withdrawn.find((each) => each.file.path === file.path)?.text ?? file.text;
      file.text = await shownText(text);
      if (file.text !== text) remarks.push(`A secret or <private> text in ${this.files.label(file)} was left out.`);
    }
    const leftovers = spaces.flatMap((space) => this.files.leftovers(space));
    const unsent = [...skipped, ...leftovers.map((file) => `${this.files.label(file)}. ${LEFTOVER_ADVICE}`)];
    remarks.push(...unsent.map((message) => `Not exported: ${message}`));
    return { exported, remarks, complete: skipped.length === 0 };
  }
}

export const exporter: Provider<Exporter> = provide(Exporter, [files, settings]);
