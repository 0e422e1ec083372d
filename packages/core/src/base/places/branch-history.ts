import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../files/read.ts";
import { checkoutAround, currentBranch } from "./checkout.ts";

const SWITCH = /> (\d+) [+-]\d{4}\tcheckout: moving from (\S+) to /g;

/** The branch that `folder` was on at a time in milliseconds, by git's reflog: for clients that do not record it. */
export function branchHistory(folder: string): (time: number) => string | undefined {
  const checkout = checkoutAround(folder);
  const reflog = checkout && ifPresent(() => readFileSync(join(checkout.gitDir, "logs", "HEAD"), "utf8"));
  const switches = [...(reflog ?? "").matchAll(SWITCH)];
  const current = currentBranch(checkout);
  return (time) => {
    const left = switches.find(([, seconds]) => Number(seconds) * 1000 > time)?.[2];
    // A detached head is named by its commit.
    return left === undefined ? current : /^[\da-f]{40,}$/.test(left) ? undefined : left;
  };
}
