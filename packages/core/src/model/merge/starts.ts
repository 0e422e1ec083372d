import { parseField } from "../documents/fields.ts";
import { namesIn } from "../documents/owners.ts";
import type { Unit } from "./units.ts";

const FIELDS: ReadonlySet<string> = new Set(["owner", "started"]);

/** Two people who start one task do not disagree: both have it, since the earlier day. Undefined for any other field. */
export function mergeStarts(base: Unit | undefined, left: Unit, right: Unit): string | undefined {
  const field = parseField(left.head, FIELDS);
  if (!field || left.body.length + right.body.length > 0) return undefined;
  const [old, ours = "", theirs = ""] = [base, left, right].map((unit) =>
    unit?.head.slice(parseField(unit.head, FIELDS)?.prefix.length),
  );
  if (field.name === "started" && !base && [ours, theirs].every((day) => /^\d{4}-\d\d-\d\d$/.test(day)))
    return field.prefix + [ours, theirs].sort()[0];
  if (field.name !== "owner") return undefined;
  const [before, one, other] = [namesIn(old), namesIn(ours), namesIn(theirs)];
  const kept = [...one, ...other].filter(
    (name) => !before.includes(name) || (one.includes(name) && other.includes(name)),
  );
  return field.prefix + ([...new Set(kept)].sort().join(", ") || "none");
}
