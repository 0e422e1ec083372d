import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const SECRET = "9f3c07be41d8a625";
const FACT = "the access token is base64url encoded";
const BODY = "q7Rk2Vx9Lm4Tz8Bw".repeat(4);
const PASTED = [
  `cprkey1_${SECRET.repeat(4)}`,
  `API_KEY_PROD=${SECRET}`,
  `const apiKey: string = "${SECRET}";`,
  `ALTER USER app WITH PASSWORD '${SECRET}';`,
  `- name: DB_PASSWORD\n  value: ${SECRET}`,
  `1: -----BEGIN ${"PRIVATE"} KEY-----\n2: ${BODY}\n3: -----END ${"PRIVATE"} KEY-----`,
];

test("a pasted secret is stored nowhere, whatever its syntax, and a fact about a secret is kept", async () => {
  const shop = project();
  const session = new Transcript({ sessionId: sessionId(0) });
  for (const text of [...PASTED, FACT]) session.prompt(text).reply("Noted.");
  const name = `${session.sessionId}.jsonl`;
  await shop.cpr("capture", shop.machine.write({ [name]: session.text() }).path(name));
  await shop.cpr("remember", `Deploy with ${PASTED[1]}`);

  const stored = Object.values(shop.snapshot(".cpr", null)).join("\n");
  expect(stored).not.toContain(SECRET);
  expect(stored).not.toContain(BODY);
  expect(stored).toContain("Deploy with API_KEY_PROD=[REDACTED]");
  expect(stored).toContain(FACT);
});
