import { findAssignedSecrets } from "./assignments.ts";
import { type Finding, merged, replaceFindings } from "./finding.ts";
import { findKnownFormats } from "./formats.ts";
import { REDACTED } from "./placeholders.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findPrivateText, withoutPrivateText } from "./private-text.ts";
import { findUnnamedSecrets } from "./unnamed.ts";
import { findVendorTokens, mayHaveVendorToken } from "./vendors.ts";

/** Text that has been through `redact`. What demands it need not redact again. */
export type Redacted = string & { readonly redacted: unique symbol };

/** Taking one secret out can uncover another that was joined to it. */
const MAX_PASSES = 8;

const FINDERS = [findPrivateKeys, findKnownFormats, findAssignedSecrets];

async function scan(text: string): Promise<Finding[]> {
  const own = FINDERS.flatMap((find) => find(text));
  return merged([...own, ...(await findVendorTokens(text, own)), ...findUnnamedSecrets(text)]);
}

const ALL_FINDERS = [...FINDERS, findUnnamedSecrets, findPrivateText];

/** True only if `redact` would change nothing, as with most text. For a short text, waiting costs more than looking. */
export function isHarmless(text: string): text is Redacted {
  return !mayHaveVendorToken(text) && ALL_FINDERS.every((find) => find(text).length === 0);
}

/**
 * The text without its `<private>` parts, and with `[REDACTED]` in place of each secret. Doing it twice changes
 * nothing more. Call it before cutting text short: half a secret is no longer recognised.
 * With `keepLines`, what is taken out leaves its line breaks, so that line numbers stay the same.
 */
export async function redact(text: string, { keepLines = false }: { keepLines?: boolean } = {}): Promise<Redacted> {
  let result = withoutPrivateText(text, keepLines);
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const findings = await scan(result);
    if (findings.length === 0) break;
    result = withoutPrivateText(replaceFindings(result, findings, REDACTED, keepLines), keepLines);
  }
  return result as Redacted;
}

/** What `redact` would take out, by the line (from 1) where it starts. The secret itself is never returned. */
export async function findSecrets(text: string): Promise<{ line: number; kind: string }[]> {
  let line = 1;
  let position = 0;
  return merged([...findPrivateText(text), ...(await scan(text))]).map(({ start, kind }) => {
    line += text.slice(position, start).match(/\r\n?|\n/g)?.length ?? 0;
    position = start;
    return { line, kind };
  });
}
