import { expect, test } from "vitest";
import { bash, CLIENT as CLAUDE, claude } from "../support/client/client.ts";
import { codex, shell as codexShell, trustInCodex } from "../support/clients/codex.ts";
import { gemini, shell as geminiShell } from "../support/clients/gemini.ts";
import { CODEX, clientOrSkip, GEMINI, OPENCODE } from "../support/clients/install.ts";
import { opencode, bash as opencodeShell } from "../support/clients/opencode.ts";
import { sandbox } from "../support/setup.ts";

const clients = [CLAUDE, await clientOrSkip(CODEX), await clientOrSkip(GEMINI), await clientOrSkip(OPENCODE)];

const DEAD_END = "It overwrites the sources";
/** Each runs the command that is a known dead end, so that a reminder is injected as well as the brief. */
const BUNDLE = "node bundle.js";

const LEGS = [
  {
    agent: "claude-code",
    prompt: "Tidy the cart. Never use floats for money.",
    reply: "The cart is tidy.",
    learned: "Never use floats for money",
    run: (shop, prompt, text) => claude(shop, prompt, { allow: "Bash", replies: [bash(BUNDLE), { text }] }),
  },
  {
    agent: "codex",
    prompt: "Why are the invoices a cent short?",
    reply: "The root cause was that checkout rounded tax once per order.",
    learned: "checkout rounded tax once per order",
    run: (shop, prompt, text) => codex(shop, prompt, { replies: [codexShell(BUNDLE), { text }] }),
  },
  {
    agent: "gemini",
    prompt: "Look at the refunds. Always run the migrations before seeding.",
    reply: "The refunds look right.",
    learned: "Always run the migrations before seeding",
    run: (shop, prompt, text) => gemini(shop, prompt, { args: ["--yolo"], replies: [geminiShell(BUNDLE), { text }] }),
  },
  {
    agent: "opencode",
    prompt: "Why does the login expire early?",
    reply: "The root cause was that the cookie's age was given in seconds.",
    learned: "the cookie's age was given in seconds",
    run: (shop, prompt, text) => opencode(shop, prompt, { replies: [opencodeShell(BUNDLE), { text }] }),
  },
];

test.skipIf(!clients.every(Boolean))(
  "what is learned in one agent is known in each that follows, and is stored only by the session that learned it",
  async () => {
    const shop = sandbox().machine().repository({ "bundle.js": "" });
    shop.machine.home.write({
      ".claude/settings.json": {},
      ".codex/config.toml": "",
      ".gemini/settings.json": {},
      ".config/opencode/opencode.json": {},
    });
    await shop.cpr("init");
    await trustInCodex(shop);
    await shop.cpr("knowledge", "failure", `Running \`${BUNDLE}\``, "--problem", DEAD_END);

    const done = [];
    const back = { ...LEGS[0], prompt: "Go on.", reply: "Going on." };
    for (const leg of [...LEGS, back]) {
      const { sessionId, turns } = await leg.run(shop, leg.prompt, leg.reply);
      await shop.idle();
      const [first, second] = turns;
      for (const { learned } of done) expect.soft(first.text, leg.agent).toContain(learned);
      // The brief lists three sessions.
      for (const { agent, sessionId } of done.slice(-3)) {
        expect.soft(first.text, leg.agent).toMatch(new RegExp(`\\(${agent}, (scripted, )?on main, .* ${sessionId}\\)`));
      }
      expect.soft(second.text, `${leg.agent}'s reminder`).toMatch(new RegExp(`cpr memory: .*${DEAD_END}`));
      done.push({ ...leg, sessionId });
    }

    const stored = Object.values(shop.snapshot(".cpr/private")).map(String);
    expect(stored.join("\n")).not.toMatch(new RegExp(`cpr memory|hook_context|additional context|${DEAD_END}`));
    for (const { sessionId, learned } of done.slice(0, -1)) {
      const holders = stored.filter((text) => text.includes(learned));
      expect(holders).not.toEqual([]);
      for (const text of holders) expect(text).toContain(sessionId);
    }
    expect((await shop.json("status")).hookFailures).toEqual([]);
  },
  600_000,
);
