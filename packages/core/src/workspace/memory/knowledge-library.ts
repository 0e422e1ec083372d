import { parseDocument } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import { failuresSchema, patternsSchema } from "../../model/documents/schemas/knowledge.ts";
import { type Knowledge, readKnowledge } from "../../model/knowledge/entries.ts";
import { type FileRef, SPACES, type Space, slugOf, subjectSlug } from "../../model/spaces.ts";
import { gistOf } from "../archive/supplied.ts";
import type { MemoryReader } from "./reader.ts";

export const KINDS = {
  pattern: { folder: "knowledge/patterns", schema: patternsSchema },
  failure: { folder: "knowledge/failures", schema: failuresSchema },
} as const;
export type Kind = keyof typeof KINDS;

export type Filed = Knowledge & { id: string; file: FileRef; domain: string };

export function domainOf({ path }: FileRef): string {
  return path.replace(/^.*\/|\.md$/g, "");
}

/** Two machines may each start the same entry offline. It is then read as one, with the uses of both. */
export function withTwinsJoined<Item extends Knowledge>(items: Item[]): Item[] {
  const byName = new Map<string, Item>();
  for (const item of items) {
    const twin = byName.get(gistOf(item.name));
    if (twin) twin.uses.push(...item.uses);
    else byName.set(gistOf(item.name), { ...item, uses: [...item.uses] });
  }
  return [...byName.values()];
}

/** Every pattern or failure of these spaces, as it may be shown. */
export async function readLibrary(
  reader: MemoryReader,
  kind: Kind,
  spaces: readonly Space[] = SPACES,
): Promise<Filed[]> {
  const { folder, schema } = KINDS[kind];
  const filed: Filed[] = [];
  for (const file of reader.list(spaces, folder).filter(({ path }) => path.endsWith(".md"))) {
    const items = withTwinsJoined(readKnowledge(parseDocument(schema, await reader.text(file))));
    for (const item of items) filed.push({ ...item, id: idOf(item.entry), file, domain: domainOf(file) });
  }
  return filed;
}

/** Those that have every word of the query in their domain or their text. */
export function matching(items: Filed[], query: string): Filed[] {
  const folded = (text: string): string =>
    gistOf(text)
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize();
  const words = folded(query).split(" ");
  return items.filter(({ domain, entry }) => {
    const text = folded(`${domain} ${entry.text.replace(/^\*\*[^*\n]{1,40}\*\*/gm, "")}`);
    return words.every((word) => text.includes(word));
  });
}

/** A domain with no file of its own may be in one that is named without its signs, such as `c.md` for C++. */
export function inDomain<Item extends { domain: string }>(items: Item[], typed: string | undefined): Item[] {
  if (typed === undefined) return items;
  const named = (slug: string): Item[] => items.filter(({ domain }) => subjectSlug(domain) === slug);
  const own = named(subjectSlug(typed));
  return own.length > 0 ? own : named(slugOf(typed));
}
