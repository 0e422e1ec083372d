import { hashOf } from "../../../model/commits/hash.ts";
import type { Space } from "../../../model/spaces.ts";

/** Where a space lies on a remote. The project's id is hashed, since it may name a client or a product. */
export function prefixOf(space: Space, project: string, isTeam: boolean): string {
  return space === "user" ? "user" : `projects/${hashOf(project)}/${isTeam ? "team" : space}`;
}
