import { isDeepStrictEqual } from "node:util";
import { CprError } from "../../base/errors.ts";
import { lineEnding } from "../../model/documents/lines.ts";
import { parseProjectConfig } from "./resolve.ts";

const VALUE = String.raw`(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|[^\s,{}#][^\s,{}]*(?: [^\s,{}#][^\s,{}]*)*)`;
const KEY = `(?:"remote"|'remote'|\\bremote)[ \\t]*:`;

/** Edits that suit JSON or YAML as people write them. The caller keeps the first that has the right meaning. */
function* candidates(text: string, remote: string | undefined): Generator<string> {
  const ending = lineEnding(text);
  const each = function* (pattern: string, replacement: (...groups: string[]) => string): Generator<string> {
    for (const match of text.matchAll(new RegExp(pattern, "gm"))) {
      yield text.slice(0, match.index) + replacement(...match) + text.slice(match.index + match[0].length);
    }
  };
  if (remote === undefined) {
    yield* each(String.raw`,\s*${KEY}\s*${VALUE}`, () => "");
    yield* each(String.raw`${KEY}\s*${VALUE}\s*,\s*`, () => "");
    yield* each(String.raw`(?<=^\uFEFF?)${KEY}.*(?:\r\n|\n|\r)?`, () => "");
    yield* each(String.raw`${KEY}\s*${VALUE}`, () => "");
    return;
  }
  const value = JSON.stringify(remote);
  yield* each(String.raw`(${KEY}\s*)${VALUE}`, (_all, key) => key + value);
  yield* each(KEY, (key) => `${key} ${value}`);
  const project = String.raw`(?:"project"|'project'|\bproject)[ \t]*:\s*${VALUE}`;
  if (/^\s*\{/.test(text))
    yield* each(String.raw`(?<=[{,])(\s*)${project}`, (all, space) => `${all},${space}"remote": ${value}`);
  yield* each(
    String.raw`(?<=^\uFEFF?)([ \t]*)${project}.*`,
    (all, indent) => `${all}${ending}${indent}remote: ${value}`,
  );
}

/** The text of `.cprrc` with the team's remote set or removed, and every other byte as it was. */
export function withTeamRemote(text: string, name: string, remote: string | undefined): string {
  const { remote: current, ...others } = parseProjectConfig(text, name);
  if ((current ?? undefined) === remote) return text;
  const wanted = remote === undefined ? others : { ...others, remote };
  for (const candidate of candidates(text, remote)) {
    try {
      if (isDeepStrictEqual(parseProjectConfig(candidate, name), wanted)) return candidate;
    } catch {
      // This edit does not suit the file's syntax.
    }
  }
  throw new CprError(
    `${name} could not be edited without changing its layout. Edit "remote" by hand, then run \`cpr trust\`.`,
  );
}
