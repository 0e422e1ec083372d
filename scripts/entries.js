import { readFileSync } from "node:fs";
import { posix } from "node:path";

const { exports } = JSON.parse(readFileSync("packages/core/package.json", "utf8"));
const FROM_CORE = /^(import|export) (type )?\{([^}]*)\} from "(@cpr-memory\/core[^"]*)";/gm;

/** The core's entries, and their files from the repository's root. */
export const ENTRIES = Object.fromEntries(
  Object.entries(exports).map(([name, file]) => [
    posix.join("@cpr-memory/core", name),
    posix.join("packages/core", file),
  ]),
);

export function entryFile(specifier) {
  const [, folder, name] = /^(@cpr-memory\/core\/\w+)\/(.+)/.exec(specifier) ?? [];
  return ENTRIES[specifier] ?? ENTRIES[`${folder}/*`]?.replace("*", name);
}

/**
 * The same source, taking each of the core's names from the file that defines it. Through an entry, a chunk or a
 * declaration would reach all else that the entry offers. `importer` is the source's path from the repository's root.
 */
export function pastEntries(source, importer) {
  return source.replace(FROM_CORE, (whole, verb, type = "", names, specifier) => {
    const entry = entryFile(specifier);
    if (!entry) return whole;
    const offers = readFileSync(entry, "utf8");
    const statements = (names.match(/\w[^,]*/g) ?? []).map((item) => {
      const [, typed = type, name, alias] = /^(type )?(\w+)(.*)/.exec(item.trim());
      const file = new RegExp(`^export (?:type )?\\{[^}]*\\b${name}\\b[^}]*\\} from "(.+)"`, "m").exec(offers)?.[1];
      const path = posix.relative(posix.dirname(importer), file ? posix.join(posix.dirname(entry), file) : entry);
      return `${verb} ${typed}{ ${name}${alias} } from "./${path}";`;
    });
    return statements.join("\n");
  });
}
