import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, onTestFinished, test } from "vitest";
import { commandLine } from "../src/ports/agent/kit/command-line.ts";
import { launcherIn } from "../src/ports/agent/kit/entry-line.ts";
import { addHooks, removeHooks } from "../src/ports/agent/kit/hook-entries.ts";
import { SettingsFile } from "../src/ports/agent/kit/settings-file.ts";

const HOOKS = {
  agent: "acme",
  events: [
    { name: "SessionStart", fields: {} },
    { name: "PreToolUse", matcher: "Bash", fields: { timeout: 30 } },
    { name: "Stop", fields: {} },
  ],
};

const gap = fc.constantFrom("", "", " ", "\n", "\r\n\t", "\n    ", " /* a, b */ ", " // c\n", ' // "d"\n');

/** An object or a list with these members, laid out in any way. */
const container = (brackets: string, members: fc.Arbitrary<string>[]) =>
  fc
    .tuple(fc.tuple(...members.map((member) => fc.option(fc.tuple(gap, member, gap), { freq: 3 }))), gap, fc.boolean())
    .map(([chosen, last, comma]) => {
      const body = chosen.flatMap((parts) => parts?.join("") ?? []).join(",");
      return `${brackets[0]}${body}${body && comma ? "," : ""}${last}${brackets[1]}`;
    });
const key = (name: string, value: fc.Arbitrary<string>) => value.map((text) => `"${name}": ${text}`);

const settings = container("{}", [
  key("hooks", container("{}", [key("Stop", container("[]", [fc.constant('{"hooks":[{"command":"say"}]}')]))])),
  key("permissions", container("{}", [key("allow", container("[]", [fc.constant('"Read"'), fc.constant('"b"')]))])),
  fc.constant('"url": "https://example.com"'),
]);

test("however settings are laid out, taking the additions back gives the same bytes", () => {
  const folder = mkdtempSync(join(tmpdir(), "cpr-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "settings.json");
  const edit = (change) => {
    const file = new SettingsFile(path, folder);
    change(file);
    for (const { path, after } of file.changes({})) after === undefined ? rmSync(path) : writeFileSync(path, after);
    return readFileSync(path, "utf8");
  };
  const add = (file) => {
    addHooks(file, HOOKS, ["/bin/node", "/lib/cpr.cjs"]);
    file.include(["permissions", "allow"], ["a", "b"]);
  };
  const property = fc.property(settings, (text) => {
    writeFileSync(path, text);
    const added = edit(add);
    expect(parse(added).permissions.allow).toEqual(expect.arrayContaining(["a", "b"]));
    expect(parse(added).hooks.Stop.at(-1).hooks[0].command).toBe("/bin/node /lib/cpr.cjs hook acme || true");
    expect(edit(add)).toBe(added);
    const removed = edit((file) => {
      file.exclude(["permissions", "allow"], []);
      removeHooks(file, HOOKS);
    });
    expect(removed).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a launcher is read back from its command line, whatever its folder is called", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), fc.string(), (a, b) => {
    const launcher = [`/${a}/node`, `/${b}/cpr.cjs`] as const;
    expect(launcherIn(commandLine(launcher, "statusline"), "statusline")).toEqual(launcher);
  });
  fc.assert(property, { seed: 1 });
  expect(launcherIn("cpr statusline", "statusline")).toBeUndefined();
  expect(launcherIn("tee log | node /lib/cpr.cjs statusline", "statusline")).toBeUndefined();
});
