import { resolve } from "node:path";
import { shownText, UsageError } from "@cpr-memory/core/kit";
import { files, outputFiles, settings, wordTools } from "@cpr-memory/core/workspace";
import { type Command, Option } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { type ShortenOptions, shorten } from "../shorthand/shorten.ts";
import { requireYes } from "../terminal/ask.ts";
import { readInput } from "../terminal/input.ts";
import { ENCODING_HELP, tier } from "../token-formats/options.ts";

interface Options extends Omit<ShortenOptions, "tier"> {
  tier?: ShortenOptions["tier"];
  encoding?: string;
  verify?: string;
  yes?: boolean;
}

async function run(file: string | undefined, options: Options): Promise<void> {
  const path = file ?? "-";
  if (path === "-" && process.stdin.isTTY)
    throw new UsageError("Name a Markdown file, or pipe one in: cpr ccl CLAUDE.md");
  if (path === "-" && options.verify === "-")
    throw new UsageError("The original and the rewrite cannot both come from standard input.");
  if (options.check && (options.output ?? "-") === "-") {
    throw new UsageError(`--check needs the generated file to compare with: cpr ccl ${path} -o GENERATED --check`);
  }
  const workspace = await anyWorkspace();
  const read = async (typed: string): Promise<{ path: string; text: string }> => {
    const text = await readInput(typed);
    const isMemory = typed !== "-" && workspace.get(files).locate(resolve(typed));
    return { path: typed, text: isMemory ? await shownText(text) : text };
  };
  const source = await read(path);
  const words = workspace.get(wordTools);
  const tokenizer = await words.tokenizer(options.encoding);
  if (options.verify !== undefined) {
    const { verify } = await import("../shorthand/verify.ts");
    return verify(source, await read(options.verify), tokenizer, options);
  }
  const tier = options.tier ?? workspace.get(settings).ccl.tier;
  await shorten(source, await words.compressor(), tokenizer, { ...options, tier }, (output, text) =>
    workspace.get(outputFiles).write(output, text, { confirm: (question) => requireYes(question, options) }),
  );
}

export default function define(command: Command): void {
  withExamples(
    command,
    "cpr ccl CLAUDE.md --tier T3 --diff",
    "cpr ccl docs/agent.md -o AGENTS.md",
    "cpr ccl docs/agent.md -o AGENTS.md --check",
    "cpr ccl CLAUDE.md --verify CLAUDE.short.md",
  )
    .argument("[file]", "a Markdown file, which is left as it is; - or nothing reads standard input")
    .option("--tier <tier>", "T0 verbatim, T1 layout, T2 phrases, T3 telegraphic (default: ccl.tier)", tier)
    .option("-o, --output <file>", "write the shorthand to this file")
    .option("--diff", "print what changes, as a unified diff")
    .option("--explain", "print the tokens that each rule saves")
    .option("--check", "write nothing, and fail if the --output file is out of date")
    .addOption(
      new Option(
        "--verify <rewrite>",
        "list the protected items that a rewrite lost, and fail if there are any",
      ).conflicts(["tier", "output", "diff", "explain", "check"]),
    )
    .option("--encoding <name>", ENCODING_HELP)
    .option("-y, --yes", "replace an --output file that this command did not write")
    .option("--json", "print JSON")
    .action(run);
}
