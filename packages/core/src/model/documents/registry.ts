import type { DocumentSchema } from "./schema.ts";
import { correctionsSchema } from "./schemas/corrections.ts";
import { decisionsSchema } from "./schemas/decisions.ts";
import { memorySchema, profileSchema, topicSchema } from "./schemas/facts.ts";
import { failuresSchema, patternsSchema } from "./schemas/knowledge.ts";
import { notesSchema } from "./schemas/notes.ts";
import { archiveSchema, eventsSchema, plainSchema, rawSchema, sessionSchema } from "./schemas/plain.ts";
import { scratchpadSchema } from "./schemas/scratchpad.ts";
import { todoSchema } from "./schemas/todo.ts";

const BUILT_IN: DocumentSchema[] = [
  memorySchema,
  profileSchema,
  todoSchema,
  decisionsSchema,
  notesSchema,
  scratchpadSchema,
  topicSchema,
  patternsSchema,
  failuresSchema,
  sessionSchema,
  eventsSchema,
  rawSchema,
  archiveSchema,
  correctionsSchema,
];

// Schemas need only `*` and `**`, and a glob library would add a tenth to the time of every hook.
function pathPattern(paths: string[]): RegExp {
  const wildcards: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*" };
  const source = paths.map((path) => path.replace(/\*\*\/|\*\*|\*|[^\w/]/g, (part) => wildcards[part] ?? `\\${part}`));
  return new RegExp(`^(?:${source.join("|")})$`);
}

/** Finds the schema that owns a path. A plugin's schemas come first, and plain Markdown last. */
export class SchemaRegistry {
  readonly all: DocumentSchema[];
  private readonly patterns: RegExp[];

  constructor(readonly outside: DocumentSchema[] = []) {
    this.all = [...outside, ...BUILT_IN];
    this.patterns = this.all.map(({ paths }) => pathPattern(paths));
  }

  /** `path` is from the root of a space. */
  forPath(path: string): DocumentSchema {
    return this.all[this.patterns.findIndex((pattern) => pattern.test(path))] ?? plainSchema;
  }

  /** Whether a file is in L1 or L2, or says what to leave out of the brief. There are few, however large the memory. */
  isBriefed(path: string): boolean {
    const schema = this.forPath(path);
    return schema.tier !== "L3" || schema === correctionsSchema;
  }
}
