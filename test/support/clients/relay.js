// Runs a program with the scripted API on a loopback port of its own network namespace.
// The API lives in the test's process, outside that namespace, and is reached through a socket file.
import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";

const [socketFile, program, ...args] = process.argv.slice(2);

const server = createServer((inner) => {
  const outer = connect(socketFile);
  inner.pipe(outer).pipe(inner);
  inner.on("error", () => outer.destroy());
  outer.on("error", () => inner.destroy());
});

server.listen(0, "127.0.0.1", () => {
  const filled = (text) => text.replaceAll("{scripted-api}", `http://127.0.0.1:${server.address().port}`);
  const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, filled(value)]));
  const child = spawn(program, args.map(filled), { env, stdio: "inherit" });
  process.on("SIGTERM", () => child.kill("SIGKILL"));
  child.on("exit", (code) => process.exit(code ?? 137));
});
