import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { StorageCalls } from "../src/ports/storage/calls.ts";
import { ATTENDED, type Patience, UNATTENDED } from "../src/ports/storage/patience.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = () => new Promise<never>(() => {});

function start(patience: Patience) {
  const began = Date.now();
  const seconds = () => (Date.now() - began) / 1000;
  const stalls: number[] = [];
  const remote = { name: "r", explain: String, whenSilent: "Check it.", onStall: () => stalls.push(seconds()) };
  const calls = new StorageCalls(remote, patience);
  async function failure(work: () => Promise<unknown>) {
    const failed = calls.run(work).catch((error) => [seconds(), error.message]);
    await vi.runAllTimersAsync();
    return failed;
  }
  return { calls, stalls, failure };
}

test.each([
  ["a person", ATTENDED, 7, 30],
  ["a hook", UNATTENDED, 6, 15],
])("%s waits longer for a remote that has answered than for one that has not", async (_who, patience, first, later) => {
  expect(await start(patience).failure(never)).toEqual([first, `Remote r: no answer for ${first} s. Check it.`]);
  const { calls, failure } = start(patience);
  await calls.run(async () => {});
  expect(await failure(never)).toEqual([later, `Remote r: no answer for ${later} s. Check it.`]);
});

test("an adapter hears of a stall in time to try again", async () => {
  const { calls, stalls, failure } = start(ATTENDED);
  calls.moved();
  await failure(never);
  expect(stalls).toEqual([3, 9, 21]);
});

test("the time that a sign-in takes is not the remote's", async () => {
  const { calls, failure } = start(ATTENDED);
  const signIn = new Promise((done) => setTimeout(done, 20_200));
  expect(await failure(() => calls.aside(signIn).then(never))).toEqual([27, expect.stringContaining("for 7 s")]);
});
