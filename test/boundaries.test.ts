import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { expect, test } from "vitest";
import { REPO } from "./support/sandbox.ts";

const PACKAGES = join(REPO, "packages");

/** Why `workspace` may not import `specifier` from `file`, if it may not. */
function violation(workspace: string, file: string, specifier: string) {
  if (isBuiltin(specifier)) return undefined;
  if (specifier.startsWith(".")) {
    const target = resolve(dirname(file), specifier);
    const allowed = target.startsWith(join(PACKAGES, workspace) + sep) || target === join(REPO, "package.json");
    return allowed ? undefined : "reaches into another folder";
  }
  const name = specifier.match(/^(@[^/]+\/)?[^/]+/)[0];
  if (name.startsWith("@cpr-memory/") && workspace !== "cli" && (workspace === "core" || name !== "@cpr-memory/core")) {
    return "goes against the arrows";
  }
  if (name === "@cpr-memory/core" && workspace !== "cli" && !/core(\/kit)?$/.test(specifier))
    return "is for the command";
  if (workspace === "core" && /^(@aws-sdk\/|ioredis|libsql)/.test(name)) return "is a storage SDK";
  const { dependencies } = JSON.parse(readFileSync(join(PACKAGES, workspace, "package.json"), "utf8"));
  return name in dependencies ? undefined : "is not a declared dependency";
}

test.each(readdirSync(PACKAGES))("%s imports only along the architecture's arrows", (workspace) => {
  const source = join(PACKAGES, workspace, "src");
  const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts"));
  expect(files).not.toEqual([]);
  const found = files.flatMap((name) => {
    const imports = readFileSync(join(source, name), "utf8").matchAll(
      /(?:^(?:(?:import|export)\b[^"\n]*|\}) from |^import |\bimport\()"([^"]+)"/gm,
    );
    return [...imports].flatMap(([, specifier]) => {
      const reason = violation(workspace, join(source, name), specifier);
      return reason ? `${name}: ${specifier} ${reason}` : [];
    });
  });
  expect(found).toEqual([]);
});

test.each([
  ["core", "@cpr-memory/storage-fs"],
  ["core", "ioredis"],
  ["core", "../../cli/src/main.ts"],
  ["storage-fs", "@cpr-memory/storage-s3"],
  ["agent-claude-code", "@cpr-memory/core/workspace/open"],
])("the check refuses %s importing %s", (workspace, specifier) => {
  expect(violation(workspace, join(PACKAGES, workspace, "src/index.ts"), specifier)).toBeDefined();
});
