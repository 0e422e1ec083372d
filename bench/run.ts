import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { REPO, Sandbox } from "../test/support/sandbox.ts";
import type { Figure, Suite } from "./support/suite.ts";

// npm run bench -- [SUITE…] [--data FOLDER] [--scale 1|10] [--agent NAME] [--backend NAME]
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    agent: { type: "string", default: "claude-code" },
    backend: { type: "string", multiple: true },
    data: { type: "string" },
    scale: { type: "string", multiple: true, default: ["1", "10"] },
  },
});

const known = readdirSync(join(import.meta.dirname, "suites")).map((file) => file.replace(/\.ts$/, ""));
const folders = positionals.filter((name) => !known.includes(name));
const names = positionals.filter((name) => known.includes(name));
const given = values.data ?? folders[0];
if (given && !existsSync(given)) throw new Error(`${given} is neither a folder nor a suite (${known.join(", ")})`);
const data = [given ?? join(REPO, "../shared/data")]
  .map((folder) => resolve(folder))
  .find((folder) => existsSync(folder));

let missed = 0;
function report({ name, value, unit, atMost, atLeast }: Figure): void {
  const met = (atMost === undefined || value <= atMost) && (atLeast === undefined || value >= atLeast);
  const target = atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined ? `at least ${atLeast}` : "";
  if (!met) missed++;
  const figure = `${Number(value.toFixed(2))} ${unit}`;
  console.log(
    `  ${name.padEnd(66)} ${figure.padEnd(18)} ${target.padEnd(15)} ${target && (met ? "met" : "MISSED")}`.trimEnd(),
  );
}

for (const name of names.length > 0 ? names : known) {
  const { default: suite }: { default: Suite } = await import(`./suites/${name}.ts`);
  for (const scale of suite.scales ? values.scale.map(Number) : [1]) {
    console.log(`\n${name}${scale === 1 ? "" : `, at ${scale} times the usual size`}`);
    const box = new Sandbox();
    try {
      await suite.run({
        box,
        scale,
        agent: values.agent,
        backends: values.backend,
        data,
        report,
        skip: (reason) => console.log(`  NOT MEASURED: ${reason}`),
      });
    } finally {
      box.remove();
    }
  }
}
console.log(missed === 0 ? "\nEvery target that was measured was met." : `\nTargets missed: ${missed}`);
process.exitCode = missed === 0 ? 0 : 1;
