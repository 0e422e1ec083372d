import { memo } from "../../base/memo.ts";
import { printable } from "../../base/wording.ts";
import { isHarmless, type Redacted, redact } from "../../model/secrets/redact.ts";
import type { Clean } from "./digest/work.ts";
import type { Forgotten } from "./forgotten.ts";

/** Paths, commands and error lines come again and again. */
const LONGEST_REPEATED = 300;

/** Text as it can be stored and read back: no control characters, which could also hide a secret, and no half pairs. */
function wellFormed(text: string): string {
  if (!/[^\t\n -~\u00a0-\u2029\u202f-\u2065\u206a-\ud7ff\ue000-\uffff]/.test(text)) return text;
  return printable(text.replace(/\r\n?/g, "\n")).replace(/\p{Cs}/gu, "\uFFFD");
}

/** Makes recorded text fit to store: without secrets, and without what was purged. */
export function cleaner(forgotten: Forgotten): Clean {
  const finish = (text: Redacted): string => forgotten.without(text).trim();
  const clean: Clean = (recorded) => {
    const text = wellFormed(recorded);
    return isHarmless(text) ? finish(text) : redact(text).then(finish);
  };
  const known = memo<ReturnType<Clean>>(2000);
  return (recorded) => (recorded.length > LONGEST_REPEATED ? clean(recorded) : known(recorded, clean));
}
