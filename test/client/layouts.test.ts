import { expect } from "vitest";
import { claude, clientTest } from "../support/client/client.ts";
import { TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

function committed(name: string, machine = sandbox().machine()) {
  const repository = machine.repository({}, name);
  repository.git("commit", "--allow-empty", "-m", "Start");
  return repository;
}

async function expectBriefed(project: TestProject, cwd: string, owner = project) {
  await project.cpr("init", "--yes");
  await project.cpr("remember", "Prices are whole cents");
  const { turns, init } = await claude(project, "Hello", { cwd, replies: [{ text: "Hello." }] });
  expect.soft(turns[0].text.split("Prices are whole cents")).toHaveLength(2);
  expect(init.mcp_servers).toMatchObject([{ name: "cpr", status: "connected" }]);
  await owner.idle();
}

clientTest("a session that starts in a submodule is briefed", async () => {
  const shop = committed("shop");
  shop.git("-c", "protocol.file.allow=always", "submodule", "add", committed("lib", shop.machine).dir, "vendor/lib");
  await expectBriefed(shop, "vendor/lib");
  expect(shop.git("-C", "vendor/lib", "status", "--porcelain")).toBe("");
  await shop.cpr("uninstall");
  expect(shop.exists("vendor/lib/.claude")).toBe(false);
});

clientTest.each(["shop.git", "shop/.bare"])("so is one in another worktree of the bare %s", async (bare) => {
  const origin = committed("origin");
  origin.git("clone", "--bare", ".", `../${bare}`);
  if (bare.endsWith(".bare")) origin.write({ "../shop/.git": "gitdir: ./.bare\n" });
  for (const name of ["first", "second"])
    origin.git("-C", `../${bare}`, "worktree", "add", origin.path("../shop", name));
  const at = (path: string) => new TestProject(origin.path("..", path), origin.machine);
  await expectBriefed(at("shop/first"), "../second", at(bare.replace(/\/.*/, "")));
});
