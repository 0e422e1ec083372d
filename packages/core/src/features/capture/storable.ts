import { printable } from "../../base/wording.ts";

/** Text as it can be stored and read back: no control characters, which could also hide a secret, and no half pairs. */
export function storable(text: string): string {
  if (!/[^\t\n -~\u00a0-\u2029\u202f-\u2065\u206a-\ud7ff\ue000-\uffff]/.test(text)) return text;
  return printable(text.replace(/\r\n?/g, "\n")).replace(/\p{Cs}/gu, "\uFFFD");
}
