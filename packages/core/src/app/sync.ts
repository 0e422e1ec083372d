import { lazy, type Provider, provide } from "../base/container.ts";
import { engines } from "../features/sync/engines.ts";
import { Remover } from "../features/sync/history/remover.ts";
import { Restorer } from "../features/sync/history/restorer.ts";
import { Versions } from "../features/sync/history/versions.ts";
import { Purger } from "../features/sync/purge/purger.ts";
import { remotes } from "../features/sync/remote/remotes.ts";
import { rotations } from "../features/sync/rotation/rotations.ts";
import { Sync } from "../features/sync/sync.ts";
import { identity } from "../workspace/config/identity.ts";
import { clock, home, settings, stateDir } from "../workspace/context.ts";
import { events } from "../workspace/memory/event-log.ts";
import { files } from "../workspace/memory/files.ts";

// Sync and all that syncs are registered here, since any sync may bring a purge that other features have to act on.

const finisher = lazy(async () => (await import("./purge-end.ts")).purgeFinisher);

export const sync: Provider<Sync> = provide(Sync, [
  files,
  engines,
  remotes,
  rotations,
  finisher,
  settings,
  identity,
  clock,
]);
export const purger: Provider<Purger> = provide(Purger, [stateDir, home, files, events, engines, sync]);
export const restorer: Provider<Restorer> = provide(Restorer, [files, events, engines, sync]);
export const remover: Provider<Remover> = provide(Remover, [files, events, engines, sync]);
export const versions: Provider<Versions> = provide(Versions, [files, engines, sync]);
