import { digits, percentSaved, type Tokenizer } from "@cpr-memory/core/kit";

export interface Source {
  /** As given on the command line. `-` is standard input. */
  path: string;
  text: string;
}

export interface Saving {
  encoding: string;
  tokens: number;
  compressed: number;
  /** In percent. Negative if the text grew. */
  saving: number;
}

export function savingOf(original: string, shorthand: string, tokenizer: Tokenizer): Saving {
  const [tokens, compressed] = [tokenizer.count(original), tokenizer.count(shorthand)];
  return { encoding: tokenizer.name, tokens, compressed, saving: percentSaved(tokens, compressed) ?? 0 };
}

export function describeSaving({ encoding, tokens, compressed, saving }: Saving): string {
  const change = saving < 0 ? `${-saving}% more` : `${saving}% saved`;
  return `${digits(tokens)} → ${digits(compressed)} tokens, ${change} (${encoding})`;
}
