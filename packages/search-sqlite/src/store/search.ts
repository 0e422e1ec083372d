import type { Hit, Query, Stemmers, Unit } from "@cpr-memory/core/kit";
import { PostingsReader } from "../postings/reader.ts";
import { slotsIn } from "../postings/slots.ts";
import { Candidates } from "../query/candidates.ts";
import { QueryReader } from "../query/concepts.ts";
import { Matcher } from "../query/matcher.ts";
import { type Collection, type Ranking, rank, rarity } from "../query/rank.ts";
import { snippetOf } from "../query/snippet.ts";
import type { Stem } from "../text/terms.ts";
import type { Connection } from "./connection.ts";
import { lexiconOf } from "./lexicon.ts";

/** How many units beyond the limit get a closer look. */
const SPARE_CANDIDATES = 30;
const MAX_CANDIDATES = 4000;
/** Enough for all the parts of the last day's sessions, so that each is listed by its first. */
const SPARE_NEWEST = 500;

type Ranked = Ranking & { id: number };
type Placed = Ranked & { origin: string | null };

/** An extract is short, so it lacks most of a question's words and has others by chance. Its origin tells which. */
const EXTRACT = { own: 0.7, origin: 0.5 };

function withOrigins(groups: Map<string, Placed>): Ranked[] {
  const scoreOf = ({ score, origin }: Placed): number =>
    origin ? EXTRACT.own * score + EXTRACT.origin * (groups.get(origin)?.score ?? 0) : score;
  return [...groups.values()].map((each) => ({ ...each, score: scoreOf(each) })).sort((a, b) => b.score - a.score);
}

/** The best unit of each group, best first. Of two that score the same, the newer comes first. */
function bestOfGroups(
  connection: Connection,
  candidates: Candidates,
  limit: number,
  matcher: Matcher,
  weights: number[],
  collection: Collection,
): Ranked[] {
  const select = `SELECT id, grp, origin, zones, context, terms FROM units JOIN texts USING (id)
    WHERE id IN (SELECT value FROM json_each(?)) ORDER BY day DESC, source DESC, id`;
  // One long session can fill the list with its parts.
  for (let wanted = limit + SPARE_CANDIDATES; ; wanted *= 4) {
    const { short, long } = candidates.likeliest(wanted);
    const ranked = connection
      .rows<[number, string, string | null, string, string, string]>(select, JSON.stringify([...short, ...long]))
      .map(([id, group, origin, zones, context, terms]) => ({
        id,
        group,
        origin,
        ...rank({ terms, context, zones: JSON.parse(zones) }, matcher, weights, collection),
      }))
      .sort((a, b) => b.score - a.score);
    const groups = new Map<string, Placed>();
    for (const each of ranked) if (!groups.has(each.group)) groups.set(each.group, each);
    const groupOf = new Map(ranked.map(({ id, group }) => [id, group]));
    const isEnough = (ids: number[]): boolean =>
      ids.length < wanted || new Set(ids.map((id) => groupOf.get(id))).size >= limit;
    if ((isEnough(short) && isEnough(long)) || wanted >= MAX_CANDIDATES) return withOrigins(groups).slice(0, limit);
  }
}

/** The first unit of each of the newest groups. */
function newestOfGroups(connection: Connection, candidates: Candidates, limit: number): Ranked[] {
  const select = `SELECT min(id) FROM units WHERE id IN (SELECT value FROM json_each(?))
    GROUP BY grp ORDER BY max(day) DESC, 1 DESC`;
  for (let wanted = limit + SPARE_NEWEST; ; wanted *= 4) {
    const ids = candidates.newest(wanted);
    const firsts = connection.rows<[number]>(select, JSON.stringify(ids));
    if (firsts.length >= limit || ids.length < wanted) {
      return firsts.slice(0, limit).map(([id]) => ({ id, score: 0, zone: 0, line: () => 0 }));
    }
  }
}

/** The postings give the likely units, and `rank` then reads each of them. */
export function search(connection: Connection, query: Query, stem: Stem, stemmers: Stemmers): Hit[] {
  const collection = connection.kept(slotsIn);
  const postings = new PostingsReader(connection, collection);
  const asked = new QueryReader(lexiconOf(connection, postings, stem, stemmers)).read(query.text, query.today);
  if (asked.some(({ required, units }) => required && units === 0)) return [];
  const concepts = asked.filter(({ units }) => units > 0);
  if (concepts.length === 0 && query.text.trim() !== "") return [];

  const weights = concepts.map((concept) => rarity(concept, collection));
  // As a share of all that was asked for, a score means the same in a small index as in a large one.
  const scale = asked.reduce((sum, concept) => sum + rarity(concept, collection), 0) || 1;
  const candidates = new Candidates(postings, query, concepts, weights);
  const matcher = new Matcher(concepts);
  const ranked =
    concepts.length > 0
      ? bestOfGroups(connection, candidates, query.limit, matcher, weights, collection)
      : newestOfGroups(connection, candidates, query.limit);
  const select =
    "SELECT source, version, unit FROM units JOIN texts USING (id) JOIN sources ON name = source WHERE id = ?";

  return ranked.flatMap(({ id, score, zone, line }) =>
    connection.rows<[string, string, string]>(select, id).map(([source, version, stored]): Hit => {
      const { zones, context: _context, ...unit }: Unit = JSON.parse(stored);
      const best = line();
      const shown = snippetOf(unit.text, best, { matcher, weights, stem });
      return {
        ...unit,
        ...shown,
        source,
        version,
        matchLine: unit.line + best,
        mark: zones[zone]?.mark,
        score: score / scale,
      };
    }),
  );
}
