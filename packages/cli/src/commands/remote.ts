import { sync } from "@cpr-memory/core/app/sync";
import {
  candidateRemote,
  failuresOf,
  type Route,
  remoteKeys,
  remoteSettings,
  remotes,
  reopen,
  requireSynced,
} from "@cpr-memory/core/features/sync";
import {
  CprError,
  counted,
  isSamePlace,
  ORIGIN_SCHEME,
  parseAddress,
  publicAddress,
  UsageError,
} from "@cpr-memory/core/kit";
import { approval, environment, settings, type Workspace } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { givenKey } from "../dialogs/given-key.ts";
import { describeResults, listed, warnOf } from "../dialogs/sync-output.ts";
import { requireYes } from "../terminal/ask.ts";
import { columns } from "../terminal/columns.ts";
import { readStdin } from "../terminal/input.ts";
import { output, warn } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";

interface Options {
  team?: boolean;
  local?: boolean;
  key?: boolean;
  yes?: boolean;
  json?: boolean;
}

function remotesOf(routes: Route[]) {
  return routes.map(({ space, name, source, team, key, paused }) => ({
    space,
    remote: name,
    source,
    team: team !== undefined,
    encrypted: key !== undefined,
    paused: paused ?? null,
  }));
}

function show(workspace: Workspace, options: Options): void {
  const shown = remotesOf(workspace.get(remotes).routes());
  output(options, { remotes: shown }, () =>
    columns(
      shown.map(({ space, remote, source, team, encrypted, paused }) => [
        space,
        remote,
        [team && "the team's", encrypted && "encrypted", paused && "paused", source].filter(Boolean).join(", "),
      ]),
    ),
  );
  for (const reason of new Set(shown.flatMap(({ paused }) => paused ?? []))) warn(reason);
  if (workspace.get(environment).CPR_TEAM_REMOTE && !workspace.get(settings).remote) {
    warn("$CPR_TEAM_REMOTE is not used, because .cprrc names no team remote. `cpr remote set URL --team` does that.");
  }
}

/** Takes all history from the present remotes, makes the change, and brings the new remotes up to date. */
async function move(workspace: Workspace, options: Options, change: () => Promise<void>, to?: URL): Promise<void> {
  const variable = options.team ? "CPR_TEAM_REMOTE" : "CPR_REMOTE";
  const routes = workspace.get(remotes).routes();
  const spaces = routes.flatMap(({ space, team }) => ((options.team ? space === "shared" : !team) ? space : []));
  const stays = to && routes.every(({ space, url }) => !spaces.includes(space) || isSamePlace(to, url));
  if (workspace.get(approval).approved && !options.local) {
    const old = await withProgress("Fetching", (onProgress) =>
      workspace.get(sync).all({ spaces, pull: true, deep: true, onProgress }),
    );
    for (const failure of failuresOf(old.filter(({ error }) => error && !stays)))
      warn(`${failure} What only it holds is left behind.`);
  }
  await change();
  const after = await workspace.get(reopen)();
  if (workspace.get(environment)[variable]) warn(`$${variable} is set, and overrides this setting.`);
  if (!after.get(approval).approved) return show(after, options);
  const synced = await withProgress("Syncing", (onProgress) => after.get(sync).all({ spaces, onProgress }));
  output(options, { remotes: remotesOf(after.get(remotes).routes()), spaces: synced }, () => describeResults(synced));
  warnOf(synced);
  requireSynced(synced, "The setting is saved. Run `cpr sync` when this is mended.");
}

