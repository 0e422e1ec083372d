import { afterAll, describe, expect, test } from "vitest";
import { succeed } from "../support/package.ts";
import { Sandbox } from "../support/sandbox.ts";
import { systemProgram } from "../support/servers/programs.ts";

const box = new Sandbox();
afterAll(() => box.remove());

const project = box.machine().repository({ "guide to tokens.md": "" });
const [bash, zsh] = [await systemProgram("bash"), await systemProgram("zsh")];
box.write({
  "cpr.bash": await project.cpr("completion", "bash"),
  "functions/_cpr": await project.cpr("completion", "zsh"),
});

/** What is typed, with its tabs, and the arguments that cpr then gets. */
const LINES: [string, string][] = [
  ["cpr reme\t", "remember"],
  ["cpr --vers\t", "--version"],
  ["cpr todo bl\t", "todo|block"],
  ["cpr todo add keys --next\tsoon", "todo|add|keys|--next-action|soon"],
  ["cpr todo list --status in\t", "todo|list|--status|in-progress"],
  ["cpr todo list --status=bl\t", "todo|list|--status=blocked"],
  ["cpr remote set --te\t", "remote|set|--team"],
  ["cpr completion z\t", "completion|zsh"],
  ["cpr ccl gui\t", "ccl|guide to tokens.md"],
  ["cpr shor\t--expl\t", "shorten|--explain"],
  ["cpr report -o gui\t", "report|-o|guide to tokens.md"],
  ["cpr note todo bl\t", "note|todo|bl"],
  ["cpr sync --tea\t", "sync|--tea"],
];

/** Types each line into the interactive shell on a terminal, which zsh provides, once its prompt is there. */
async function typed(name: string, shell: string, setUp: string) {
  const got = box.path(`${name}.txt`);
  const record = `cpr() { local IFS='|'; echo "$*" >> '${got}'; echo ra''n; }`;
  const script = `
    zmodload zsh/zpty
    zpty shell ${shell}
    for line in "$@"; do zpty -w shell "$line"; zpty -r shell seen '*ran*ready>*' || exit 1; done
    zpty -d shell`;
  const lines = [`${record}; ${setUp}; PS1=rea'dy>'; echo ra''n`, ...LINES.map(([line]) => line)];
  const env = { ...project.machine.env, TERM: "dumb" };
  await succeed(zsh as string, ["-f", "-c", script, "zsh", ...lines], { cwd: project.dir, env });
  return box
    .read(`${name}.txt`)
    .trimEnd()
    .split("\n")
    .map((line) => line.replace("--next-action=", "--next-action|"));
}

describe.skipIf(!bash || !zsh)("the tab key completes commands, flags, choices and files", () => {
  const compinit = "autoload -U compinit; compinit -u -D";
  test.each([
    ["bash", `${bash} --norc --noprofile -i`, `eval "$(cat '${box.path("cpr.bash")}')"`],
    ["zsh, sourced", `${zsh} -f -i`, `${compinit}; source '${box.path("functions/_cpr")}'`],
    ["zsh, from fpath", `${zsh} -f -i`, `fpath+=('${box.path("functions")}'); ${compinit}`],
  ])("in %s", async (name, shell, setUp) => {
    expect(await typed(name, shell, setUp)).toEqual(LINES.map(([, expected]) => expected));
  });
});

test("another shell is wrong usage, and the message names those that there are", async () => {
  const { code, stderr } = await project.run(["completion", "fish"]);
  expect(code).toBe(2);
  expect(stderr).toContain("bash, zsh");
});
