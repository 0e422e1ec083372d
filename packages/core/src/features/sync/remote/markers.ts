import { COMMIT_ID, oldestFirst } from "../../../model/commits/commit.ts";
import { type Key, signed } from "../../../model/commits/key.ts";

export type MarkerKind = "head" | "want";

export interface Marker {
  kind: MarkerKind;
  id: string;
  isSigned: boolean;
  /** The whole storage key. */
  name: string;
}

const WANT = "want-";

/** After a rotation markers are signed, so that a holder of the old key cannot make one. */
export function markerName(prefix: string, kind: MarkerKind, id: string, signer: Key | undefined): string {
  const name = `${prefix}/heads/${kind === "want" ? WANT : ""}${id}`;
  return signer ? signed(name, signer) : name;
}

/** The markers of any key among the names in `heads/`. */
export function markersAmong(prefix: string, names: string[]): Marker[] {
  return [...new Set(names)].flatMap((name): Marker[] => {
    const [, want, id = "", signature] = /^(want-)?([^.]*)(\.[\da-f]{32})?$/.exec(name) ?? [];
    const marker = { id, isSigned: signature !== undefined, name: `${prefix}/heads/${name}` };
    return COMMIT_ID.test(id) ? [{ ...marker, kind: want ? "want" : "head" }] : [];
  });
}

export function idsOf(markers: Marker[], kind: MarkerKind): string[] {
  return markers.flatMap((marker) => (marker.kind === kind ? marker.id : [])).sort(oldestFirst);
}
