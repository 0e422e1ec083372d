import { expect, test } from "vitest";
import { codexTest, trustInCodex } from "../support/clients/codex.ts";
import { TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const AGENTS = ["codex", "gemini", "opencode"].flatMap((name) => ["--agent", name]);
const FILES = [".codex/hooks.json", ".codex/config.toml", ".opencode/plugins/cpr.ts"];

function committed(name: string, machine = sandbox().machine()) {
  const repository = machine.repository({}, name);
  repository.git("commit", "--allow-empty", "-m", "Start");
  return repository;
}

/** A bare clone, and a way to give it a worktree in `shop/`. */
function bareClone(bare: string) {
  const origin = committed("origin");
  origin.git("clone", "--bare", ".", `../${bare}`);
  if (bare.endsWith(".bare")) origin.write({ "../shop/.git": "gitdir: ./.bare\n" });
  return (name: string) => {
    origin.git("-C", `../${bare}`, "worktree", "add", origin.path("../shop", name));
    return new TestProject(origin.path("../shop", name), origin.machine);
  };
}

const filesIn = (project: TestProject, folder = ".") => FILES.filter((file) => project.exists(`${folder}/${file}`));

async function leftOut(project: TestProject) {
  const { stdout } = await project.run(["doctor"]);
  return [...stdout.matchAll(/(Codex|Gemini CLI|OpenCode) runs no hooks/g)].map(([, title]) => title).sort();
}

test("doctor names a submodule that is left out, init reaches it, and uninstall clears it", async () => {
  const shop = committed("shop");
  await shop.cpr("init", ...AGENTS);
  shop.git("-c", "protocol.file.allow=always", "submodule", "add", committed("lib", shop.machine).dir, "vendor/lib");
  expect(await leftOut(shop)).toEqual(["Codex", "OpenCode"]);
  await shop.cpr("init", ...AGENTS);
  expect(filesIn(shop, "vendor/lib")).toEqual(FILES);
  expect(await leftOut(shop)).toEqual([]);
  expect(shop.git("-C", "vendor/lib", "status", "--porcelain")).toBe("");
  await shop.cpr("uninstall");
  expect(Object.keys(shop.snapshot("vendor/lib"))).toEqual([".git"]);
});

test("init reaches each worktree of a bare repository, and doctor names a later one", async () => {
  const worktree = bareClone("shop.git");
  const [first, second] = ["first", "second"].map(worktree);
  await first.cpr("init", ...AGENTS);
  expect(filesIn(second)).toEqual(FILES);
  expect(second.git("status", "--porcelain")).toBe("");
  expect(await leftOut(worktree("third"))).toEqual(["Codex", "OpenCode"]);
  await first.cpr("uninstall");
  expect(Object.keys(second.snapshot())).toEqual([".git"]);
});

codexTest.each(["shop.git", "shop/.bare"])("Codex finds the hooks in another worktree of %s", async (bare) => {
  const [first, second] = ["first", "second"].map(bareClone(bare));
  await first.cpr("init", "--agent", "codex");
  await trustInCodex(second);
  expect(second.machine.home.read(".codex/config.toml").match(/trusted_hash/g)).toHaveLength(8);
  expect(await second.run(["doctor"])).toMatchObject({ code: 0 });
});

test("doctor names an agent that came after init, and still passes", async () => {
  const shop = committed("shop");
  await shop.cpr("init", "--agent", "claude-code");
  expect(await shop.cpr("doctor")).not.toContain("Codex");
  shop.machine.home.write({ ".codex/config.toml": "" });
  expect(await shop.cpr("doctor")).toMatch(/warning +hooks +Codex .*`cpr init --agent codex`/);
  expect(await shop.cpr("status")).not.toContain("Codex");
});
