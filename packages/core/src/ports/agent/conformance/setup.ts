import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { applyChanges } from "../../../base/files/changes.ts";
import { isInside } from "../../../base/files/paths.ts";
import { findProject } from "../../../base/places/project.ts";
import { AGENT_COMMANDS, type SetupPlan, type SetupTarget } from "../setup.ts";

import { type Checks, needed, type Subject, type TestPlace } from "./subject.ts";

/** Every file of the project and the home folder, with its bytes. */
function filesIn({ root, home }: TestPlace): Record<string, string> {
  const paths = [root, home].flatMap((top) =>
    readdirSync(top, { recursive: true, encoding: "utf8" }).map((name) => join(top, name)),
  );
  return Object.fromEntries(
    paths.flatMap((path) => (statSync(path).isFile() ? [[path, readFileSync(path, "latin1")]] : [])),
  );
}

async function installTwiceAndRemove(
  subject: Subject,
  scope: SetupTarget["scope"],
  own: Record<string, string>,
): Promise<void> {
  const { agent, env, root } = subject;
  for (const [path, text] of Object.entries(own)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const setup = await needed(agent.setup?.(env), "setup");
  const project = findProject(root);
  const target: SetupTarget = { scope, project, receiptsDir: join(dirname(root), "receipts") };
  const script = join(dirname(root), "cpr.cjs");
  writeFileSync(script, "");
  const install = (): SetupPlan =>
    setup.install(target, { launcher: [process.execPath, script], allowed: AGENT_COMMANDS, statusLine: true });
  const apply = ({ changes }: SetupPlan): void => {
    for (const { path } of changes) assert.ok(isInside(dirname(root), path), `${path} lies outside the test's folders`);
    applyChanges(changes);
  };

  const before = filesIn(subject);
  assert.deepEqual(setup.inspect(project, target.receiptsDir).hooks, []);
  assert.deepEqual(setup.uninstall(target).changes, [], "there is nothing to uninstall yet");
  const plan = install();
  assert.deepEqual(filesIn(subject), before, "a plan must write nothing");
  apply(plan);
  const { hooks, problems } = setup.inspect(project, target.receiptsDir);
  assert.deepEqual(hooks, [scope]);
  assert.deepEqual(problems, []);
  assert.deepEqual(install().changes, [], "a second install must change nothing");
  apply(setup.uninstall(target));
  assert.deepEqual(filesIn(subject), before);
}

export const SETUP: Checks = Object.fromEntries(
  (["project", "user"] as const).flatMap((scope): [string, Checks[string]][] => [
    [
      `installing twice for the ${scope}, then uninstalling, leaves no file`,
      (subject) => installTwiceAndRemove(subject, scope, {}),
    ],
    [
      `installing twice for the ${scope}, then uninstalling, gives the user's files back byte for byte`,
      (subject) =>
        installTwiceAndRemove(subject, scope, needed(subject.samples.settings?.(subject), "The sample `settings`")),
    ],
  ]),
);
