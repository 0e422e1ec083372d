import { existsSync, readFileSync, realpathSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { join } from "node:path";
import { IndexUnavailable } from "@cpr-memory/core/kit";
import type Database from "libsql";

type Driver = typeof Database;
type Loadable = Module & { load(path: string): void };

const requireHere = createRequire(import.meta.filename);
let loaded: Driver | undefined;

/**
 * To learn which C library Linux has, libsql asks Node for a diagnostic report and loads `child_process`, which takes
 * longer than a search. Where this process shows it to be glibc, libsql is given the answer.
 */
function onGlibc(): Driver | undefined {
  if (process.platform !== "linux" || !["x64", "arm64"].includes(process.arch)) return undefined;
  const answers: Record<string, unknown> = {
    "@neon-rs/load": { currentTarget: () => `linux-${process.arch}-gnu` },
    "detect-libc": { familySync: () => "glibc", GLIBC: "glibc", MUSL: "musl" },
  };
  try {
    if (!readFileSync("/proc/self/maps", "utf8").includes("/libc.so.6")) return undefined;
    // `resolve` would load Node's resolver of ES modules, to read the package's exports.
    const places = requireHere.resolve.paths("libsql")?.map((folder) => join(folder, "libsql", "index.js"));
    const path = realpathSync.native(places?.find((each) => existsSync(each)) ?? "");
    const module = new Module(path) as Loadable;
    module.require = (name: string) => answers[name] ?? Module.prototype.require.call(module, name);
    module.load(path);
    return module.exports;
  } catch {
    // The usual way may work, or will say what is wrong.
    return undefined;
  }
}

/** Loaded late, since its binary is an optional package that some systems lack, and an index is erased without it. */
export function driver(): Driver {
  try {
    loaded ??= onGlibc() ?? (requireHere("libsql") as Driver);
    return loaded;
  } catch (cause) {
    const [reason] = String(cause instanceof Error ? cause.message : cause).split("\n");
    const system = `${process.platform}-${process.arch}`;
    const mend =
      system === "win32-arm64"
        ? "There is none for Windows on Arm: install cpr with the x64 build of Node, which Windows 11 runs."
        : "Install cpr again, with this Node and without --omit=optional.";
    throw new IndexUnavailable(`Search needs libsql's binary for ${system}, which does not load (${reason}). ${mend}`, {
      cause,
    });
  }
}
