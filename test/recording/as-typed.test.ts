import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/setup.ts";

const ABOVE = "# Decisions\n\n[2026-01-05 09:00 +01:00] Round per line\nRationale: Invoices must add up\n";
const decisions = async (text) => {
  const shown = await project({ ".cpr/DECISIONS.log": text }).cpr("resume", "--decisions");
  return shown.split("\n").filter((line) => line.startsWith("- "));
};
const colour = (text) => `\x1b[1;32m${text}\x1b[0m`;

test("a decision is read however its date is typed", async () => {
  const typed = [
    ["2026-12-06 10:00", "2026-12-06 10:00"],
    ["2026-12-06", "2026-12-06"],
    ["2026-12-06:", "2026-12-06"],
    ["2026-12-06 —", "2026-12-06"],
    ["2026-12-06T10:00:00Z", "2026-12-06 10:00:00Z"],
    ["2026-12-06 3:05 PM -", "2026-12-06 15:05"],
    ["2026/12/6", "2026-12-06"],
    ["(2026-12-06)", "2026-12-06"],
    ["**2026-12-06**:", "2026-12-06"],
    ["6.12.2026", "2026-12-06"],
    ["12/25/2026", "2026-12-25"],
    ["Dec 6, 2026", "2026-12-06"],
    ["Sunday, 6th December 2026", "2026-12-06"],
    ["- 2026-12-06", "2026-12-06"],
    ["- [2026-12-06]", "2026-12-06"],
    ["\n2026-12-06\n", "2026-12-06"],
  ];
  const shown = await decisions(ABOVE + typed.map(([date], n) => `${date} Use plan ${n}\n`).join(""));
  expect(shown).toHaveLength(typed.length + 1);
  for (const [n, [, time]] of typed.entries()) {
    expect(shown.find((line) => new RegExp(`^- Use plan ${n}\\b`).test(line))).toContain(`made: ${time}`);
  }
  expect(shown.at(-1)).not.toContain("plan");
});

test("a date that could be read either way round is shown as it was typed", async () => {
  expect(await decisions(`${ABOVE}06/12/2026 Use Postgres\n`)).toContain("- 06/12/2026 Use Postgres");
});

test.each([
  ["a wrapped sentence", `${ABOVE}Impact: The contract ends on\n2026-12-31 unless we renew it\n`],
  ["a list under a label", `${ABOVE}Impact:\n- 2026-02-01 First invoices\n- 2026-03-01 All invoices\n`],
  ["a record's own date", "## ADR-1 Round per line\n\n2026-01-05\n\nStatus: accepted\n\n- 2026-02-01 Reviewed\n"],
])("a date in %s starts no decision", async (_name, text) => {
  expect(await decisions(text)).toHaveLength(1);
});

test("colour codes hide no task, field or heading, and an edit keeps them", async () => {
  const first = `${colour("-")} [${colour(" ")}] Rotate keys`;
  const rest = `${colour("## Blocked")}\n\n${colour("- [ ] Charge tax")}\n\n## Later\n\n- [ ] Ship\n  - ${colour("Status")}: started\n`;
  const shop = project({ ".cpr/TODO.md": `${first}\n\n${rest}` });
  expect(JSON.stringify(await shop.json("todo", "list"))).not.toContain("u001b");
  const listed = await shop.cpr("resume", "--todos");
  expect(listed).toMatch(/blocked.*Charge tax|Charge tax.*blocked/i);
  expect(listed).toMatch(/progress.*Ship|Ship.*progress/i);
  await shop.cpr("todo", "done", "Rotate keys");
  expect(shop.read(".cpr/TODO.md")).toContain(`${colour("-")} [${colour("x")}] Rotate keys\n`);
  expect(shop.read(".cpr/TODO.md")).toContain(rest);
});

