import { realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { ifPresent } from "../../base/files/read.ts";
import type { AllInstructions } from "../../workspace/plugins/instructions.ts";
import { type Area, type Listing, versionOf, walk } from "./areas.ts";

export interface ProjectFiles {
  root: string;
  /** Where `cpr slim` puts topic files, from the root. */
  topicsDir: string;
  /** It loads every agent, so it is called only when something changed. */
  instructions(): Promise<AllInstructions>;
}

/** An instruction file can import any other, such as `.env`. */
const PROSE = /\.(?:md|mdc|mdx|markdown|txt)$/i;

/** A clone's settings and links can name any folder. Memory itself is searched already. */
function isInProject(root: string, path: string): boolean {
  const real = ifPresent(() => realpathSync.native(resolve(root, path))) ?? resolve(root, path);
  return real.startsWith(root + sep) && !real.startsWith(join(root, ".cpr") + sep);
}

async function list({ root, topicsDir, instructions }: ProjectFiles): Promise<Listing> {
  const read = await instructions();
  const watch = Object.fromEntries(["", ...read.folders].map((dir) => [join(root, dir), versionOf(join(root, dir))]));
  const top = relative(root, resolve(root, topicsDir)).replaceAll(sep, "/");
  const topics: Listing = isInProject(root, top)
    ? walk("project", root, top, (path) => !/(?:^|\/)(?:\.|node_modules$)[^/]*$/.test(path))
    : { files: [], watch: {}, problems: [] };
  const paths = new Set([
    ...read
      .inProject(root)
      .map(({ path }) => path)
      .filter((path) => PROSE.test(path) && isInProject(root, path)),
    ...topics.files.map(([{ path }]) => path).filter((path) => /\.md$/i.test(path)),
  ]);
  const listing: Listing = { files: [], watch: { ...topics.watch, ...watch }, problems: topics.problems };
  for (const path of paths) {
    const absolute = join(root, path);
    const version = versionOf(absolute);
    listing.files.push([{ space: "project", path }, version]);
    listing.watch[absolute] = version;
    listing.watch[dirname(absolute)] ??= versionOf(dirname(absolute));
  }
  return listing;
}

/** The project's instruction files and topic files. */
export function projectArea(project: ProjectFiles): Area {
  return { name: "project", root: resolve(project.root, project.topicsDir), list: () => list(project) };
}
