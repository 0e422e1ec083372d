import { isDeepStrictEqual } from "node:util";
import { isMap, isScalar, parseDocument } from "yaml";
import { CprError } from "../../base/errors.ts";
import { MANIFEST } from "../../base/places/config-file.ts";
import { lineEnding } from "../../model/documents/lines.ts";
import { parseProjectConfig } from "./resolve.ts";

/** The text cut round a setting's key and value. `nested` settings are under the key `cpr`. */
function cutAt(
  text: string,
  name: string,
  nested: boolean,
): { before: string; key: string; after: string; inBraces: boolean } | undefined {
  // The loader of settings takes a lone CR for a line break, and this parser does not.
  const document = parseDocument(text.replace(/\r(?!\n)/g, "\n"));
  const contents = (nested ? document.get("cpr") : document.contents) as typeof document.contents;
  if (!isMap(contents)) return undefined;
  const pair = contents.items.find(({ key }) => isScalar(key) && key.value === name);
  if (!pair?.value) return undefined;
  const end = text.slice(0, pair.value.range[1]).trimEnd().length;
  const [start] = pair.key.range;
  const key = pair.value.range[0] < end ? text.slice(start, pair.value.range[0]) : `${text.slice(start, end)} `;
  return { before: text.slice(0, start), key, after: text.slice(end), inBraces: Boolean(contents.flow) };
}

function without(text: string, nested: boolean): string {
  const cut = cutAt(text, "remote", nested);
  if (!cut) return text;
  const { before, after, inBraces } = cut;
  if (!inBraces) return before.replace(/ *$/, "") + after.replace(/^.*(?:\r\n|\n|\r)?/, "");
  return /,\s*$/.test(before) ? before.replace(/,\s*$/, "") + after : before + after.replace(/^\s*,\s*/, "");
}

/** A new setting goes after `project`, in that one's style. */
function withValue(text: string, value: string, nested: boolean): string {
  const old = cutAt(text, "remote", nested);
  if (old) return old.before + old.key + value + old.after;
  const project = cutAt(text, "project", nested);
  if (!project) return text;
  const { before, after, inBraces } = project;
  const head = text.slice(0, text.length - after.length);
  if (inBraces) return `${head},${before.slice(before.trimEnd().length)}"remote": ${value}${after}`;
  return head + after.replace(/^.*/, (rest) => `${rest}${lineEnding(text)}${/ *$/.exec(before)?.[0]}remote: ${value}`);
}

/** The text of `.cprrc` with the team's remote set or removed, and every other byte as it was. */
export function withTeamRemote(text: string, name: string, remote: string | undefined): string {
  const { remote: current, ...others } = parseProjectConfig(text, name);
  if ((current ?? undefined) === remote) return text;
  const wanted = remote === undefined ? others : { ...others, remote };
  const nested = name === MANIFEST;
  const edited = remote === undefined ? without(text, nested) : withValue(text, JSON.stringify(remote), nested);
  try {
    if (isDeepStrictEqual(parseProjectConfig(edited, name), wanted)) return edited;
  } catch {
    // As when another setting is an alias of this one.
  }
  throw new CprError(
    `${name} could not be edited without changing its layout. Edit "remote" by hand, then run \`cpr trust\`.`,
  );
}
