import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { useBackend } from "../support/backends.ts";
import { type Machine, runProcess, TestProject } from "../support/sandbox.ts";
import { SIGNED_IN } from "../support/servers/git.ts";
import { sandbox } from "../support/setup.ts";
import { readable } from "./machines.ts";

export const REF = "refs/cpr/memory";

/** Git that reaches the host, which runs in this process and so must not be waited for synchronously. */
export async function online(project: TestProject, ...args: string[]) {
  const { code, stderr } = await runProcess("git", args, { cwd: project.dir, env: project.machine.env });
  if (code !== 0) throw new Error(`git ${args.join(" ")} exited with ${code}\n${stderr}`);
}

export async function clone(machine: Machine, url: string, ...flags: string[]) {
  const project = new TestProject(machine.path("shop"), machine);
  await online(project, "clone", ...flags, url, ".");
  return project;
}

/** All blobs of a repository as text: those that `REF` reaches, or with `all` every one. */
export function textIn(gitDir: string, all = false) {
  const git = (args: string[], input?: Buffer) =>
    execFileSync("git", [`--git-dir=${gitDir}`, ...args], { input, env: { PATH: process.env.PATH } });
  const ids = all ? undefined : git(["rev-list", "--objects", "--no-object-names", REF]);
  let rest = git(["cat-file", "--batch", ...(all ? ["--batch-all-objects"] : [])], ids);
  let text = "";
  while (rest.length > 0) {
    const start = rest.indexOf("\n") + 1;
    const end = start + Number(rest.toString("latin1", 0, start).split(" ")[2]);
    text += readable(rest.subarray(start, end));
    rest = rest.subarray(end + 1);
  }
  return text;
}

/** A git host for the enclosing file. Each call gives a project on it, with Ana's clone. */
export function useProjects() {
  const backend = useBackend("git-http");
  return async (...flags: string[]) => {
    const [host, box] = [backend(), sandbox()];
    const name = host.create(...flags);
    const url = host.urlOf(name);
    const ana = box.machine("ana", "laptop", SIGNED_IN).project({ "README.md": `# ${name}\n` });
    ana.git("remote", "add", "origin", url);
    const publish = async () => {
      ana.git("add", ".");
      ana.git("commit", "-m", "Work");
      await online(ana, "push", "origin", "main");
    };
    await publish();

    /** A machine whose `ssh` is a script. It logs its arguments, and serves the host's folder under any name. */
    const withSsh = (user: string, env = {}) => {
      const machine = box.machine(user, "desk", { PATH: `${box.path("bin")}:${process.env.PATH}`, ...env });
      box.write({
        "ssh.log": "",
        "bin/ssh": `#!/bin/sh
case " $* " in *" -G "*) echo "hostname git.example.test"; exit;; esac
echo "$*" >> '${box.path("ssh.log")}'
for last; do :; done
cd '${host.box.dir}' && exec sh -c "$(echo "$last" | sed "s|'/acme|'acme|")"
`,
      });
      chmodSync(box.path("bin/ssh"), 0o755);
      machine.home.write({ ".gitconfig": machine.home.read(".gitconfig") + host.webSettings() });
      return machine;
    };
    return { host, box, name, url, dir: host.dirOf(name), ana, publish, withSsh };
  };
}
