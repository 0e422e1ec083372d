import { COMPRESSION_TIERS, type CompressionTier, SAVINGS, type Saving } from "@cpr-memory/core/kit";
import { InvalidArgumentError } from "commander";

export const ENCODING_HELP =
  "o200k_base or cl100k_base, which stand in for Claude's tokenizer (default: tokens.encoding)";

export function tier(value: string): CompressionTier {
  const found = COMPRESSION_TIERS.find((name) => name === value.toUpperCase());
  if (!found) throw new InvalidArgumentError(`It must be one of ${COMPRESSION_TIERS.join(", ")}.`);
  return found;
}

export function percent(value: string): number {
  if (!/^\d+(?:\.\d+)?%?$/.test(value)) throw new InvalidArgumentError("It must be a percentage, such as 10 or 2.5.");
  return Number.parseFloat(value);
}

type Minimums = Partial<Record<Saving, number>>;

/** `10`, `restart=50`, or several of those with commas between. */
export function minimums(value: string, earlier: Minimums = {}): Minimums {
  const pairs = value.split(",").map((part) => {
    const [, name = "shorthand", number = ""] = /^(?:([^=]*)=)?(.*)$/s.exec(part.trim()) ?? [];
    if (!SAVINGS.some((kind) => kind === name))
      throw new InvalidArgumentError(`The kind must be one of ${SAVINGS.join(", ")}.`);
    if (percent(number) > 100) throw new InvalidArgumentError("A saving cannot be over 100 percent.");
    return [name, percent(number)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}
