import { isExpected, messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/wording.ts";
import { type Document, parseDocument } from "../../model/documents/document.ts";
import type { DocumentSchema } from "../../model/documents/schema.ts";
import { findSecrets } from "../../model/secrets/redact.ts";
import { leftOpen } from "../../workspace/archive/supplied.ts";
import { sensitiveLines } from "../../workspace/archive/unmovable.ts";
import { conflictFaults, Duplicates, lengthFaults, patternFaults, schemaFaults } from "./entries.ts";
import { type Fault, type Finding, RULES } from "./finding.ts";
import type { ProjectPaths } from "./project-paths.ts";
import { referencesIn } from "./references.ts";

export interface LintTarget {
  /** As it is shown. */
  path: string;
  absolute: string;
  schema: DocumentSchema;
  /** The folder that its pointers start from. Without one, it is not about this project, and they are not checked. */
  base?: string;
  read(): string | undefined;
}

/** Entries that record what was true on one day. The files that they name may rightly be gone. */
const DIARIES = ["notes", "decisions", "scratchpad", "failures"];

function liveFaults(document: Document, target: LintTarget, paths: ProjectPaths, today: string): Fault[] {
  const finished = new Uint8Array(document.lines.length);
  for (const { checked, from, to } of document.entries) if (checked) finished.fill(1, from, to);
  const diary = DIARIES.includes(document.schema.name);
  // An open task may name the file that it is going to create.
  const mentionsCount = !diary && document.schema.name !== "todo";
  const references = referencesIn(document).filter(
    ({ line, kind }) => !finished[line] && (kind === "pointer" || mentionsCount),
  );
  const open: Fault[] = leftOpen(document.source)
    ? [
        {
          rule: "broken-entry",
          from: document.blocks.at(-1)?.from ?? 0,
          message: "a code fence or a comment is never closed, and hides all that follows",
        },
      ]
    : [];
  return [
    ...open,
    ...patternFaults(document, today),
    ...(target.base ? paths.faults(references, target.absolute, target.base) : []),
  ];
}

/** A message about text that holds a secret might quote it, a plugin's above all. */
async function withoutQuotes(faults: Fault[], source: string): Promise<Fault[]> {
  const sensitive = [...(await sensitiveLines(source))];
  return faults.map((fault) => {
    const quotes = fault.rule === "broken-entry" || fault.rule.startsWith("dead-");
    const touches = sensitive.some((line) => line >= fault.from && line < (fault.to ?? fault.from + 1));
    return quotes && touches
      ? { ...fault, message: "the details are withheld until the secret here is removed" }
      : fault;
  });
}

function secretFault({ line, kind }: { line: number; kind: string }): Fault {
  const advice = kind === "private text" ? "move it out of memory" : "remove it, and revoke it if it was shared";
  return { rule: "secret", from: line - 1, message: `${kind}; ${advice}` };
}

/** Checks each file by its schema. Nothing is written, and no message holds a secret. */
export async function lint(targets: LintTarget[], paths: ProjectPaths, today: string): Promise<Finding[]> {
  const duplicates = new Duplicates();
  const faultsIn = async (target: LintTarget): Promise<Fault[]> => {
    let source: string;
    try {
      source = target.read() ?? "";
    } catch (error) {
      if (!isExpected(error)) throw error;
      return [{ rule: "unreadable", from: 0, message: messageOf(error) }];
    }
    const secrets = (await findSecrets(source)).map(secretFault);
    let document: Document;
    try {
      document = parseDocument(target.schema, source);
    } catch {
      return [...secrets, { rule: "unreadable", from: 0, message: `the schema "${target.schema.name}" failed on it` }];
    }
    const faults = [...lengthFaults(document), ...conflictFaults(document), ...schemaFaults(document)];
    const live =
      target.schema.tier === "L3"
        ? []
        : [...liveFaults(document, target, paths, today), ...duplicates.in(document, target.path)];
    const all = [...faults, ...live];
    return [...secrets, ...(secrets.length > 0 ? await withoutQuotes(all, source) : all)];
  };

  const checked: { target: LintTarget; faults: Fault[] }[] = [];
  for (const target of targets) checked.push({ target, faults: await faultsIn(target) });
  const ignored = paths.ignored(checked.flatMap(({ faults }) => faults.flatMap((fault) => fault.unlessIgnored ?? [])));

  const findings: Finding[] = [];
  for (const { target, faults } of checked) {
    for (const { rule, from, message, unlessIgnored } of faults.sort((a, b) => a.from - b.from)) {
      if (unlessIgnored && ignored.has(unlessIgnored)) continue;
      findings.push({ path: target.path, line: from + 1, severity: RULES[rule], rule, message: oneLine(message) });
    }
  }
  return findings;
}
