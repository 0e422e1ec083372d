import { expect } from "vitest";
import { claude, clientTest } from "../support/client/client.ts";
import { codex, codexTest, trustInCodex } from "../support/clients/codex.ts";
import { gemini, geminiTest } from "../support/clients/gemini.ts";
import { opencode, opencodeTest } from "../support/clients/opencode.ts";
import { sandbox } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

const TITLE = "# cpr memory: a record";
const CLIENTS = [
  { agent: "claude-code", test: clientTest, run: claude, ending: ".sh" },
  { agent: "codex", test: codexTest, run: codex, ending: ".sh" },
  { agent: "opencode", test: opencodeTest, run: opencode, ending: ".sh" },
  // Its brief comes with the first prompt, whose reminders need Node.
  { agent: "gemini", test: geminiTest, run: gemini, ending: ".json" },
];

for (const { agent, test, run, ending } of CLIENTS) {
  test(`${agent} starts with the ready brief, and its first request has the session that was missed`, async () => {
    const shop = sandbox().machine().repository();
    const { home } = shop.machine;
    await shop.cpr("init", "--agent", agent);
    if (agent === "codex") await trustInCodex(shop);
    const ask = async (prompt: string): Promise<string> => {
      const { turns } = await run(shop, prompt, { replies: [{ text: "It is done." }] });
      await shop.idle();
      return turns[0].text;
    };
    /** So that the request shows where its brief came from. */
    const markReady = (): void => {
      const [name, text] = Object.entries(home.snapshot("cpr/state/ready")).find(([each]) => each.endsWith(ending));
      home.write({ [`cpr/state/ready/${name}`]: text.replace(TITLE, `${TITLE}, left ready,`) });
    };

    await ask("Round the totals to whole cents.");
    markReady();
    const second = await ask("Go on with the shop.");
    expect(second.split("# cpr memory")).toHaveLength(2);
    expect(second).toMatch(/left ready.*Round the totals/s);

    markReady();
    new Transcript().prompt("Rename the invoices").edit("src/invoice.ts").reply("Renamed.").save(shop);
    const third = await ask("Go on again.");
    expect(third).toContain("Rename the invoices");
    expect(third.includes("left ready")).toBe(ending === ".sh");

    markReady();
    shop.write({ ".cpr/MEMORY.md": "- Refunds take three days\n" });
    const fourth = await ask("And once more.");
    expect(fourth).toContain("Refunds take three days");
    expect(fourth).not.toContain("left ready");
    expect((await shop.json("status")).hookFailures).toEqual([]);
  }, 300_000);
}
