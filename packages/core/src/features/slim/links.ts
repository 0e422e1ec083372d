import { posix } from "node:path";

/** An inline link's or an image's destination, a link definition's, or an HTML attribute's. */
const DESTINATION =
  /(\]\(\s*<|^ {0,3}\[(?!\^)[^[\]]+\]:\s*<)([^<>]+)|(\]\(\s*|^ {0,3}\[(?!\^)[^[\]]+\]:\s*(?=\S+(?:\s+["'(].*)?\s*$))((?:[^\s()\0]|\([^\s()]*\))+)|(\b(?:href|src)=["'])([^"'\0]+)/g;
const DEFINITION = /^ {0,3}\[([^[\]]+)\]:\s*\S/;

/** `line` with each destination changed. `prose` is the same line with its code masked. */
export function mapLinks(line: string, prose: string, change: (destination: string) => string): string {
  let mapped = "";
  let at = 0;
  for (const match of prose.matchAll(DESTINATION)) {
    const start = match.index + (match[1] ?? match[3] ?? match[5] ?? "").length;
    const end = match.index + match[0].length;
    mapped += line.slice(at, start) + change(line.slice(start, end));
    at = end;
  }
  return mapped + line.slice(at);
}

/** The label that a line defines, as in `[guide]: docs/guide.md` or `[^1]: A footnote`. */
export function definedLabel(prose: string): string | undefined {
  return DEFINITION.exec(prose)?.[1]?.toLowerCase();
}

export function usedLabels(prose: string): string[] {
  return [...prose.matchAll(/\[([^[\]]+)\](?!\()/g)].map(([, label = ""]) => label.toLowerCase());
}

/** The anchors that GitHub gives these headings when they stand in one file, in this order. */
export function anchorsOf(headings: string[]): string[] {
  const seen = new Map<string, number>();
  return headings.map((heading) => {
    const anchor = heading
      .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const earlier = seen.get(anchor) ?? 0;
    seen.set(anchor, earlier + 1);
    return earlier ? `${anchor}-${earlier}` : anchor;
  });
}

export interface Place {
  /** From the project root. */
  file: string;
  anchor: string;
}

function encoded(path: string): string {
  return path.replace(/[ ()#?%]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A destination written in `source`, as `file` has to write it. `places` says where each old anchor now is. */
export function retarget(destination: string, source: string, file: string, places: Map<string, Place>): string {
  if (/^(?:[a-z][a-z\d+.-]*:|[/~$?{])/i.test(destination)) return destination;
  const [, path = "", suffix = ""] = /^([^#?]*)(.*)$/s.exec(destination) ?? [];
  const from = (target: string): string => posix.relative(posix.dirname(`/${file}`), `/${target}`);
  const isSource = path === "" || posix.join(posix.dirname(source), path) === encoded(source);

  if (isSource && suffix.startsWith("#")) {
    const place = places.get(suffix.slice(1).toLowerCase()) ?? { file: source, anchor: suffix.slice(1) };
    if (place.file === file) return `${file === source ? path : ""}#${place.anchor}`;
    return `${encoded(from(place.file))}#${place.anchor}`;
  }
  if (file === source) return destination;
  return posix.join(encoded(from(posix.dirname(source))), path) + suffix;
}
