import { type Entry, fieldOf } from "./document.ts";

/** A name as the Owner field has it, where a comma stands between two people. */
export const ownerName = (name: string): string =>
  name
    .replace(/^\s*@/, "")
    .replace(/[,\s]+/g, " ")
    .trim();

export function namesIn(value: string | undefined): string[] {
  const names = (value ?? "").split(",").map(ownerName);
  return names.filter((name) => !/^(?:none|nobody|unassigned|tbd|n\/a|-*)$/i.test(name));
}

/** Who has a task. */
export const ownersOf = (task: Entry): string[] => namesIn(fieldOf(task, "owner") ?? fieldOf(task, "assignee"));

export const othersThan = (me: string, owners: string[]): string[] =>
  owners.filter((name) => name.toLowerCase() !== ownerName(me).toLowerCase());

export const isAmong = (me: string, owners: string[]): boolean => othersThan(me, owners).length < owners.length;