async function set(address: string, options: Options): Promise<void> {
  if (options.local && !options.team) throw new UsageError("--local goes with --team.");
  const key = options.key ? givenKey(await readStdin()) : undefined;
  const workspace = await anyWorkspace();
  const candidate = workspace.get(candidateRemote);
  const saved = workspace.get(remoteSettings);
  const url = await candidate.located(parseAddress(address, process.cwd(), "That"));
  if (options.team) saved.teamProject();
  candidate.check(url, Boolean(options.team));
  await candidate.requireUnexposed(url, Boolean(options.team), key !== undefined);
  if (options.local && !workspace.get(settings).remote) {
    throw new CprError(".cprrc names no team remote for --local to override. Leave --local out to set one.");
  }
  const astray = options.local && candidate.notTheTeams(url);
  if (astray) throw new CprError(astray);
  if (
    options.team &&
    !options.local &&
    (workspace.get(settings).remote !== saved.committed(url) || !workspace.get(approval).approved)
  ) {
    if (await candidate.isTeamsElsewhere(url)) {
      const only = "If only its path differs on this machine, use `--team --local` instead.";
      await requireYes(`${publicAddress(url)} has the team's memory. ${only} Change .cprrc for everyone?`, options);
    }
    const shared = saved.sharedFiles();
    const place = url.protocol === ORIGIN_SCHEME ? "this project's origin" : publicAddress(url);
    warn(
      `Whoever can read ${place} will have the shared memory as it is now, without its history or anything private: ${counted(shared.length, "file")}.\n${listed(shared, 200)}`,
    );
    if (shared.length > 0) await requireYes("Publish these to the team?", options);
  }
  const confirm = async (doubt: string | undefined): Promise<void> => {
    if (doubt) await requireYes(`${doubt} Use it as your own remote?`, options);
  };
  if (!options.team) await confirm(candidate.exposedToGit(url));
  await candidate.reach(url, true);
  if (!options.team) await confirm(await candidate.ownedByOthers(url));
  const keys = workspace.get(remoteKeys);
  if (key) await keys.checkFor(url, key, Boolean(options.team));
  const change = async (): Promise<void> => {
    // First, so that no background sync fills the new remote with the old key.
    if (key) await keys.save(key.text, Boolean(options.team));
    if (options.local) return saved.setLocalAddress(url);
    if (!options.team) return saved.setOwnRemote(url);
    await saved.setTeamRemote(url);
    const elsewhere = `, and \`cpr remote set PATH --team --local\` if their path to it is not ${saved.committed(url)}`;
    warn(`Commit .cprrc. A teammate then needs only \`cpr init\`${url.protocol === "file:" ? elsewhere : ""}.`);
  };
  await move(workspace, options, change, url);
}

async function unset(options: Options): Promise<void> {
  if (options.local && !options.team) throw new UsageError("--local goes with --team.");
  const workspace = await anyWorkspace();
  const saved = workspace.get(remoteSettings);
  if (options.team) saved.teamProject();
  await move(workspace, options, () => {
    if (options.local) return saved.setLocalAddress(undefined);
    if (options.team) return saved.setTeamRemote(undefined);
    return saved.setOwnRemote(undefined);
  });
}

export default function define(command: Command): void {
  const examples = [
    "cpr remote set git --team",
    "cpr remote set ~/OneDrive/cpr",
    'cpr remote set "s3://acme-memory/shop?region=eu-west-1" --team',
  ];
  withExamples(command, "cpr remote", ...examples);
  withExamples(command.command("show", { isDefault: true }), "cpr remote show --json")
    .description("Show where each space syncs to")
    .option("--json", "print JSON")
    .action(async (options: Options) => show(await anyWorkspace(), options));
  withExamples(command.command("set"), ...examples, "cpr remote set /Volumes/team/cpr --team --local")
    .description("Choose your own remote or the team's, and carry the memory over")
    .argument("<url>", "git (the project's origin), git@host:path, a path, or a git+https://, s3:// or redis:// URL")
    .option("--team", "the team's remote for this project, in .cprrc")
    .option("--local", "with --team: only this machine's address for it, such as with a password")
    .option("--key", "read a key for it from standard input, in place of the present one")
    .option("-y, --yes", "do not ask")
    .option("--json", "print JSON")
    .action(set);
  withExamples(command.command("unset"), "cpr remote unset", "cpr remote unset --team")
    .description("Go back to the store on this machine, or leave the team")
    .option("--team", "take the team's remote out of .cprrc")
    .option("--local", "with --team: only this machine's address for it")
    .option("--json", "print JSON")
    .action(unset);
}
