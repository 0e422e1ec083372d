// Acme runs each `hooks/*.json` in the project's `.acme/` and in the user's, once `acme allow NAME` has listed it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @param {string} path */
const textOf = (path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

/** @param {string} folder */
const hookIn = (folder) => join(folder, "hooks", "cpr.json");

/**
 * @param {string} userFolder
 * @returns {import("cpr-memory/plugin").AgentSetup}
 */
export function setupFor(userFolder) {
  /**
   * @param {import("cpr-memory/plugin").SetupTarget} target
   * @param {string | undefined} after
   */
  function plan({ scope, project }, after) {
    const folder = scope === "project" && project ? join(project.root, ".acme") : userFolder;
    const path = hookIn(folder);
    const change = { path, before: textOf(path), after, about: "Acme's hooks", within: dirname(folder) };
    return { changes: change.before === after ? [] : [change], remarks: [] };
  }

  return {
    install: (target, { launcher }) => plan(target, `${JSON.stringify({ run: [...launcher, "hook", "acme"] })}\n`),
    uninstall: (target) => plan(target, undefined),
    inspect({ root }) {
      /** @type {import("cpr-memory/plugin").Inspection} */
      const found = { hooks: [], problems: [] };
      if (existsSync(hookIn(join(root, ".acme")))) found.hooks.push("project");
      if (existsSync(hookIn(userFolder))) found.hooks.push("user");
      if (found.hooks.length === 0)
        found.problems.push({ level: "error", message: "Acme has no hooks. Run `cpr init`." });
      return found;
    },
    consents() {
      const given = /^cpr$/m.test(textOf(join(userFolder, "allowed")) ?? "");
      return [{ step: "Run `acme allow cpr`, or Acme skips cpr's hooks.", given }];
    },
  };
}
