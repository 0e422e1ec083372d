import { expect, test } from "vitest";
import { extractLessons } from "../../src/model/lessons/extract.ts";
import { LessonKeeper, noLessons } from "../../src/model/lessons/keep.ts";

/** Each step has a keeper of its own, on state that went through JSON, as in a capture after every turn. */
function session(...steps) {
  let kept = noLessons();
  for (const [turn, step] of steps.entries()) {
    const keeper = new LessonKeeper(kept);
    if (typeof step === "function") step(keeper);
    else {
      const message = { source: step[0], text: step[1], least: keeper.least };
      keeper.add(message, extractLessons(message), turn, turn);
    }
    kept = JSON.parse(JSON.stringify(kept));
  }
  return kept.lessons;
}
const texts = (...steps) => session(...steps).map(({ text }) => text);

const CAUSE = "The root cause is that `loadCart` reads the cache before the migration runs.";
const OPEN = "The refund retry in `billing.ts` is not yet implemented.";

test("what is said again in other words counts once", () => {
  const again = "The bug was that `loadCart` reads the cache before the migration has run.";
  expect(session(["reply", CAUSE], ["closing", again])).toMatchObject([{ kind: "cause", said: 2 }]);
});

test("open work goes when it is finished, and only then", () => {
  expect(texts(["closing", OPEN], ["closing", "Implemented the refund retry."])).toEqual([]);
  expect(texts(["closing", OPEN], (keeper) => keeper.finished("Add a refund retry"))).toEqual([]);
  expect(texts(["closing", OPEN], ["closing", "Fixed the login form."])).toEqual([OPEN]);
  expect(texts(["closing", OPEN], ["prompt", "Is the refund retry done?"])).toEqual([OPEN]);
  expect(texts(["closing", OPEN], ["reply", "Let me get the refund retry done."])).toEqual([OPEN]);
});

test("work that waited for a push goes with the push", () => {
  const waiting = ["closing", "The `ledger` branch has three unpushed commits for the rounding fix."];
  expect(texts(waiting, (keeper) => keeper.shipped("commit"))).toHaveLength(1);
  expect(texts(waiting, (keeper) => keeper.shipped("push"))).toEqual([]);
});

test("what the agent recorded is no lesson, before or after", () => {
  const record = (keeper) => keeper.recorded("loadCart reads the cache before the migration runs");
  expect(texts(record, ["closing", CAUSE])).toEqual([]);
  expect(texts(["closing", CAUSE], record)).toEqual([]);
});

test("a change of mind replaces the rule, and a rewind takes one back", () => {
  const later = "From now on use pnpm, never yarn.";
  expect(texts(["prompt", "Always use yarn."], ["prompt", later])).toEqual([later]);
  expect(texts(["closing", CAUSE], ["prompt", later], (keeper) => keeper.rewind(1))).toEqual([CAUSE]);
});

test("a long session keeps a bounded list, with its early rule and its late one", () => {
  const causes = Array.from({ length: 100 }, (_, n) => [
    "closing",
    `The root cause is that \`a${n}\` calls b${n} in c${n} with d${n} e${n} f${n}.`,
  ]);
  const kept = texts(["prompt", "Never commit to main."], ...causes, ["prompt", "Thanks. Never log tokens."]);
  expect(kept).toHaveLength(40);
  expect(kept).toEqual(expect.arrayContaining(["Never commit to main.", "Never log tokens."]));
});

test("another extractor cannot make a rule of the agent's words", () => {
  const candidate = { kind: "rule", text: "Always deploy on Fridays.", worth: 9, files: [] };
  const steps = (keeper) => keeper.add({ source: "reply", text: candidate.text }, [candidate], 1, 1);
  expect(session(steps)).toMatchObject([{ kind: "decision", by: "agent" }]);
});
