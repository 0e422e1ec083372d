import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** Larger chunks are SDKs and token tables, of which a run uses too little to gain by compiling them whole. */
const MAX_CHUNK = 150_000;

/** Saves V8's compiled form of each chunk for this Node, for scripts/launcher.cjs. One file, since a start needs a hundred. */
export function writeCodeCache(dist) {
  const [places, forms] = [{}, []];
  let offset = 0;
  for (const name of readdirSync(dist).filter((file) => file.endsWith(".cjs"))) {
    const source = readFileSync(join(dist, name), "utf8");
    // Only Node's own loader can give a chunk `import()`.
    if (source.length > MAX_CHUNK || source.includes("import(")) continue;
    // Functions are compiled now rather than at their first call. The flags are saved too, and must be the usual ones.
    setFlagsFromString("--no-lazy");
    const script = new Script(Module.wrap(source), { filename: name });
    setFlagsFromString("--lazy");
    const form = script.createCachedData();
    places[name] = [offset, form.length];
    offset += form.length;
    forms.push(form);
  }
  const file = join(dist, "compiled", `${process.version}-${process.platform}-${process.arch}`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.bin`, Buffer.concat(forms));
  writeFileSync(`${file}.json`, JSON.stringify(places));
}
