import { expect, test } from "vitest";
import { sandbox } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

function twins() {
  const machine = sandbox().machine();
  const [spring, autumn] = ["客户/春风", "客户/秋月"].map((name) => machine.repository({}, name));
  const memory = `.claude/projects/${spring.dir.replace(/[^a-zA-Z0-9]/g, "-")}/memory`;
  machine.home.write({ [`${memory}/MEMORY.md`]: "- Spring pays late\n" });
  return { spring, autumn, memory: machine.home.path(memory) };
}
const everything = (shop) => JSON.stringify(shop.snapshot(".cpr"));

test("of two projects with one folder of the client's, only the one whose sessions are there gets its auto memory", async () => {
  const { spring, autumn } = twins();
  new Transcript().prompt("Send the invoice").reply("Sent.").save(spring);
  await autumn.cpr("init", "--yes");
  await spring.cpr("init", "--yes");
  expect(everything(autumn)).not.toContain("pays late");
  expect(everything(spring)).toContain("pays late");
});

test("auto memory whose project cannot be told is named, and imported only by its path", async () => {
  const { autumn, memory } = twins();
  expect((await autumn.run(["init", "--yes"])).stderr).toContain(`cpr import "${memory}"`);
  expect(everything(autumn)).not.toContain("pays late");
  await autumn.cpr("import", memory);
  expect(autumn.read(".cpr/private/MEMORY.md")).toContain("pays late");
});
