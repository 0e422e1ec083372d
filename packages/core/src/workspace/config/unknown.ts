import { CprError } from "../../base/errors.ts";
import type { Home } from "../../base/places/home.ts";
import { shorten } from "../../base/wording.ts";
import type { UnknownSetting } from "../../model/settings.ts";

export function refuseUnknown(unknown: UnknownSetting[]): void {
  const source = unknown[0]?.source;
  if (!source) return;
  const keys = unknown.filter((each) => each.source === source).slice(0, 5);
  const faults = keys.map(({ path }) => `${path.join(".")} is not a setting`).join("; ");
  throw new CprError(`${source}: ${faults}. \`cpr config --defaults\` lists them`);
}

/** Whether one may be the user's own `key` or `remote`, misspelt. A sync would then go out in the clear, or astray. */
export function endangersSync(unknown: UnknownSetting[], home: Home): boolean {
  return unknown.some(
    ({ source, path }) => source === home.configFile && (path.length === 1 || path[0] === "projects"),
  );
}

/** One line for a model. Anyone who commits can add a key, so only a short word is repeated. */
export function unknownNotice(unknown: UnknownSetting[], home: Home): string | undefined {
  const [first] = unknown;
  if (!first) return undefined;
  const name = first.path.every((word) => /^[a-z\d]{1,20}$/i.test(word)) ? ` "${first.path.join(".")}"` : "";
  const more = unknown.length > 1 ? `, and ${unknown.length - 1} more` : "";
  const sync = endangersSync(unknown, home) ? " and do not sync" : "";
  const found = `${shorten(first.source, 120)} has an unknown setting${name}${more}`;
  return `${found}. Hooks ignore it${sync}, and commands refuse to run until it is mended. Run \`cpr doctor\`.`;
}
