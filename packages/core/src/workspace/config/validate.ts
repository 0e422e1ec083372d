import type * as z from "zod";
import type { UnknownSetting } from "../../model/settings.ts";
import { SettingsError } from "./settings-error.ts";

const TYPE_NAMES: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  string: "text (put it in quotes)",
  boolean: "true or false",
  array: "a list",
  object: "a set of keys and values",
  record: "a set of keys and values",
};

/** Values under these keys may be credentials, which are never printed. */
const SECRET_KEYS = ["remote", "key", "projects"];

function describe(issue: z.core.$ZodIssue): string {
  const key = issue.path.join(".") || "the file";
  // A list or a group can hold itself, through a YAML alias.
  const shown =
    issue.path.length > 0 && !(issue.input instanceof Object) && !SECRET_KEYS.includes(String(issue.path[0]));
  const not = shown ? `, not ${JSON.stringify(issue.input)?.slice(0, 60)}` : "";
  switch (issue.code) {
    case "unrecognized_keys":
      return `${[...issue.path, issue.keys[0]].join(".")} is not a setting. \`cpr config --defaults\` lists them`;
    case "invalid_type":
      return `${key} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${not}`;
    case "invalid_value":
      return `${key} must be one of ${issue.values.join(", ")}${not}`;
    case "too_small":
      return issue.origin === "string" ? `${key} must not be empty` : `${key} must be at least ${issue.minimum}${not}`;
    case "too_big":
      return `${key} must be at most ${issue.maximum}${issue.origin === "string" ? " characters" : not}`;
    case "custom":
      return `${key} ${issue.message}`;
    default:
      return `${key} is not valid`;
  }
}

function without(group: unknown, paths: string[][]): Record<string, unknown> {
  const kept = new Map(Object.entries(group as object));
  for (const [name = "", ...below] of paths) if (below.length === 0) kept.delete(name);
  for (const [name, value] of kept) {
    const inner = paths.filter((path) => path[0] === name).map((path) => path.slice(1));
    if (inner.length > 0) kept.set(name, without(value, inner));
  }
  return Object.fromEntries(kept);
}

export interface Validated {
  /** Without the unknown keys. */
  values: Record<string, unknown>;
  unknown: UnknownSetting[];
}

/** A wrong value throws one message that names the source, the key and the fault. Unknown keys are only listed. */
export function validate(schema: z.ZodType, value: unknown, source: string): Validated {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return { values: result.data as Record<string, unknown>, unknown: [] };
  const { issues } = result.error;
  const wrong = issues.find(({ code }) => code !== "unrecognized_keys");
  if (wrong) {
    // Below these, the file chooses the names.
    const key = wrong.path.slice(0, wrong.path[0] === "projects" ? 1 : 2).join(".");
    const unquoted = key ? `${source} has a wrong value for ${key}` : `${source} is not a set of keys and values`;
    throw new SettingsError(`${source}: ${issues.slice(0, 5).map(describe).join("; ")}`, unquoted);
  }

  const unknown = (issues as z.core.$ZodIssueUnrecognizedKeys[]).flatMap(({ path, keys }) =>
    keys.map((key) => ({ source, path: [...path.map(String), key] })),
  );
  return {
    values: without(
      value,
      unknown.map(({ path }) => path),
    ),
    unknown,
  };
}
