#!/usr/bin/env node
// dist/cpr.cjs. Finding and compiling its chunks is half of a hook's time, so the build compiles them ahead. A Node
// other than the one that built them loads the chunks as usual.
const { existsSync, openSync, readFileSync, readSync } = require("node:fs");
const Module = require("node:module");
const { sep } = require("node:path");
const { Script } = require("node:vm");

const compiled = `${__dirname}/compiled/${process.version}-${process.platform}-${process.arch}`;
const isCompiled = existsSync(`${compiled}.json`);
const places = isCompiled ? JSON.parse(readFileSync(`${compiled}.json`, "utf8")) : {};
const forms = isCompiled && openSync(`${compiled}.bin`);

function load(name) {
  if (!name.startsWith("./")) return require(name);
  const filename = __dirname + sep + name.slice(2);
  // Node's own cache is used, so that a plugin which imports cpr gets the same classes.
  if (require.cache[filename]) return require.cache[filename].exports;
  const place = places[name.slice(2)];
  if (!place) return require(name);
  const cachedData = Buffer.allocUnsafeSlow(place[1]);
  readSync(forms, cachedData, 0, place[1], place[0]);
  const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
  const chunk = Object.assign(new Module(filename, module), { filename });
  require.cache[filename] = chunk;
  script.runInThisContext()(chunk.exports, load, chunk, filename, __dirname);
  chunk.loaded = true;
  return chunk.exports;
}

load("./main.cjs");
