import { expect, test } from "vitest";
import { sandbox } from "../support/setup.ts";

const ABOUT = "The gateway hands each order to a queue, and a worker prices it and writes it to the ledger. "
  .repeat(9)
  .trim();

async function slim(passages: string[], ...flags: string[]) {
  const text = `# Shop\n\n## Architecture\n\n${passages.join(`\n\n${ABOUT}\n\n`)}\n\n${ABOUT}\n`;
  const shop = sandbox().machine().repository({ "CLAUDE.md": text });
  const output = await shop.cpr("slim", "CLAUDE.md", ...flags);
  return { output, loaded: shop.read("CLAUDE.md") };
}

test("every prohibition, requirement and warning stays loaded, wherever it stands and in any language", async () => {
  const orders = [
    "Cut a release only when the owner asks for one.",
    "The two ledgers look alike, so don’t mix them up.",
    "The cache is shared, so please do\nnot clear it.",
    "Workers should **not** share a connection.",
    "`tmp/` holds drafts, IGNORE them.",
    "A changelog entry is required.",
    "**REQUIRED**: a fixture for each carrier.",
    "Prices are cents, and we avoid floats.",
    "No force pushes.",
    "Hands off the vendor folder.",
    "Stay away from the ledger tables.",
    "Before a merge, make sure that the queue is empty.",
    "Ask first about schema changes.",
    "> [!WARNING]\n> The seed script empties the database.",
    "⚠️ The staging ledger is shared.",
    "```sh\nmake reset # don't run this in production\n```",
    "Die Migrationen bitte nicht von Hand ändern.",
    "Ne modifiez pas le dossier généré.",
    "No edites los archivos generados.",
    "Não altere o esquema.",
    "Не меняйте схему вручную.",
    "尽量避免使用浮点数。",
    "生成ファイルは編集しないでください。",
    "생성된 파일을 수정하지 마세요.",
  ];
  const { loaded } = await slim(orders, "--write");
  expect(orders.filter((order) => !loaded.includes(order))).toEqual([]);
  expect(loaded).not.toContain(ABOUT);
});

test("a heading that gives an order keeps what stands under it", async () => {
  const { loaded } = await slim(["### Things to avoid\n\n- floats\n- globals\n\n### Queues"], "--write");
  expect(loaded).toContain("### Things to avoid\n\n- floats\n- globals\n");
  expect(loaded).not.toContain(ABOUT);
});

test("a list stays whole or moves whole, with the sentence that announces it", async () => {
  const stays = "Three things matter here.\n\n- Speed\n- Totals must add up\n- Size";
  const { loaded } = await slim([stays, "There are two queues:\n\n- orders\n- refunds"], "--write");
  expect(loaded).toContain(stays);
  expect(loaded).not.toMatch(/two queues|refunds/);
});

test("the plan shows each line that gives an order and moves", async () => {
  const advice = [
    "Prefer small workers.",
    "Rebase the branch daily.",
    "When a job hangs, restart the worker.",
    "请使用队列。",
  ];
  const { output } = await slim(advice);
  expect(output).toMatch(/Orders that would move to docs\/agent\/architecture.md.*\n +line 5 +Prefer small workers\./);
  const { movedOrders } = JSON.parse((await slim(advice, "--json")).output);
  expect(movedOrders.map(({ text }) => text)).toEqual(advice);
});

test("labelled requirements, gates and warnings of lost data stay loaded", async () => {
  const orders = [
    "**Fixture requirements**:\n\n- a carrier\n- a price list",
    "**Required secrets:**\n\n- `LEDGER_TOKEN`",
    "Read the folder's notes before editing.",
    "Gates before a PR: `make check`.",
    "Any change to the ledger needs a benchmark.",
    "Conventional commits enforced.",
    "Nothing ships under 80 points.",
    "A job cannot have both a delay and a deadline.",
    "`reset` wipes all orders.",
    "```\nIF: refund → REQUIRE a token\n```",
    "PRs that don't add tests are closed.",
    "测试覆盖率要求 100%",
  ];
  const { loaded } = await slim(orders, "--write");
  expect(orders.filter((order) => !loaded.includes(order))).toEqual([]);
  expect(loaded).not.toContain(ABOUT);
});

test("a rule keeps the paragraph that says when it applies, while what is optional moves", async () => {
  const occasion = "When you post a comment, append this line:\n\n```\nWritten by MODEL\n```";
  const optional = ["You don't need to start the queue.", "The cache may need to warm up."];
  const { loaded } = await slim([occasion, "Never guess the model.", ...optional], "--write");
  expect(loaded).toContain(occasion);
  expect(optional.filter((line) => loaded.includes(line))).toEqual([]);
});

test("release commands move with their explanation, and everyday commands stay", async () => {
  const run = (command: string) => `\`\`\`sh\n${command} # ${ABOUT}\n\`\`\``;
  const commands = `## Commands\n\n### Build and deploy\n\n${run("make all")}\n\n### Setup\n\n${run("make env")}`;
  const { loaded } = await slim(
    [ABOUT, `${commands}\n\n### Releasing\n\n${run("make tag")}\n\n#### Effects`],
    "--write",
  );
  expect(loaded).toMatch(/make all[\s\S]*make env/);
  expect(loaded).toContain("docs/agent/release.md");
  expect(loaded).not.toContain("make tag");
});

test("no pointer names a section that stays whole", async () => {
  const { loaded } = await slim([ABOUT, "## Ledger\n\nNever round.\n\n## Queues"], "--write");
  expect(loaded).toContain("- For Queues: read");
  expect(loaded).toContain("## Ledger\n\nNever round.");
});
