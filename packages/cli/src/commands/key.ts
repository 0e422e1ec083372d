import { CprError } from "@cpr-memory/core/base/errors";
import { otherKeyProblem } from "@cpr-memory/core/features/sync/remote/check-key";
import { syncAll } from "@cpr-memory/core/features/sync/wiring";
import { remoteOn, routes, withStorage } from "@cpr-memory/core/features/sync/wiring-remotes";
import { reopened, setTeamOverride } from "@cpr-memory/core/features/sync/wiring-settings";
import { newKey, parseKey } from "@cpr-memory/core/model/commits/key";
import { updateUserConfig } from "@cpr-memory/core/workspace/config/user-config";
import { environment, home } from "@cpr-memory/core/workspace/context";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import type { Command } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { describeResults, requireSynced, warnOf } from "../dialogs/sync-output.ts";
import { requireYes } from "../terminal/ask.ts";
import { readStdin } from "../terminal/input.ts";
import { print, report, warn } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";

interface Options {
  team?: boolean;
  yes?: boolean;
  json?: boolean;
}

function saveKey(workspace: Workspace, { team }: Options, key: string | undefined): Promise<void> {
  if (team) return setTeamOverride(workspace, { key });
  return updateUserConfig(workspace.get(home), (config) => ({ ...config, key }));
}

function make(options: Options): void {
  report(options, { key: newKey() }, ({ key }) => key);
  warn("Keep this key safe: without it, nobody can read the remote. To use it, pipe it to `cpr key set`.");
}

async function set(options: Options): Promise<void> {
  const key = { text: (await readStdin()).trim(), source: "Standard input" };
  parseKey(key.text, key.source);
  const workspace = await anyWorkspace();
  const variable = options.team ? "CPR_TEAM_KEY" : "CPR_KEY";
  if (workspace.get(environment)[variable]) throw new CprError(`$${variable} is set, and would override it. Unset it.`);
  const own = routes(workspace).filter(({ team }) => Boolean(team) === Boolean(options.team));
  if (options.team && own.length === 0) throw new CprError("This project has no team remote.");
  const active = own.filter(({ paused, source }) => !paused && source !== "default");
  for (const route of active) {
    await withStorage(workspace, route, async (storage) => {
      const remote = remoteOn(workspace, storage, { ...route, key });
      const { keyId } = await remote.list();
      if (keyId && keyId !== remote.key?.id) throw otherKeyProblem(remote);
    });
  }
  await saveKey(workspace, options, key.text);
  const after = await reopened(workspace);
  const spaces = await withProgress("Encrypting", (onProgress) =>
    syncAll(after, { spaces: active.map(({ space }) => space), encrypt: true, onProgress }),
  );
  const unused = "The key is saved. It applies from `cpr remote set` on: the store on this machine is never encrypted.";
  const isDefault = own.every(({ source }) => source === "default");
  report(options, { spaces }, () => (isDefault ? unused : `The key is saved.\n${describeResults(spaces)}`.trim()));
  warnOf(spaces);
  requireSynced(spaces, "Run `cpr sync --encrypt` when this is mended.");
}

async function unset(options: Options): Promise<void> {
  const workspace = await anyWorkspace();
  await requireYes("Forget the key on this machine? Without a copy, its remote can never be read again.", options);
  await saveKey(workspace, options, undefined);
  print("The key is removed from your config.");
}

export default function define(command: Command): void {
  const examples = ["cpr key > key.txt", "cpr key set < key.txt", "cpr key set --team < team-key.txt"];
  withExamples(command, ...examples);
  withExamples(command.command("new", { isDefault: true }), "cpr key new > key.txt")
    .description("Print a new key, and change nothing")
    .option("--json", "print JSON")
    .action(make);
  withExamples(command.command("set"), ...examples.slice(1))
    .description("Save the key from standard input in your config, and encrypt what the remote holds")
    .option("--team", "for this project's team remote")
    .option("--json", "print JSON")
    .action(set);
  withExamples(command.command("unset"), "cpr key unset --yes")
    .description("Remove the key from your config")
    .option("--team", "for this project's team remote")
    .option("-y, --yes", "do not ask")
    .action(unset);
}
