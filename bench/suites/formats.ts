import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "../../packages/core/src/model/documents/document.ts";
import { SchemaRegistry } from "../../packages/core/src/model/documents/registry.ts";
import { reprint } from "../../packages/core/test/documents/reprint.ts";
import type { Suite } from "../support/suite.ts";

const suite: Suite = {
  scales: false,
  async run({ data, report, skip }) {
    if (!data) return skip("it needs --data");
    const paths = [join(data, "corpus/memory"), join(data, "../prior-art/examples")]
      .filter((folder) => existsSync(folder))
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((item) => item.isFile())
      .map((item) => join(item.parentPath, item.name));
    const { all } = new SchemaRegistry();
    const whole = paths.filter((path) => {
      const bytes = readFileSync(path);
      return all.every((schema) => Buffer.from(reprint(parseDocument(schema, bytes.toString()))).equals(bytes));
    });
    const name = `Of ${paths.length} real files, those that every schema prints back whole`;
    report({ name, value: (100 * whole.length) / paths.length, unit: "%", atLeast: 100 });
  },
};

export default suite;
