import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { type Outline, proseLines } from "@cpr-memory/core/kit";

/** The endings that the client was seen to import. It also takes a file that has none. */
export const IMPORTED_ENDINGS = (
  "md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss sass less js jsx ts tsx mjs " +
  "cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c cc cpp cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd " +
  "env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs " +
  "erl hrl clj cljs cljc edn hs lhs ml mli elm f f90 f95 for gradle sbt cmake make makefile lock log diff patch"
).split(" ");

const REFERENCE = /(?<=^|[\s*[\0]|^ {0,3}>|(?:^|\s)(_{1,2}))@([\w.~/-](?:[^\s\\#*\0\]]|\\ )*)/g;

interface Import {
  line: number;
  target: string;
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** The `@path` references outside code, comments and HTML. The client skips one that names no file. */
export function importsIn(outline: Outline): Import[] {
  const prose = proseLines(outline);
  for (const { type, from, to } of outline.blocks) {
    const isComment = outline.lines[from]?.text.trimStart().startsWith("<!--");
    if (type === "html" && !isComment) prose.fill("", from, to);
  }
  return prose.flatMap((text, line) =>
    [...text.matchAll(REFERENCE)].map(([, emphasis, written = ""]) => ({
      line,
      target: written.replaceAll("\\ ", " ").replace(emphasis ? /_{1,2}\W{0,3}$/ : /(?<=\.\w+)[.,;:!?)]{1,9}$/, ""),
    })),
  );
}

export function importedPath(importer: string, target: string): string {
  return target.startsWith("~/") ? join(homedir(), target.slice(2)) : resolve(dirname(importer), target);
}

export function isImportable(path: string): boolean {
  const ending = extname(path).slice(1).toLowerCase();
  return !ending || IMPORTED_ENDINGS.includes(ending);
}

/** The lines of `file` that import another. A file that only some people have counts, and `@scope/package` does not. */
export function importLines(file: string, outline: Outline): number[] {
  return importsIn(outline)
    .filter(({ target }) => /^[.~/]|\.\w+$/.test(target) || isFile(importedPath(file, target)))
    .map(({ line }) => line);
}
