import { sync } from "@cpr-memory/core/app/sync";
import { remoteKeys, reopen, requireSynced } from "@cpr-memory/core/features/sync";
import { newKey, parseKey } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { describeResults, warnOf } from "../dialogs/sync-output.ts";
import { requireYes } from "../terminal/ask.ts";
import { readStdin } from "../terminal/input.ts";
import { output, print, warn } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";

interface Options {
  team?: boolean;
  yes?: boolean;
  json?: boolean;
}

function make(options: Options): void {
  output(options, { key: newKey() }, ({ key }) => key);
  warn("Keep this key safe: without it, nobody can read the remote. To use it, pipe it to `cpr key set`.");
}

async function set(options: Options): Promise<void> {
  const key = { text: (await readStdin()).trim(), source: "Standard input" };
  parseKey(key.text, key.source);
  const workspace = await anyWorkspace();
  const { spaces: active, isDefault } = await workspace.get(remoteKeys).set(key, Boolean(options.team));
  const after = await workspace.get(reopen)();
  const spaces = await withProgress("Encrypting", (onProgress) =>
    after.get(sync).all({ spaces: active, encrypt: true, onProgress }),
  );
  const unused = "The key is saved. It applies from `cpr remote set` on: the store on this machine is never encrypted.";
  output(options, { spaces }, () => (isDefault ? unused : `The key is saved.\n${describeResults(spaces)}`.trim()));
  warnOf(spaces);
  requireSynced(spaces, "Run `cpr sync --encrypt` when this is mended.");
}

async function unset(options: Options): Promise<void> {
  const workspace = await anyWorkspace();
  await requireYes("Forget the key on this machine? Without a copy, its remote can never be read again.", options);
  await workspace.get(remoteKeys).save(undefined, Boolean(options.team));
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
