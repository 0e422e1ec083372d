import type { Document, Entry } from "../../model/documents/document.ts";
import { isPinned, REMEMBERED } from "../../model/documents/schemas/facts.ts";
import { entryItem, withoutBullet } from "./entry-items.ts";
import type { Item, Part } from "./part.ts";

/** Words that make an entry, or all under a heading, a rule. "Is never null" and "has always been" only describe. */
const BINDS =
  /(?<!\b(?:is|are|was|were|has|have|had) )\b(?:never|always)\b|\b(?:must|do not|don['’]t|avoid|forbidden|not allowed|nie(?:mals)?|immer|nunca|siempre|sempre|jamais|toujours)\b|никогда|всегда|нельзя|不要|禁止|必须|务必|永远|始终|必ず|絶対|ないこと|절대|항상|반드시/i;

const isRule = ({ title, section }: Entry): boolean =>
  BINDS.test(title) || section.some((heading) => BINDS.test(heading) || /\brules\b/i.test(heading));

/** Pinned entries, then rules, whatever their age, then the rest. */
function byImportance(entries: Entry[], leads: Map<Entry, string>): Entry[] {
  const rest = newestFirst(entries.filter((entry) => !isPinned(entry)));
  const rules = rest.filter((entry) => isRule(entry) || BINDS.test(leads.get(entry) ?? ""));
  return [...new Set([...entries.filter(isPinned), ...rules, ...rest])];
}

/**
 * Later in the file is newer, but cpr adds to its own section while people add
 * anywhere, so the newest of each take turns.
 */
function newestFirst(entries: Entry[]): Entry[] {
  const rest = entries.toReversed();
  const recorded = rest.filter(({ id }) => id);
  const typed = rest.filter(({ id }) => !id);
  return rest.flatMap((_, index) => [recorded[index] ?? [], typed[index] ?? []].flat());
}

/** A line under "Never" means the opposite without it, so an entry keeps its headings, but for the file's title. */
function groupOf({ blocks }: Document, { section }: Entry): string | undefined {
  const title = blocks.find(({ level }) => level > 0);
  const titled = title?.level === 1 && title.heading === section[0] && /memory|profile/i.test(title.heading);
  const headings = section.slice(titled ? 1 : 0).filter((heading) => !REMEMBERED.pattern?.test(heading));
  return headings.length > 0 ? `${headings.join(" / ").replace(/:$/, "")}:` : undefined;
}

function factItems(document: Document, me: () => string): Item[] {
  const groups = new Map<string[], string | undefined>();
  // A sentence that ends in a colon introduces the list under it, as a heading does.
  const leads = new Map<Entry, string>();
  const introductions = new Set<Entry>();
  let lead: Entry | undefined;
  for (const entry of document.entries) {
    if (!groups.has(entry.section)) groups.set(entry.section, groupOf(document, entry));
    const listed = withoutBullet(entry.text) !== entry.text;
    if (!listed) lead = /^.{1,200}:(?:\*\*)?$/.test(entry.text) ? entry : undefined;
    else if (lead?.section === entry.section && !entry.id) {
      leads.set(entry, lead.text);
      introductions.add(lead);
    }
  }
  const items = byImportance(
    document.entries.filter((entry) => !introductions.has(entry)),
    leads,
  ).map((entry) => ({
    ...entryItem(entry, withoutBullet(entry.text), me),
    group: [groups.get(entry.section), leads.get(entry)].filter(Boolean).join(" ") || undefined,
    order: entry.from,
  }));
  // Two machines may each have recorded the same fact.
  const said = new Set<string>();
  return items.filter(({ group, text }) => !said.has(`${group}\0${text}`) && said.add(`${group}\0${text}`));
}

/** One L1 file. All of it is essential, after the state of a session that was just compacted. */
export function factPart(heading: string, document: Document, label: string, floor: number, me: () => string): Part {
  return {
    heading,
    items: factItems(document, me),
    floor,
    standing: true,
    describes: "entries",
    essential: { count: Number.POSITIVE_INFINITY, rank: 2 },
    noun: [`${document.schema.name} entry`, `${document.schema.name} entries`],
    more: `cpr show ${label}`,
  };
}
