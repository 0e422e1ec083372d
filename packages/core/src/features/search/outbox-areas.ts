import { isCorrections, SPACES } from "../../model/spaces.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { type Area, type Listing, nameOf, UNSETTLED } from "./areas.ts";

/** The areas with what a sandbox has recorded and no hook has taken in yet. Those files are read afresh each time. */
export function withOutbox(areas: Area[], files: MemoryFiles): Area[] {
  const waiting = SPACES.flatMap(
    (space) =>
      files
        .outbox(space)
        ?.list(space)
        .map((path) => ({ space, path })) ?? [],
  );
  return areas.map((area) => {
    const own = waiting.filter(
      (file) =>
        !isCorrections(file) &&
        area === areas.findLast(({ name }) => `${file.space}/${file.path}`.startsWith(`${name}/`)),
    );
    if (own.length === 0) return area;
    const list = async (): Promise<Listing> => {
      const listing = await area.list();
      const others = listing.files.filter(([file]) => !own.map(nameOf).includes(nameOf(file)));
      const fresh = own.map((file): Listing["files"][number] => [file, UNSETTLED]);
      return { ...listing, files: [...others, ...fresh], watch: { [area.root]: UNSETTLED } };
    };
    // Under another root, an earlier listing does not hold.
    return { name: area.name, root: `${area.root} and its outbox`, list };
  });
}
