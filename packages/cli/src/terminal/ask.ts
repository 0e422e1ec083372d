import { CprError } from "@cpr-memory/core/kit";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** The answer to an offer. `--yes` accepts it, and without a terminal it is declined. */
export async function ask(question: string, options: { yes?: boolean }): Promise<boolean> {
  if (options.yes) return true;
  if (!canAsk()) return false;
  const { confirm } = await import("@clack/prompts");
  return (await confirm({ message: question, initialValue: false, output: process.stderr })) === true;
}

/** Throws unless the answer is yes. */
export async function requireYes(question: string, options: { yes?: boolean }): Promise<void> {
  if (await ask(question, options)) return;
  throw new CprError(canAsk() ? "Nothing was changed." : `${question} Nothing was changed: add --yes to agree.`);
}
