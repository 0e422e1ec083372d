import { describe, expect, test } from "vitest";
import { emptyDigest } from "../src/features/capture/digest/digest.ts";
import { digestLog } from "../src/features/capture/digest/to-log.ts";
import { WorkTracker } from "../src/features/capture/digest/work.ts";
import { redact } from "../src/model/secrets/redact.ts";
import { isUnresolved } from "../src/model/session-log/log.ts";
import { errorLine } from "../src/model/shell/output.ts";

/** Each run is a command and its output. One that starts with `✗ ` exited with an error. */
async function after(...runs: (string | [string, string])[]) {
  const digest = { ...emptyDigest(), root: "/shop" };
  const tracker = new WorkTracker(digest, redact);
  for (const run of runs) {
    const [line, output = ""] = [run].flat();
    const failed = line.startsWith("✗ ");
    const command = line.slice(failed ? 2 : 0);
    await tracker.command({ type: "command", time: 0, command, cwd: "/shop", output, failed }, await redact(command));
  }
  return digestLog(digest, "raw");
}

describe("failures", () => {
  test.each([
    ["npm test 2>&1 | tail -5", "# pass 3\n# fail 1"],
    ["pytest -q; echo done", "=== 2 failed, 5 passed ==="],
    ["cargo build || true", "error[E0425]: cannot find value"],
    ["python run.py | head", "Traceback (most recent call last):\nKeyError: 'id'"],
    ["npx vitest run | tail", "Tests \u001b[31m1 failed\u001b[0m | 4 passed"],
    ["✗ ./deploy.sh", ""],
  ])("%j is a failure", async (command, output) => {
    expect((await after([command, output])).failures.filter(isUnresolved)).toHaveLength(1);
  });

  test.each([
    ["✗ grep -r total src", ""],
    ["✗ cd src && ls missing", "ls: cannot access 'missing'"],
    ["✗ git diff --exit-code", ""],
    ["✗ docker --version", "docker: command not found"],
    ["✗ npm run build && grep x out.js", "Built."],
    ["cat old.log | tail", "3 failed"],
    ["mix test | tail", "297 tests, 0 failures"],
    ["npm test", "ok 1 - reports 2 errors"],
  ])("%j is not", async (command, output) => {
    expect((await after([command, output])).failures).toEqual([]);
  });

  test.each([
    ["pytest -x tests/a.py", "uv run pytest", true],
    ["pytest tests/a.py::one", "python3 -m pytest tests/", true],
    ["npm test", "CI=1 npm run test 2>&1 | tail", true],
    ["cd app && npm test", "npm test", true],
    ["git push", "git push -u origin main", true],
    ["git commit -m 'One'", "git add -A && git commit -m 'Two'", true],
    ["pip install lxml", "uv pip install lxml", true],
    ["pytest", "pytest tests/a.py", false],
    ["npm test", "npm run lint", false],
    ["cd app && npm test", "cd lib && npm test", false],
    ["npm test", "npm test | grep slow", false],
    ["node a.js", "node b.js", false],
    ["node a.js", "cat a.js", false],
    ["node a.js", "npx eslint a.js", false],
  ])("after %j failed, whether %j resolves it is %s", async (failed, later, resolved) => {
    const { failures } = await after([`✗ ${failed}`, "error: no"], later);
    expect(failures.map(({ worked }) => worked)).toEqual([resolved ? later : undefined]);
  });

  test("only the latest error of something that still fails is shown", async () => {
    const { failures } = await after(["✗ make", "error: one"], "sed -i s/a/b/ a.c", ["✗ make", "error: two"]);
    expect(failures).toMatchObject([{ error: "error: two", times: 2 }]);
  });

  test.each([
    ['Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 7', "KeyError: 7"],
    ["warning: cannot cache\nsrc/a.c:3:1: error: expected ';'\n1 error generated.", "src/a.c:3:1: error: expected ';'"],
    ["Exit code 127\nsh: pytest: command not found", "sh: pytest: command not found"],
    ["ok 1 - shows an error\n# fail 2\n# done 5", "# fail 2"],
    ["✓ gives Error: when not found\nTests: 1 failed", "Tests: 1 failed"],
    ["Exit code 3", "Exit code 3"],
  ])("the error line of %j", (output, line) => {
    expect(errorLine(output).text).toBe(line);
  });
});

test("files changed through the shell are listed, but not scratch files", async () => {
  const { files } = await after(
    "cat > notes.md <<'END'\nrm not-run.ts\nEND",
    "cd src && sed -i '' -e 's/a/b/' a.ts b.ts && git mv old.ts new.ts",
    "echo 'x > y' > /tmp/out 2>/dev/null; rm -f $FILE *.bak 'two words.txt'",
    "✗ rm kept.ts",
  );
  expect(files.map(({ path, note }) => [path, note].join(" ").trim())).toEqual([
    "notes.md",
    "src/a.ts",
    "src/b.ts",
    "src/old.ts deleted",
    "src/new.ts created",
    "two words.txt deleted",
  ]);
});

test("commits are found when git is quiet, when they are amended and when a later step fails", async () => {
  const { commits, failures } = await after(
    ["git commit -m First", "[main (root-commit) 1111111] First"],
    ["git commit --amend -m Better", "[main 2222222] Better"],
    "git commit -qm 'Quiet one'",
    ["git log --oneline", "3333333 (HEAD -> main) Quiet one\n2222222 Better"],
    ["✗ git commit -m Third && git push", "[main 4444444] Third\nfatal: no remote"],
    ["cat log.txt", "[main 5555555] Not ours"],
    ["git push", ""],
  );
  expect(commits.map(({ hash, subject }) => `${hash} ${subject}`)).toEqual([
    "2222222 Better",
    "3333333 Quiet one",
    "4444444 Third",
  ]);
  expect(failures).toMatchObject([{ error: "fatal: no remote", worked: "git push" }]);
});
