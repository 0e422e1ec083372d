import { statSync, symlinkSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";
import { sampleProject } from "./sample.ts";

const box = new Sandbox();
afterAll(() => box.remove());

const sample = await sampleProject(box, "laptop");

test("nothing private is in the file, even after commands have cached it", async () => {
  const brief = await sample.cpr("resume");
  await sample.hook("SessionStart");
  await sample.idle();
  await sample.cpr("report", "--private");
  const page = await sample.cpr("report", "-o", "-");
  for (const text of ["Prices are whole cents", "Refunds work end to end", "CLAUDE.md"]) expect(page).toContain(text);
  for (const text of [/mine/, /CLAUDE\.local/, /\.cpr\/private/, /2026-03-05/, box.dir]) expect(page).not.toMatch(text);
  expect(brief).toContain("mine on the scratchpad");
  expect(await sample.cpr("resume")).toContain("mine, asked before a compaction");
});

test("--private adds it all, in a file that only its owner can read", async () => {
  sample.write({ "out/page.html": "an earlier report" });
  const printed = await sample.json("report", "--private", "-o", "out/page.html", "--yes");
  expect(printed).toEqual({ path: sample.path("out/page.html"), private: true });
  const page = sample.read("out/page.html");
  for (const text of ["in private memory", "in the profile", "on the scratchpad"])
    expect(page).toContain(`mine ${text}`);
  for (const text of ["mine, another way", "After: mine, asked before", "CLAUDE.local.md"])
    expect(page).toContain(text);
  expect(statSync(sample.path("out/page.html")).mode & 0o777).toBe(0o600);
});

test("by default the file goes where git and sync do not look, and memory is unchanged", async () => {
  const before = sample.snapshot();
  const path = (await sample.cpr("report")).trim();
  expect(path).toContain(sample.path(".cpr/.state"));
  expect(sample.read(path)).toMatch(/^<!doctype html>/);
  expect(sample.snapshot()).toEqual(before);
});

test("a place in memory or a folder is refused", async () => {
  symlinkSync(sample.path(".cpr"), box.path("link"));
  const refusals = [
    [".cpr/report.html", "lies in memory"],
    [box.path("link/new/folder/report.html"), "lies in memory"],
    [".", "not a regular file"],
  ];
  for (const [path = "", cause] of refusals) {
    const { code, stderr } = await sample.run(["report", "--private", "-o", path]);
    expect(code).not.toBe(0);
    expect(stderr).toContain(cause);
  }
  expect(Object.keys(sample.snapshot(".cpr")).filter((name) => name.endsWith(".html"))).toEqual([]);
});

test("secrets and <private> text typed by hand stay out", async () => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const typed = `${token} <private>unsaid</private>`;
  const project = box.machine("ana", "typed").project({
    ".cpr/TODO.md": `- [ ] Renew ${typed}\n`,
    ".cpr/DECISIONS.log": `[2026-03-05] Sign with ${typed}\n`,
    ".cpr/topics/a.md": ["one", "two"]
      .map((n) => `- ${n} ${typed} <!-- cpr:aaaaaa ana --> <!-- cpr:conflict -->\n`)
      .join(""),
    ".cpr/vault/sessions/2026-03-05-10_00-keys.md": `# Session Log: 2026-03-05 10:00 - keys\n\n**Outcome:** Used ${typed}\n`,
  });
  const page = await project.cpr("report", "--private", "-o", "-");
  for (const text of ["Renew", "Sign with", "- two", "Used"]) expect(page).toContain(text);
  expect(page).not.toMatch(new RegExp(`${token}|unsaid`));
});

test("an empty project has a report, and a file that cannot be read is named in it", async () => {
  const project = box.machine("ana", "empty").project();
  expect(await project.cpr("report", "-o", "-")).toContain("No task is open.");
  project.write({ ".cpr/TODO.md": Buffer.from([0, 1, 2, 0]) });
  const { code, stdout, stderr } = await project.run(["report", "-o", "-"]);
  expect(code).toBe(0);
  expect(stderr).toContain("Left out: .cpr/TODO.md");
  expect(stdout).toMatch(/Left out.*\.cpr\/TODO\.md/s);
});

test("a long timeline has its newest 500 entries, and counts the rest", async () => {
  const logs = Array.from({ length: 503 }, (_, index) => {
    const day = new Date(Date.UTC(2024, 0, 1 + index)).toISOString().slice(0, 10);
    return [`.cpr/vault/sessions/${day}-10_00-work.md`, `# Session Log: ${day} 10:00 - work-${index}-\n`];
  });
  const page = await box.machine("ana", "long").project(Object.fromEntries(logs)).cpr("report", "-o", "-");
  for (const text of ["503 sessions", "Not shown: 3 older", "work-3-", "work-502-"]) expect(page).toContain(text);
  expect(page).not.toContain("work-2-");
});
