import type { TestProject } from "../support/sandbox.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

export const RULE = "From now on always use pnpm for installs, never yarn.";

/** Captures a session in which the user says this. */
export async function said(shop: TestProject, number: number, prompt: string, reply = "Done.", start?: string) {
  new Transcript({ sessionId: sessionId(number), start: start ?? `2026-03-0${number}T10:00:00Z` })
    .prompt(prompt)
    .edit(`src/file${number}.ts`)
    .reply(reply)
    .save(shop);
  await shop.cpr("capture");
}

export const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
