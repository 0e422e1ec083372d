import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import { build, transform } from "esbuild";
import { tsImport } from "tsx/esm/api";
import { writeCodeCache } from "./code-cache.js";
import { pastEntries } from "./entries.js";
import { loadsOnFirstUse, withLateRequires } from "./first-use.js";
import { checkHookLoads } from "./hook-loads.js";
import { writeTypes } from "./types.js";

/** What `exports` in package.json offers. */
const EXPORTS = {
  library: "packages/cli/src/library.ts",
  plugin: "packages/core/src/index.ts",
  conformance: "packages/core/src/ports/conformance.ts",
};

const fromRoot = (path) => relative(".", path).replaceAll(sep, "/");
const loadSource = ({ path }) => ({ contents: pastEntries(readFileSync(path, "utf8"), fromRoot(path)), loader: "ts" });

await tsImport("./common-tokens.ts", import.meta.url);

// Hooks run on every turn, so start-up time matters. esbuild splits only ES modules, and Node starts CommonJS faster:
// the code is split first, so that a command loads just its own chunks, and each chunk is then converted.
const { outputFiles, metafile } = await build({
  entryPoints: { main: "packages/cli/src/main.ts", ...EXPORTS },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  chunkNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Its ES module needs import.meta.url, which CommonJS lacks.
  alias: { fdir: "./node_modules/fdir/dist/index.cjs" },
  // libsql is a native module. cosmiconfig requires typescript only for the executable configs that cpr never reads.
  external: ["libsql", "typescript"],
  plugins: [
    { name: "past-entries", setup: (bundler) => bundler.onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, loadSource) },
  ],
  write: false,
  metafile: true,
  logLevel: "warning",
});

/** Whether a chunk gives this name its value where it declares it, and nowhere else. Any doubt counts as no. */
function isSetOnce(local, text) {
  const name = `(?<![\\w$.])${local.replaceAll("$", "\\$")}(?![\\w$])`;
  const writes =
    text.match(new RegExp(`${name} (?:[-+*/%|&^?<>]*=(?![=>]))|${name}(?:\\+\\+|--)|(?:\\+\\+|--)${name}`, "g")) ?? [];
  if (new RegExp(`^(?:async )?function\\*? ${name}`, "m").test(text)) return writes.length === 0;
  return new RegExp(`^var ${name} = `, "m").test(text) && writes.length === 1;
}

/** esbuild would give each shared chunk 400 bytes of helpers for its exports, and a hook loads dozens of them. */
function withPlainExports({ path, text }) {
  if (!basename(path).startsWith("chunk-") || text.includes("import.meta")) return text;
  return text.replace(/^export \{([^}]+)\};\s*$(?![\s\S])/m, (_, list) => {
    const names = list.split(",").map((entry) => entry.trim().split(" as "));
    const member = ([local, name = local]) =>
      isSetOnce(local, text) ? `${name}: ${local}` : `get ${name}() { return ${local}; }`;
    return `module.exports = {${names.map(member)}};`;
  });
}

const isLate = (path) => loadsOnFirstUse(metafile.outputs, path.replace("./", "dist/"));

async function converted(file) {
  const options = {
    format: "cjs",
    target: "node20.19",
    supported: { "dynamic-import": false },
    define: { "import.meta.dirname": "__dirname", "import.meta.filename": "__filename" },
    logLevel: "warning",
  };
  const minified = { ...options, minify: true };
  // For "node", esbuild lists the exports where Node looks for them, so that an ES module can import them by name.
  if (basename(file.path, ".cjs") in EXPORTS) return transform(file.text, { ...minified, platform: "node" });
  const { code } = await transform(withPlainExports(file), options);
  return transform(withLateRequires(code, isLate), minified);
}

rmSync("dist", { recursive: true, force: true });
const sizes = {};
for (const file of outputFiles) {
  const { code } = await converted(file);
  mkdirSync(dirname(file.path), { recursive: true });
  writeFileSync(file.path, code);
  sizes[fromRoot(file.path)] = code.length;
}
checkHookLoads(metafile.outputs, sizes);
writeCodeCache("dist");
copyFileSync("scripts/launcher.cjs", "dist/cpr.cjs");
chmodSync("dist/cpr.cjs", 0o755);
writeTypes(Object.values(EXPORTS), "dist/types");
