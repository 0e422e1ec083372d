import { digits } from "../../base/wording.ts";

/** How many files the index has, of those that it is to have. */
export interface Progress {
  indexed: number;
  total: number;
}

export function partialNote({ indexed, total }: Progress): string {
  return `Only ${digits(indexed)} of ${digits(total)} files were searched, the newest first. The rest are being indexed in the background.`;
}
