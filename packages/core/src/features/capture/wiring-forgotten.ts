import { join } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { type Service, service } from "../../base/container.ts";
import { slugOf } from "../../model/spaces.ts";
import { home, project, settings } from "../../workspace/context.ts";
import { Forgotten } from "./forgotten.ts";

// In the cpr home, because the transcripts outlive `.state/` and are shared by every clone on this machine.
export const forgotten: Service<Forgotten> = service("forgotten", (use) => {
  const id = use(settings).project ?? use(project).mainRoot;
  return new Forgotten(join(use(home).stateDir, "purged", `${slugOf(id)}-${checksum(id).toString(36)}.json`));
});
