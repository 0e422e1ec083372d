import { readdirSync, statSync } from "node:fs";
import { sep } from "node:path";

/** The paths of the files below a folder, but for hidden ones and what lies in `apart`. None if it is no folder. */
export function filesBelow(folder: string, apart: string[] = []): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((item) => {
    const path = folder + sep + item.name;
    if (item.name.startsWith(".") || apart.includes(path)) return [];
    return item.isDirectory() ? filesBelow(path, apart) : path;
  });
}
