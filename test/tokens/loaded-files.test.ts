import { symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { IMPORTED_ENDINGS } from "../../packages/agent-claude-code/src/imports.ts";
import { projectSlug } from "../../packages/agent-claude-code/src/paths.ts";
import { claude, clientTest } from "../support/client/client.ts";
import { sandbox } from "../support/setup.ts";

const CONFIG = "../../home/.claude";
const empty = (...names: string[]) => Object.fromEntries(names.map((name) => [name, ""]));
const everyKind = (folder: string) =>
  empty(
    ...["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/r.md", "AGENTS.md"].map(
      (name) => folder + name,
    ),
  );

/** A repository in which each text ends with a mark that names its file. */
function marked(files: Record<string, unknown>) {
  const shop = sandbox().machine().repository({}, "work/shop");
  for (const [written, content] of Object.entries(files)) {
    const name = written.replace("SLUG", projectSlug(shop.dir));
    shop.write({ [name]: typeof content === "string" ? `${content}\n\nMARK(${name})\n` : content });
  }
  return shop;
}

async function expectSameFiles(shop, cwd = ".") {
  const marksIn = (text: string) => [...new Set(text.match(/MARK\([^)]+\)/g))].sort();
  const { files } = JSON.parse((await shop.run(["tokens", "--json"], { cwd })).stdout);
  const root = shop.git("-C", cwd, "rev-parse", "--show-toplevel").trim();
  const counted = files.filter(({ tier }) => tier === "start").map(({ path }) => shop.read(resolve(root, path)));
  const { turns } = await claude(shop, "Hello", { cwd, replies: [{ text: "Hello." }] });
  const loaded = marksIn(JSON.stringify(turns[0].body));
  expect(loaded.length).toBeGreaterThan(0);
  expect(marksIn(counted.join("\n"))).toEqual(loaded);
}

clientTest("a package's session counts every folder above it and the auto memory, as the client does", async () => {
  const shop = marked({
    ...everyKind("../"),
    ...everyKind(""),
    ...everyKind("web/"),
    ...everyKind("api/"),
    ...empty("above.md", "web/within.md", `${CONFIG}/CLAUDE.md`, `${CONFIG}/projects/SLUG/memory/MEMORY.md`),
    "CLAUDE.md": "@above.md @web/within.md",
  });
  await expectSameFiles(shop, "web");
});

clientTest("what claudeMdExcludes names is left out, from the settings that the client reads", async () => {
  const excluding = (...claudeMdExcludes: string[]) => ({ claudeMdExcludes });
  const shop = marked({
    ...everyKind(""),
    ...everyKind("web/"),
    ...empty("web/a.md", "web/b.md", `${CONFIG}/CLAUDE.md`, `${CONFIG}/projects/SLUG/memory/MEMORY.md`),
    "web/CLAUDE.md": "@a.md @b.md",
    ".claude/settings.json": excluding("**/shop/CLAUDE.md"),
    ".claude/settings.local.json": excluding("**/shop/CLAUDE.local.md"),
    "web/.claude/settings.json": excluding("**/web/.claude/rules/**", "**/a.md", "CLAUDE.local.md"),
    [`${CONFIG}/settings.json`]: { ...excluding("**/home/.claude/CLAUDE.md"), autoMemoryEnabled: false },
  });
  await expectSameFiles(shop, "web");
});

clientTest("every AGENTS.md counts until a CLAUDE.md with text lies in or above the folder", async () => {
  const shop = marked(empty("../AGENTS.md", "AGENTS.md", ".claude/AGENTS.md", "web/AGENTS.md"));
  await expectSameFiles(shop.write({ "CLAUDE.md": "<!-- later -->\n" }), "web");
  await expectSameFiles(shop.write({ "../CLAUDE.md": "MARK(above)\n" }), "web");
});

clientTest("imports, links and rules with paths count as the client reads them", async () => {
  const kinds = [...IMPORTED_ENDINGS, "png", "mdx", "svg"].map((ending) => `kind.${ending}`);
  const sentences =
    "See @a.md. Or @b.md, (@c.md) [@d.md](x) _@e.md_ `x`@f.md @Makefile\n\n>@g.md\n\n| x |\n| - |\n| @h.md |";
  const shop = marked({
    ...empty(...kinds, ...[..."abcdefghi"].map((name) => `${name}.md`), "Makefile", "../rule.md", "../linked.md"),
    "CLAUDE.md": `${sentences}\n\n${kinds.map((name) => `@${name}`).join(" ")}`,
    ".claude/rules/all.md": '---\npaths: "**"\n---',
    ".claude/rules/none.md": "---\npaths: []\nname: x\n---",
    ".claude/rules/quoted.md": '---\n"paths":\n- src/**\n---\n@../../i.md',
  });
  symlinkSync("../../../rule.md", shop.path(".claude/rules/link.md"));
  symlinkSync("../linked.md", shop.path("CLAUDE.local.md"));
  await expectSameFiles(shop);
});

clientTest("an import from outside counts once the user has allowed it", async () => {
  const shop = marked({ "CLAUDE.md": "@../team.md", "../team.md": "" });
  shop.write({
    [`${CONFIG}/.claude.json`]: { projects: { [shop.dir]: { hasClaudeMdExternalIncludesApproved: true } } },
  });
  await expectSameFiles(shop);
});

clientTest("a worktree inside the main one does not count the committed files twice", async () => {
  const shop = marked(everyKind(""));
  shop.git("commit", "--quiet", "--allow-empty", "-m", "Start");
  shop.git("worktree", "add", "--quiet", ".claude/worktrees/a");
  await expectSameFiles(shop.write({ ".claude/worktrees/a/CLAUDE.md": "MARK(own)\n" }), ".claude/worktrees/a");
});

test("a package's gate fails on the size and the growth of the CLAUDE.md above it", async () => {
  const shop = marked({ "CLAUDE.md": "", "web/CLAUDE.md": "", "web/.cprrc": { project: "web" } });
  shop.git("add", ".");
  shop.git("commit", "--quiet", "-m", "Start");
  shop.write({ "CLAUDE.md": "Prices are whole cents. ".repeat(100) });
  for (const limit of [
    ["--max-tokens", "200"],
    ["--max-growth", "10", "--base", "HEAD"],
  ]) {
    const result = await shop.run(["tokens", ...limit], { cwd: "web" });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("../CLAUDE.md") });
  }
});

test("only the first 200 lines of the auto memory count towards the start", async () => {
  const startWith = async (lines: number) => {
    const shop = marked({ [`${CONFIG}/projects/SLUG/memory/MEMORY.md`]: "- a note\n".repeat(lines) });
    return (await shop.json("tokens")).start.tokens;
  };
  const full = await startWith(200);
  expect(await startWith(400)).toBe(full);
  expect(await startWith(100)).toBeLessThan(full);
});
