const args = process.argv.slice(2);
const [name, agent] = args;

// A hook runs on every turn, so it goes round the command-line parser. The worker is no command at all.
if (name === "hook" && agent && args.length === 2 && !agent.startsWith("-")) {
  void import("./hooks/run.ts").then(({ runHook }) => runHook(agent));
} else if (name === "worker" && args.length === 1) {
  void import("./worker/run.ts").then(({ runWorker }) => runWorker());
} else if (name === "search" && args.length > 1 && !args.some((word) => word.startsWith("-"))) {
  // With no option there is nothing to parse, and loading the parser would take as long as the search.
  void import("./search/run.ts").then(({ runPlainSearch }) => runPlainSearch(args.slice(1)));
} else {
  void import("./program.ts").then(({ run }) => run(args));
}
