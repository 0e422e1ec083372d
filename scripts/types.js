import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, posix, resolve } from "node:path";
import { ENTRIES, entryFile, pastEntries } from "./entries.js";

const TSC = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
const SPECIFIER = /(\bfrom |\bimport\()"([^"]+)"/g;
const FOR_ITS_EFFECT = /^import "[^"]+";\n/gm;

/** Declarations for `entries` and all that they import, by their paths from `packages/`. */
function emit(entries, folder) {
  const compilerOptions = {
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    types: [],
    rootDir: resolve("."),
    outDir: folder,
    // Found through node_modules, the core would count as a library and get no declarations.
    paths: Object.fromEntries(Object.entries(ENTRIES).map(([name, file]) => [name, [resolve(file)]])),
  };
  const config = {
    extends: resolve("tsconfig.base.json"),
    compilerOptions,
    files: entries.map((entry) => resolve(entry)),
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  execFileSync(process.execPath, [TSC, "-p", folder], { stdio: ["ignore", 2, 2] });
}

function sourceOf(specifier, importer) {
  if (specifier.startsWith(".")) return posix.join(posix.dirname(importer), specifier);
  const source = entryFile(specifier);
  if (source) return source;
  throw new Error(`The public types reach "${specifier}" through ${importer}, and it is not installed with cpr.`);
}

/** Writes the declarations that the entries reach. No workspace is installed with cpr, so all imports become paths. */
export function writeTypes(entries, outdir) {
  const emitted = mkdtempSync(join(tmpdir(), "cpr-types-"));
  try {
    emit(entries, emitted);
    const reached = new Set(entries);
    for (const source of reached) {
      const declarations = readFileSync(join(emitted, source.replace(/\.ts$/, ".d.ts")), "utf8");
      const text = pastEntries(declarations, source)
        .replace(FOR_ITS_EFFECT, "")
        .replace(SPECIFIER, (whole, lead, specifier) => {
          if (specifier.startsWith("node:")) return whole;
          const imported = sourceOf(specifier, source);
          reached.add(imported);
          return `${lead}"./${posix.relative(posix.dirname(source), imported).replace(/\.ts$/, ".cjs")}"`;
        });
      const target = join(outdir, posix.relative("packages", source).replace(/\.ts$/, ".d.cts"));
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, text);
    }
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}