test("colour codes hide no decision, note or section of a log", async () => {
  const shop = project({
    ".cpr/DECISIONS.log": `${colour("[2026-12-06]")} Use Postgres\n${colour("Rationale:")} Joins\n`,
    ".cpr/NOTES.md": `${colour("**Blockers**:")}\n${colour("- Staging is down")}\n`,
    ".cpr/vault/sessions/2026-12-06-tax.md": `# Tax\n\n${colour("## Pending Tasks")}\n${colour("- [ ] Ask legal")}\n`,
  });
  const brief = await shop.cpr("resume", "--full");
  expect(brief).toMatch(/- Use Postgres.*why: Joins/);
  expect(brief).toMatch(/Blockers:\s+- Staging is down/);
  expect(brief).toContain("Ask legal");
});

test("C, C++ and C# are three topics, and a file named by hand is still the topic's (field report 33)", async () => {
  const shop = project({ ".cpr/topics/c.md": "# c\n", ".cpr/topics/F#.md": "# F#\n" });
  for (const topic of ["C", "C++", "C#", "f#", "React+Redux"])
    await shop.cpr("remember", `On ${topic}`, "--topic", topic);
  const facts = Object.entries(shop.snapshot(".cpr/topics")).map(([name, text]) => [name, text.match(/On \S+/g)]);
  expect(Object.fromEntries(facts)).toEqual({
    "c.md": ["On C"],
    "cpp.md": ["On C++"],
    "csharp.md": ["On C#"],
    "F#.md": ["On f#"],
    "react-redux.md": ["On React+Redux"],
  });
});

test("C++ and C# are two domains, and what was filed under c is still found", async () => {
  const shop = project({ ".cpr/knowledge/patterns/c.md": "# c\n\n### Old build\n**Prompt**: Run make\n" });
  const listed = async (domain) =>
    (await shop.json("knowledge", "list", "--domain", domain)).patterns.map(({ name }) => name);
  expect(await listed("C++")).toEqual(["Old build"]);
  for (const domain of ["C++", "C#"])
    await shop.cpr(
      "knowledge",
      "success",
      `Build ${domain === "C#" ? "it" : "all"}`,
      "--prompt",
      "Run it",
      "--domain",
      domain,
    );
  await shop.cpr("knowledge", "success", "Old build", "--domain", "C++");
  expect(shop.read(".cpr/knowledge/patterns/c.md")).toContain(" success");
  expect(await listed("C#")).toEqual(["Build it"]);
  expect(await listed("C++")).toEqual(["Build all"]);
});

test("a reftable repository's branch is the one that git names", async () => {
  const log = (branch, day) => `# Session: ${day} Work on ${branch}\n\n## Quick Reference\n**Branch:** ${branch}\n`;
  const shop = project({
    ".cpr/vault/sessions/2026-01-01-a.md": log("tax", "2026-01-01"),
    ".cpr/vault/sessions/2026-01-02-b.md": log("other", "2026-01-02"),
    // Git has reftable from 2.45, so this stands in for it.
    ".git/HEAD": "ref: refs/heads/.invalid\n",
    "bin/git": '#!/bin/sh\n[ "$1" = symbolic-ref ] && echo refs/heads/tax\n',
  });
  chmodSync(shop.path("bin/git"), 0o755);
  const { stdout } = await shop.run(["resume"], {
    env: { PATH: `${shop.path("bin")}${delimiter}${process.env.PATH}` },
  });
  expect(stdout).toMatch(/Work on tax[\s\S]*Work on other/);
});

test("a file that is not UTF-8 is refused with the line to mend", async () => {
  const shop = project({ ".cpr/TODO.md": Buffer.from("# Tasks\r\n\r\n- [ ] Caf\xe9\r\n- [ ] Tea\r\n", "latin1") });
  expect((await shop.run(["todo", "list"])).stderr).toContain(".cpr/TODO.md is not UTF-8 text: line 3 ");
});

test("text pasted with no-break spaces reads as if it had plain ones", async () => {
  const pasted = (text) => text.replaceAll(" ", "\u00a0");
  const shop = project({
    ".cpr/MEMORY.md": pasted("- Prices are cents\n"),
    ".cpr/DECISIONS.log": pasted("Dec 6, 2026 Use Postgres\n"),
  });
  expect(await shop.cpr("resume", "--full")).toMatch(/\n- Prices are cents\n[\s\S]*\n- Use Postgres/);
});
