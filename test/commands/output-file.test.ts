import { expect, test } from "vitest";
import { project } from "../support/setup.ts";

test.each([["export"], ["report"], ["ccl", ".cpr/MEMORY.md"]])(
  "%s -o replaces its own output, and another file only with --yes",
  async (...command) => {
    const shop = project({ "src.ts": "export {};\n", ".cpr/MEMORY.md": "- One\n", out: "" });
    const refused = await shop.run([...command, "-o", "src.ts"]);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/src\.ts.*--yes/) });
    expect(shop.read("src.ts")).toBe("export {};\n");

    await shop.cpr(...command, "-o", "out");
    shop.write({ ".cpr/MEMORY.md": "- Zebra\n" });
    await shop.cpr(...command, "-o", "out");
    expect(shop.read("out")).toContain("Zebra");
    await shop.cpr(...command, "-o", "src.ts", "--yes");
    expect(shop.read("src.ts")).toContain("Zebra");
  },
);
