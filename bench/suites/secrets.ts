import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sessionId, Transcript } from "../../test/support/transcript.ts";
import type { Suite } from "../support/suite.ts";

interface Cases {
  secrets(seed: number): { name: string; text: string; secret: string }[];
  harmless(seed: number): { name: string; text: string }[];
}

const SEEDS = [1, 2, 3];
/** A secret counts as stored if this many of its characters in a row are. */
const PART = 8;

function isStored(secret: string, stored: string): boolean {
  const starts = Array.from({ length: Math.max(1, secret.length - PART + 1) }, (_, start) => start);
  return starts.some((start) => stored.includes(secret.slice(start, start + PART)));
}

const suite: Suite = {
  scales: false,
  async run({ box, data, report, skip }) {
    const file = data && join(data, "secrets/cases.mjs");
    if (!file || !existsSync(file)) return skip("it needs --data with secrets/cases.mjs");
    const cases: Cases = await import(pathToFileURL(file).href);
    const machine = box.machine();

    /** All that is in the memory folder after a session in which each text was a prompt. */
    async function captured(name: string, texts: { text: string }[]): Promise<string> {
      const project = machine.project({}, {}, name);
      const session = new Transcript({ sessionId: sessionId(0) });
      for (const { text } of texts) session.prompt(text).reply("Noted.");
      const transcript = `${name}/${session.sessionId}.jsonl`;
      await project.cpr("capture", box.write({ [transcript]: session.text() }).path(transcript));
      const stored = Object.values(project.snapshot(".cpr", null)).join("\n");
      if (!stored.includes("Noted.")) throw new Error("The session was not captured.");
      return stored;
    }

    const counts = { secrets: 0, stored: 0, harmless: 0, changed: 0 };
    for (const seed of SEEDS) {
      const secrets = cases.secrets(seed);
      const harmless = cases.harmless(seed);
      const withSecrets = await captured(`secrets-${seed}`, secrets);
      const withHarmless = await captured(`harmless-${seed}`, harmless);
      counts.secrets += secrets.length;
      counts.harmless += harmless.length;
      counts.stored += secrets.filter(({ secret }) => isStored(secret, withSecrets)).length;
      counts.changed += harmless.filter(({ text }) => !withHarmless.includes(text)).length;
    }
    report({ name: "Secrets stored", value: counts.stored, unit: `of ${counts.secrets}`, atMost: 1 });
    report({ name: "Harmless lines changed", value: counts.changed, unit: `of ${counts.harmless}`, atMost: 0 });
  },
};

export default suite;
