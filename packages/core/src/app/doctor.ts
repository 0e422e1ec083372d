import { accessSync, constants, existsSync } from "node:fs";
import { messageOf } from "../base/errors.ts";
import { git } from "../base/places/git.ts";
import type { Environment } from "../base/places/home.ts";
import { findProject } from "../base/places/project.ts";
import { checkRemotes } from "../features/sync/wiring-remotes.ts";
import { routesOrProblem } from "../features/sync/wiring-state.ts";
import { error, type Problem, warning } from "../ports/agent/setup.ts";
import { home, plugins, project, settings } from "../workspace/context.ts";
import type { Open, Workspace } from "../workspace/open.ts";
import { type Area, asProblem, examine, hasMemory, inspectAgent } from "./status.ts";

export interface Check {
  name: Area;
  problems: Problem[];
}

/** Settings can name a compressor, tokenizer or index that no plugin has. The brief then quietly goes without. */
function unknownNames({ use }: Workspace): Problem[] {
  const { ccl, tokens, search } = use(settings);
  const named = [
    ["ccl.compressor", "compressors", ccl.compressor],
    ["tokens.encoding", "tokenizers", tokens.encoding],
    ["search.index", "indexes", search.index],
  ] as const;
  return named.flatMap(([key, kind, name]) => {
    const known = use(plugins).names(kind);
    return known.includes(name) ? [] : error(`${key} is "${name}", which no plugin has. Use ${known.join(" or ")}.`);
  });
}

function folderProblems({ use }: Workspace): Problem[] {
  const { memoryDir, stateDir, mainRoot } = use(project);
  const problems = [memoryDir, stateDir, use(home).userDir, use(home).stateDir].filter(existsSync).flatMap((folder) => {
    try {
      accessSync(folder, constants.W_OK);
      return [];
    } catch (cause) {
      return error(`Nothing can be saved in ${messageOf(cause)}.`);
    }
  });
  if (git(mainRoot, ["ls-files", "--cached", "--others", "--exclude-standard", "--", ".cpr/private"])) {
    const mend = "Put `*` in .cpr/.gitignore, and run `git rm -r --cached .cpr/private` if it was added.";
    problems.push(warning(`Git sees .cpr/private/, which holds your conversations. ${mend}`));
  }
  return problems;
}

async function remoteProblems(workspace: Workspace): Promise<Problem[]> {
  // An address that is not valid has paused sync, which says so.
  if (typeof routesOrProblem(workspace) === "string") return [];
  return (await checkRemotes(workspace)).flatMap((check) => [
    ...(check.error ? [error(check.error)] : []),
    ...check.warnings.map(warning),
  ]);
}

/** All that `cpr status` looks at, and what is too slow for it. One fault does not hide the others. */
export async function runChecks(open: Open, cwd: string, env: Environment): Promise<Check[]> {
  let workspace: Workspace;
  try {
    workspace = await open(cwd, env);
  } catch (cause) {
    return [
      { name: "settings", problems: [asProblem(cause)] },
      { name: "hooks", problems: (await inspectAgent(findProject(cwd), env)).problems },
    ];
  }
  const { areas } = await examine(workspace, true);
  if (hasMemory(workspace)) {
    areas.settings?.push(...unknownNames(workspace));
    areas.memory?.push(...folderProblems(workspace));
    areas.sync?.push(...(await remoteProblems(workspace)));
  }
  return Object.entries(areas).map(([name, problems]) => ({ name: name as Area, problems }));
}
