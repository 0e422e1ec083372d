import { type Provider, provide } from "../../base/container.ts";
import { UsageError } from "../../base/errors.ts";
import { fieldName } from "../../model/documents/fields.ts";
import type { Space } from "../../model/spaces.ts";
import { plugins } from "../context.ts";
import type { PluginHost } from "../plugins/host.ts";
import { type Recorded, type Recorder, recorder } from "./recorder.ts";

export class PluginEntries {
  constructor(
    private readonly plugins: PluginHost,
    private readonly recorder: Recorder,
  ) {}

  /** Adds an entry to the file of the plugin's schema of this name. Fields may be named in any letter case. */
  async record(
    name: string,
    text: string,
    typed: Record<string, string> = {},
    space: Space = "shared",
  ): Promise<Recorded> {
    const { schemas } = this.plugins;
    const schema = schemas.find((each) => each.name === name);
    if (!schema) {
      const names = schemas.map((each) => each.name).join(", ") || "none";
      throw new UsageError(`No plugin in .cprrc has a schema named "${name}". They have: ${names}.`);
    }
    const known = schema.fields ?? [];
    const fields = Object.entries(typed).map(([field, value]) => {
      const written = known.find((each) => fieldName(each) === fieldName(field));
      if (written) return [written, value];
      throw new UsageError(`"${field}" is not a field. The fields of "${name}" are: ${known.join(", ") || "none"}.`);
    });
    return this.recorder.record(schema, text, Object.fromEntries(fields), space);
  }
}

export const pluginEntries: Provider<PluginEntries> = provide(PluginEntries, [plugins, recorder]);
