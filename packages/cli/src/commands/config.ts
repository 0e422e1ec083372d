import { type Route, routes } from "@cpr-memory/core/features/sync";
import { type Configuration, DEFAULTS, findHome } from "@cpr-memory/core/kit";
import { configuration, projectJsonSchema } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { output, printJson } from "../terminal/output.ts";

interface Setting {
  key: string;
  value: unknown;
  source: string;
}

function flatten({ settings, sources }: Configuration): Setting[] {
  const pairs = Object.entries(settings).flatMap(([key, value]): [string, unknown][] =>
    typeof value === "object" && !Array.isArray(value)
      ? Object.entries(value).map(([name, inner]) => [`${key}.${name}`, inner])
      : [[key, value]],
  );
  return pairs.map(([key, value]) => ({ key, value, source: sources[key] ?? "default" }));
}

/** Where each space syncs to, without credentials. `cpr status` reports an address that is not valid. */
function remoteSettings(found: Route[] | string): Setting[] {
  if (typeof found === "string") return [];
  return found.map(({ space, name, source }) => ({ key: `(remote for ${space})`, value: name, source }));
}

export default function define(command: Command): void {
  withExamples(command, "cpr config", "cpr config --schema > cprrc.schema.json")
    .option("--defaults", "show the defaults, without reading any file")
    .option("--schema", "print the JSON Schema of .cprrc")
    .option("--json", "print JSON")
    .action(async (options: { defaults?: boolean; schema?: boolean; json?: boolean }) => {
      if (options.schema) return printJson(projectJsonSchema());
      const workspace = options.defaults ? undefined : await anyWorkspace();
      const resolved = flatten(workspace?.get(configuration) ?? { settings: DEFAULTS, sources: {}, unknown: [] });
      if (workspace) resolved.push(...remoteSettings(workspace.get(routes).orProblem()));
      output(options, { settings: resolved, userConfig: findHome(process.env).configFile }, ({ settings }) =>
        columns(settings.map(({ key, value, source }) => [key, JSON.stringify(value), source])),
      );
    });
}
