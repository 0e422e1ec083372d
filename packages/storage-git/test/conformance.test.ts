import { renameSync } from "node:fs";
import { describe, test } from "vitest";
import { useBackend } from "../../../test/support/backends.ts";
import { testConformance } from "../../../test/support/network-storage.ts";
import { openRemote } from "../../../test/support/servers.ts";
import { testStorage } from "../../core/src/ports/storage/conformance.ts";

describe("over file://", () => {
  const backend = useBackend("git-file");
  testStorage(test, () => {
    const remote = backend().remote();
    const dir = backend().dirOf(remote.url);
    return {
      open: () => openRemote(remote),
      disconnect: () => renameSync(dir, `${dir}-away`),
      reconnect: () => renameSync(`${dir}-away`, dir),
    };
  });
});

describe("over http with a password", () => testConformance(useBackend("git-http")));
