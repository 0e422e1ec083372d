import { posix } from "node:path";
import { DECISIONS, type FileRef, NOTES, SCRATCHPAD, slugOf, TODO, vaultFolder } from "../../model/spaces.ts";
import { isAdr, isBesideAdrs, isCursorRule } from "./other-tools.ts";
import { isDatedLog } from "./session-logs.ts";

export type Destination =
  | { type: "file"; file: FileRef }
  | { type: "session"; space: "shared" | "private" }
  | { type: "decisions-json" | "adr" | "cursor-rule" }
  /** It is rebuilt, or belongs to the earlier tool. */
  | { type: "nothing" };

/** What a folder's notes may be shared as: those from an agent's own folder were never meant for a team. */
export type Audience = "shared" | "private";

const WORKING_FILES: [RegExp, FileRef][] = [
  [/^(?:to-?dos?|tasks|backlog|progress)\.(?:md|txt)$/i, TODO],
  [/^decision(?:s|s?[-_ ]?log)\.(?:log|md|txt)$/i, DECISIONS],
  [/^notes\.md$/i, NOTES],
  [/^scratchpad\.md$/i, SCRATCHPAD],
];

/** Somebody's own words, or their working memory. */
const PERSONAL = /conversation|transcript|compaction|scratch|(?:^|[/_-])raw\b/i;

/** Each name made safe for every platform, with its extension kept. */
function safePath(path: string): string {
  const safe = (name: string): string =>
    /^[\w-][\w.-]*$/.test(name) ? name : `${slugOf(posix.parse(name).name) || "file"}${posix.extname(name)}`;
  return path.split("/").map(safe).join("/");
}

/** Where a file goes, by its path inside the folder of an earlier system. Undefined if it is not notes. One that
 * was `named` alone is also known by the end of its name, such as `shop-decisions.md`. */
export function destinationOf(path: string, audience: Audience, named = false): Destination | undefined {
  const name = posix.basename(path).replace(/^to-?do$/i, "TODO.md");
  const to = (file: FileRef): Destination => ({ type: "file", file });
  if (/^decisions\.json$/i.test(name)) return { type: "decisions-json" };
  const [, vault] = path.match(/(?:^|\/)(?:vault|archive)\/(.+)$/i) ?? [];
  if (!vault) {
    if (name === "cpr.mdc" || isBesideAdrs(path)) return { type: "nothing" };
    if (isCursorRule(path)) return { type: "cursor-rule" };
    if (isAdr(path) && audience === "shared") return { type: "adr" };
  }
  if (!/\.(?:md|markdown|log|txt)$/i.test(name)) return undefined;

  if (vault) {
    const space = PERSONAL.test(vault) ? "private" : audience;
    return to({ space, path: `${vaultFolder(space, "archive")}/imported/${safePath(vault)}` });
  }
  if (name === "INDEX.md") return { type: "nothing" };
  if (isDatedLog(name)) return { type: "session", space: audience };
  const [, kind] = path.match(/(?:^|\/)(patterns|failures)\/[^/]+\.md$/) ?? [];
  if (kind) return to({ space: audience, path: `knowledge/${kind}/${safePath(name)}` });
  if (/^(?:memory\/)?memory\.md$/i.test(path)) return to({ space: audience, path: "MEMORY.md" });

  const names = named ? [name, name.replace(/^.*[-_. ](?=.+\.)/, "")] : [path.replace(/^memory(?:[-_]bank)?\//, "")];
  const working = WORKING_FILES.find(([pattern]) => names.some((each) => pattern.test(each)))?.[1];
  if (working && (audience === "shared" || working.space === "private")) return to(working);
  const topic = safePath(path.replace(/^(?:memory(?:[-_]bank)?\/)?(?:topics\/)?/, "").replace(/\.\w+$/, ".md"));
  return to({ space: PERSONAL.test(path) ? "private" : audience, path: `topics/${topic}` });
}

/** MEMORY.md with its pointers following the files that moved. `moved` maps a path from MEMORY.md to its new one. */
export function withPointersMoved(text: string, moved: Map<string, string>): string {
  return text.replace(/(?<=^|[\s(`"'<])(?:\.\/)?([\w%./-]+\.(?:md|log|txt))\b/gm, (written, path: string) => {
    return moved.get(path) ?? moved.get(path.replace(/^memory\//, "")) ?? written;
  });
}

/** The text with each relative link's target replaced. `follow` gives undefined for one that is to stay. */
export function withLinksFollowed(text: string, follow: (target: string) => string | undefined): string {
  const link = /(\]\(|^\[[^\]\n]+\]: +)((?:mdc:)?[^\s:#()<>]+)(?=[#)\s]|$)/gm;
  return text.replace(link, (_, lead: string, target: string) => lead + (follow(target) ?? target));
}
