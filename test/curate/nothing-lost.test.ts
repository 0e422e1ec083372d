import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { open } from "../../packages/cli/src/built-in-plugins.ts";
import { preserver } from "../../packages/core/src/features/preserve/preserver.ts";
import { recapper } from "../../packages/core/src/features/tidy/recapper.ts";
import { tidier } from "../../packages/core/src/features/tidy/tidier.ts";
import { project } from "../support/setup.ts";
import { daysAgo, SECRET } from "./samples.ts";

// Each § becomes a number of its own, so that no line can stand in for another.
const day = fc.constantFrom(0, 5, 40, 41, 400).map(daysAgo);
const heading = fc
  .tuple(
    fc.constantFrom("#", "##", "##", "##", "###"),
    fc.oneof(
      day.map((each) => `Session ${each} §`),
      day.map((each) => `Session Notes (${each})`),
      fc.constantFrom(
        "Previously On...",
        "Completed Projects",
        "Conventions",
        "Old § (ARCHIVABLE)",
        "Kept § (PROTECTED)",
      ),
    ),
  )
  .map((parts) => parts.join(" "));
const piece = fc.oneof(
  { weight: 3, arbitrary: heading },
  { weight: 1, arbitrary: day.map((each) => `- [x] done § (Completed: ${each})\n  - **Outcome**: fine §`) },
  {
    weight: 5,
    arbitrary: fc.constantFrom(
      ...["", "", "---", "words §  ", "- item §", "  - nested §", "- [ ] open §", "- [x] done §", "  - [ ] step §"],
      ...[
        "**Blockers**:\n- stuck §",
        "> quote §",
        "| a § | b |\n|---|---|",
        "    indented §",
        "キャッシュ §",
        "Title §\n===",
      ],
      ...["```\n## Session 2020-01-01 §\n\n```", "<!-- remark § -->", "- stamped § <!-- cpr:abc123 ben -->"],
    ),
  },
  { weight: 1, arbitrary: fc.constantFrom("``` open §", `- key § ${SECRET}`, "<private>mine §</private>", "plain §") },
);
const file = fc.record({
  pieces: fc.array(piece, { maxLength: 25, size: "max" }),
  ending: fc.constantFrom("\n", "\r\n"),
  bom: fc.constantFrom("", "\uFEFF"),
  last: fc.constantFrom("", "\n"),
});
const step = fc.oneof(
  fc.record({ command: fc.constant("preserve"), maxLines: fc.constantFrom(1, 280), agreed: fc.boolean() }),
  fc.record({ command: fc.constant("recap") }),
  fc.record({
    command: fc.constant("tidy"),
    days: fc.constantFrom(0, 30),
    keepCompleted: fc.nat(2),
    scratchpad: fc.constantFrom("archive", "notes", "keep"),
  }),
);
const PATHS = ["CLAUDE.md", ".cpr/NOTES.md", ".cpr/TODO.md", ".cpr/private/scratchpad.md"];
const linesOf = (text) => text.replace(/^\uFEFF/, "").split(/\r?\n/);

test("after any run of preserve, recap and tidy, every line that a user wrote is in a live file or an archive", async () => {
  const shop = project();
  const seen = { archived: new Set(), held: 0 };
  const property = fc.asyncProperty(
    fc.tuple(file, file, file, file),
    fc.array(step, { minLength: 1, maxLength: 5 }),
    async (files, steps) => {
      for (const path of [".cpr", "CLAUDE-Archive.md"]) rmSync(shop.path(path), { recursive: true, force: true });
      let number = 0;
      const texts = files.map(({ pieces, ending, bom, last }) =>
        (bom + pieces.join("\n") + last).replace(/§/g, () => `n${number++}`).replaceAll("\n", ending),
      );
      shop.write(Object.fromEntries(PATHS.map((path, index) => [path, texts[index]])));
      const written = texts.flatMap(linesOf).filter((line) => line.trim());
      const workspace = await open(shop.dir, shop.machine.env);

      for (const each of steps) {
        const words = `said n${number++}`;
        if (each.command === "tidy") seen.held += (await workspace.get(tidier).tidy(each)).held.length;
        else if (each.command === "recap") await workspace.get(recapper).recap(words);
        else
          await workspace
            .get(preserver)
            .preserve({ ...each, path: shop.path("CLAUDE.md"), texts: [{ markdown: words }] });
        if (each.command !== "tidy") written.push(each.command === "recap" ? words : `- ${words}`);

        const now = Object.entries(shop.snapshot()).filter(([path]) => !path.includes("/events/"));
        const kept = new Set(now.flatMap(([, text]) => linesOf(text.replace(/ <!-- cpr:\w+ (?!ben).*-->/g, ""))));
        expect(written.filter((line) => !kept.has(line))).toEqual([]);
        for (const [path, text] of now.filter(([name]) => /archive/i.test(name))) {
          seen.archived.add(path.match(/(\w+)[-.][^/]*$/)[1]);
          expect(text).not.toMatch(/ghp_|<private>/);
        }
      }
    },
  );
  await fc.assert(property, { seed: 20_260_305, numRuns: 150 });
  expect([...seen.archived].sort()).toEqual(["CLAUDE", "notes", "recaps", "scratchpad", "tasks"]);
  expect(seen.held).toBeGreaterThan(0);
}, 300_000);
