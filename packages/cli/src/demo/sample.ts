type Step =
  | { user: string }
  | { agent: string }
  | { tool: string; input: Record<string, string>; output: string; failed?: boolean };

const edit = (file_path: string, old_string: string, new_string: string): Step => ({
  tool: "Edit",
  input: { file_path, old_string, new_string },
  output: "The file has been updated.",
});

const tests = (received?: number): Step => ({
  tool: "Bash",
  input: { command: "npm test -- checkout" },
  output: received
    ? `Exit code 1\nFAIL test/checkout.test.ts > the total matches the invoice\nAssertionError: expected ${received} to be 3222`
    : "Tests  14 passed (14)",
  failed: received !== undefined,
});

/** A made-up session in a web shop. */
const STEPS: Step[] = [
  { user: "Some checkout totals are a cent off from the invoice. Can you find out why?" },
  { agent: "I'll start with the checkout tests." },
  tests(3221),
  {
    tool: "Read",
    input: { file_path: "src/checkout.ts" },
    output: "const total = subtotal + Math.floor(subtotal * taxRate);",
  },
  { agent: "The tax is rounded down here. Let me round it to the nearest cent." },
  edit("src/checkout.ts", "Math.floor(subtotal * taxRate)", "Math.round(subtotal * taxRate)"),
  tests(3221),
  {
    agent:
      "I tried Math.round on the order's tax, but that didn't work: the total is still a cent short. " +
      "Shall I update the expected amount in the invoice fixture?",
  },
  { user: "No. Never edit the files in test/invoices to make a test pass, they are real invoices from accounting." },
  {
    tool: "Read",
    input: { file_path: "src/invoice.ts" },
    output: "const tax = sum(lines.map((line) => Math.round(line.cents * taxRate)));",
  },
  edit("src/checkout.ts", "Math.round(subtotal * taxRate)", "sum(lines.map(taxOf))"),
  tests(),
  {
    tool: "Bash",
    input: { command: 'git commit -am "Round tax per line at checkout"' },
    output: "[fix-totals 4f2a9c1] Round tax per line at checkout\n 1 file changed, 1 insertion(+), 1 deletion(-)",
  },
  {
    agent:
      "The root cause was that checkout rounded tax once per order, while the invoice rounds it on each line. " +
      "Both round per line now, and the 14 checkout tests pass.\n\n" +
      "Still to do: refunds in src/refund.ts round per order too, so they need the same fix and a test.",
  },
];

const STEP_MS = 20_000;

/** The session as Claude Code would have recorded it in `cwd`, ending at `end`. */
export function sampleTranscript(cwd: string, end: number): string {
  const messages = STEPS.flatMap((step, index): [role: string, content: unknown][] => {
    if ("user" in step) return [["user", step.user]];
    if ("agent" in step) return [["assistant", [{ type: "text", text: step.agent }]]];
    const id = `toolu_${index}`;
    return [
      ["assistant", [{ type: "tool_use", id, name: step.tool, input: step.input }]],
      ["user", [{ type: "tool_result", tool_use_id: id, content: step.output, is_error: step.failed ?? false }]],
    ];
  });
  const records = messages.map(([role, content], index) => ({
    type: role,
    message: { role, content },
    uuid: `sample-${index}`,
    parentUuid: index > 0 ? `sample-${index - 1}` : null,
    timestamp: new Date(end - (messages.length - index) * STEP_MS).toISOString(),
    sessionId: "5a3b1e00-0000-4000-8000-000000000000",
    gitBranch: "fix-totals",
    cwd,
    ...(typeof content === "string" && { origin: { kind: "human" }, promptSource: "typed" }),
  }));
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
