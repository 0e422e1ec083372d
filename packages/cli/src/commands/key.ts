import { sync } from "@cpr-memory/core/app/sync";
import { remoteKeys, reopen, requireSynced, rotator } from "@cpr-memory/core/features/sync";
import { newKey } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { givenKey } from "../dialogs/given-key.ts";
import { describeResults, warnOf } from "../dialogs/sync-output.ts";
import { requireYes } from "../terminal/ask.ts";
import { readStdin } from "../terminal/input.ts";
import { output, print, printJson, warn } from "../terminal/output.ts";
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
  const key = givenKey(await readStdin());
  const workspace = await anyWorkspace();
  const { spaces: active, isDefault } = await workspace.get(remoteKeys).set(key, Boolean(options.team));
  const after = await workspace.get(reopen)();
  const spaces = await withProgress("Encrypting", (onProgress) =>
    after.get(sync).all({ spaces: active, encrypt: true, onProgress }),
  );
  const unused = options.team
    ? "The key is saved. This project has no team yet: the key applies from `cpr remote set URL --team` on."
    : "The key is saved. It applies from `cpr remote set` on: the store on this machine is never encrypted.";
  output(options, { spaces }, () => (isDefault ? unused : `The key is saved.\n${describeResults(spaces)}`.trim()));
  warnOf(spaces);
  requireSynced(spaces, "Run `cpr sync --encrypt` when this is mended.");
}

async function rotate(options: Options): Promise<void> {
  const input = await readStdin();
  const given = input.trim() ? givenKey(input).text : undefined;
  const isTeam = Boolean(options.team);
  const workspace = await anyWorkspace();
  const active = await withProgress("Encrypting", (onProgress) =>
    workspace.get(rotator).rotate(given, isTeam, onProgress),
  );
  const key = workspace.get(remoteKeys).current(isTeam);
  const spaces = await withProgress("Syncing", (onProgress) => workspace.get(sync).all({ spaces: active, onProgress }));
  // Standard output is the key alone, so that it can be piped to a password manager.
  if (options.json) printJson({ key, spaces });
  else if (!given) print(key);
  const next = isTeam
    ? "Give it to everyone who stays, for `cpr key set --team`"
    : "Pipe it to `cpr key set` on your other machines";
  warn(`The key is replaced, and the new one is saved. ${next}.`);
  warnOf(spaces);
  requireSynced(spaces, "Run `cpr sync` when this is mended.");
}

async function show(options: Options): Promise<void> {
  const workspace = await anyWorkspace();
  output(options, { key: workspace.get(remoteKeys).current(Boolean(options.team)) }, ({ key }) => key);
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
  withExamples(command.command("rotate"), "cpr key rotate --team > new-key.txt", "cpr key rotate < new-key.txt")
    .description("Replace the key with the one on standard input, or print a new one, and shut the old one out")
    .option("--team", "for this project's team remote")
    .option("--json", "print JSON")
    .action(rotate);
  withExamples(command.command("show"), "cpr key show --team")
    .description("Print the key in use")
    .option("--team", "for this project's team remote")
    .option("--json", "print JSON")
    .action(show);
  withExamples(command.command("unset"), "cpr key unset --yes")
    .description("Remove the key from your config")
    .option("--team", "for this project's team remote")
    .option("-y, --yes", "do not ask")
    .action(unset);
}
