import { counted, oneLine, printable } from "../../base/wording.ts";
import { hanging } from "../../model/documents/edit.ts";
import { inert, inertLine } from "../../model/documents/inert.ts";
import { type ReplyUnit, sizeIn } from "../../ports/agent/hooks.ts";
import { withoutEchoes } from "./echoes.ts";
import { fit, type Measure, type Shown } from "./fit.ts";
import type { Item, Part } from "./part.ts";

export interface Limits {
  tokens: number;
  size: number;
  unit?: ReplyUnit;
}

export interface Style {
  /** An upper estimate of tokens, safe to add up line by line. */
  count(text: string): number;
  shorthand(text: string): string;
}

export interface Omission {
  /** Such as "tasks". */
  what: string;
  count: number;
  /** How many more are shown, but cut short. */
  cut: number;
  command: string;
}

export interface Brief {
  text: string;
  omitted: Omission[];
  shown: { part: Part; item: Item; cut: boolean }[];
}

/** Only the brief itself may say that what follows are the user's words. */
function groupLine({ group = "", spoken }: Item): string {
  return spoken || !group ? group : inertLine(printable(group));
}

function measureFor({ tokens, size, unit }: Limits, style: Style): Measure {
  const formatted = new Map<string, string>();
  const costs = new Map<string, number>();
  const perUnit = Number.isFinite(tokens) ? tokens / size : 0;
  return {
    format(item, text, part): string {
      const plain = printable(text);
      if (!item.verbatim && !formatted.has(plain)) formatted.set(plain, style.shorthand(plain).trim() || plain);
      const words = `${item.verbatim ? plain : formatted.get(plain)}${printable(`${item.suffix ?? ""}${item.remark ?? ""}`)}`;
      return part.inline ? ` ${inertLine(words)},` : `\n- ${hanging(inert(words), "  ")}`;
    },
    group: groupLine,
    // Whichever limit a text uses more of is its cost, so one sum keeps both.
    cost(text): number {
      const cost = costs.get(text) ?? Math.max(style.count(text), sizeIn(unit, text) * perUnit);
      costs.set(text, cost);
      return cost;
    },
  };
}

function body(parts: Part[], shown: Map<Part, Shown[]>): string {
  let text = "";
  let heading: string | undefined;
  for (const part of parts) {
    const items = shown.get(part)?.toSorted((a, b) => (a.item.order ?? 0) - (b.item.order ?? 0)) ?? [];
    if (items.length > 0 && part.heading !== heading) text += `\n## ${oneLine(printable(part.heading))}`;
    if (items.length > 0) heading = part.heading;
    for (const [group, members] of groupsOf(items)) {
      const lines = members.map((each) => each.text).join("");
      text += `${group ? `\n${group}` : ""}${part.inline ? lines.slice(0, -1) : lines}`;
    }
  }
  return text;
}

/** Items with no group come first, so that none seems to stand under another's. */
function groupsOf(items: Shown[]): Map<string, Shown[]> {
  const groups = new Map<string, Shown[]>([["", []]]);
  for (const shown of items) {
    const line = groupLine(shown.item);
    const members = groups.get(line) ?? [];
    members.push(shown);
    groups.set(line, members);
  }
  return groups;
}

function omissions(parts: Part[], shown: Map<Part, Shown[]>): Omission[] {
  return parts.flatMap((part) => {
    const items = shown.get(part) ?? [];
    const count = part.items.length - items.length + (part.older ?? 0);
    const cut = items.filter((each) => each.cut).length;
    return count + cut > 0 ? { what: part.noun[(count || cut) === 1 ? 0 : 1], count, cut, command: part.more } : [];
  });
}

function footer(omitted: Omission[], terse: boolean): string {
  if (omitted.length === 0) return "";
  if (terse) {
    const total = omitted.reduce((sum, { count, cut }) => sum + count + cut, 0);
    return `\nLeft out or cut: ${counted(total, "entry", "entries")} (cpr resume --full)`;
  }
  const byCommand = new Map<string, string[]>();
  for (const { what, count, cut, command } of omitted) {
    byCommand.set(command, [
      ...(byCommand.get(command) ?? []),
      count > 0 ? `${count} ${what}` : `the end of ${cut} ${what}`,
    ]);
  }
  return `\nLeft out: ${[...byCommand].map(([command, what]) => `${what.join(", ")} (${oneLine(printable(command))})`).join("; ")}`;
}

/** The parts under `title`, within both limits, ending with what was left out. */
export function renderBrief(title: string, all: Part[], limits: Limits, style: Style): Brief {
  const measure = measureFor(limits, style);
  const room = limits.tokens - measure.cost(title);
  // What is left out decides the footer, and the footer takes room, so the two are settled in turns.
  for (let reserved = 0, terse = false, parts = all; ; ) {
    const shown = fit(parts, room - reserved, measure);
    const fewer = withoutEchoes(parts, shown);
    if (fewer) {
      parts = fewer;
      continue;
    }
    const omitted = omissions(parts, shown);
    if (!terse && measure.cost(footer(omitted, false)) > room / 3) terse = true;
    const closing = footer(omitted, terse);
    const needed = closing ? measure.cost(closing) : 0;
    if (needed <= reserved) {
      const items = parts.flatMap((part) => shown.get(part)?.map(({ item, cut }) => ({ part, item, cut })) ?? []);
      return { text: title + body(parts, shown) + closing, omitted, shown: items };
    }
    reserved = needed;
  }
}
