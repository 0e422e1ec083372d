import { derive, type Provider, provide } from "../base/container.ts";
import { type Forgotten, forgotten } from "../features/capture/forgotten.ts";
import { type MemorySearch, memorySearch } from "../features/search/memory-search.ts";
import { engines } from "../features/sync/engines.ts";
import { type Elsewhere, PurgeFinisher } from "../features/sync/purge/finisher.ts";
import { remotes } from "../features/sync/remote/remotes.ts";
import { routes } from "../features/sync/routes.ts";
import { home, stateDir } from "../workspace/context.ts";
import { files } from "../workspace/memory/files.ts";
import { failures } from "../workspace/state/failure-log.ts";

const elsewhere = derive(
  (sessions: Forgotten, search: MemorySearch): Elsewhere => ({
    forget: (purges) => sessions.add(purges),
    dropIndex: () => search.drop(),
  }),
  [forgotten, memorySearch],
);

export const purgeFinisher: Provider<PurgeFinisher> = provide(PurgeFinisher, [
  stateDir,
  home,
  files,
  failures,
  routes,
  remotes,
  engines,
  elsewhere,
]);
