// npm run simulate -- [--seeds COUNT] [--from SEED] [--steps COUNT] [--trace]
import { parseArgs } from "node:util";
import { Sandbox } from "../support/sandbox.ts";
import { simulate } from "./simulate.ts";
import { World } from "./world.ts";

const { values } = parseArgs({
  options: {
    seeds: { type: "string", default: "500" },
    from: { type: "string", default: "1" },
    steps: { type: "string", default: "120" },
    trace: { type: "boolean" },
  },
});

const first = Number(values.from);
let exact = 0;
let rotations = 0;
for (let seed = first; seed < first + Number(values.seeds); seed++) {
  const box = new Sandbox();
  const world = new World(box.dir, seed);
  try {
    exact += await simulate(world, Number(values.steps));
    rotations += world.own.earlier.size + world.team.earlier.size;
    if (values.trace) console.log(world.trace.join("\n"));
  } catch (error) {
    if (values.trace) console.log(`${world.trace.join("\n")}\n`, error);
    console.log(
      `${error.code === "ERR_ASSERTION" ? "BROKEN" : "CRASHED"} at seed ${seed}: ${error.message.split("\n")[0]}`,
    );
    process.exitCode = 1;
    break;
  } finally {
    box.remove();
  }
}
if (!process.exitCode)
  console.log(
    `${values.seeds} runs kept every promise, through ${rotations} rotations; ${exact} entries were checked to the byte.`,
  );
