import { Argument, type Command } from "commander";
import { withExamples } from "../command.ts";
import { bashCompletion } from "../completion/bash.ts";
import { treeOf, withAliases } from "../completion/tree.ts";
import { zshCompletion } from "../completion/zsh.ts";
import { buildProgram } from "../program.ts";
import { print } from "../terminal/output.ts";

const SHELLS = { bash: bashCompletion, zsh: zshCompletion };

export default function define(command: Command): void {
  withExamples(command, 'eval "$(cpr completion bash)"', "cpr completion zsh > ~/.zfunc/_cpr")
    .addArgument(new Argument("<shell>", "the shell").choices(Object.keys(SHELLS)))
    .action(async (shell: keyof typeof SHELLS) =>
      print(SHELLS[shell](withAliases(treeOf(await buildProgram(() => true))))),
    );
}
