import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SessionEvent, TranscriptSource } from "../transcripts.ts";

import { type Checks, needed, type SampleSession, type Subject } from "./subject.ts";

/** A session's events as capture would gather them, with the cursor stored as JSON between readings. */
class Follower {
  events: SessionEvent[] = [];
  stored: string | undefined;

  constructor(
    private readonly open: () => Promise<TranscriptSource>,
    private readonly transcript: string,
  ) {}

  /** Each reading has a new source, as each hook is a new process. Saying the same place again is harmless. */
  async read(): Promise<{ resumed: boolean; problems: string[] }> {
    const reading = (await this.open()).read(this.transcript, this.stored && JSON.parse(this.stored));
    if (!reading.resumed) this.events = [];
    const place = (event: SessionEvent | undefined): string => JSON.stringify({ ...event, time: 0 });
    for (const event of reading.events) {
      const last = this.events.findLast(({ type }) => type === "place");
      if (event.type !== "place" || place(event) !== place(last)) this.events.push(event);
    }
    this.stored = JSON.stringify(reading.cursor());
    return { resumed: reading.resumed, problems: reading.problems() };
  }
}

async function sessionOf(
  subject: Subject,
): Promise<SampleSession & { open(): Promise<TranscriptSource>; follow(): Follower }> {
  const session = await needed(subject.samples.session?.(subject), "The sample `session`");
  const open = (): Promise<TranscriptSource> => needed(subject.agent.transcripts?.(subject.env), "transcripts");
  return { ...session, open, follow: () => new Follower(open, session.transcript) };
}

async function wholeSession(subject: Subject): ReturnType<typeof sessionOf> {
  const session = await sessionOf(subject);
  while (await session.grow?.());
  return session;
}

export const TRANSCRIPTS: Checks = {
  async "a machine without sessions has none, and a stranger's file is not taken for one"({
    agent,
    env,
    root,
    sessionId,
  }) {
    const source = await needed(agent.transcripts?.(env), "transcripts");
    assert.deepEqual(source.list([root]), []);
    assert.equal(source.find(sessionId, [root]), undefined);
    assert.equal(source.stat(join(root, "absent")), undefined);
    writeFileSync(join(root, "other.jsonl"), '{"level":"info","msg":"listening"}\n');
    assert.equal(source.identify(join(root, "other.jsonl")), undefined);
  },

  async "a session is listed, found and placed, and holds its prompt and reply"(subject) {
    const { root, sessionId, prompt, reply } = subject;
    const { transcript, file, open, follow } = await wholeSession(subject);
    const source = await open();
    assert.deepEqual(
      source.list([root]).filter((each) => each.sessionId === sessionId),
      [{ sessionId, transcript }],
    );
    assert.equal(source.find(sessionId, [root]), transcript);
    assert.equal(source.startedIn(transcript, [root]), root);
    if (file) assert.deepEqual(source.identify(file), { sessionId, transcript });
    const follower = follow();
    assert.deepEqual(await follower.read(), { resumed: false, problems: [] });
    for (const [type, text] of Object.entries({ prompt, reply })) {
      const found = follower.events.filter((event) => event.type === type && "text" in event && event.text === text);
      assert.equal(found.length, 1, `the ${type} must be read once`);
    }
  },

  async "a cursor survives JSON, holds no text, and gives nothing twice"(subject) {
    const follower = (await wholeSession(subject)).follow();
    await follower.read();
    const once = [...follower.events];
    assert.doesNotMatch(follower.stored ?? "", /marmalade|gooseberry/);
    assert.deepEqual(await follower.read(), { resumed: true, problems: [] });
    assert.deepEqual(follower.events, once);
  },

  async "a transcript that is cut anywhere and captured twice gives what one reading gives"(subject) {
    const { transcript, file, grow, open, follow } = await sessionOf(subject);
    const signature = async (): Promise<string | undefined> => (await open()).stat(transcript)?.signature;
    const inOneReading = async (): Promise<SessionEvent[]> => {
      const follower = follow();
      await follower.read();
      return follower.events;
    };
    const goOn = async (follower: Follower, add: () => unknown, where: string): Promise<boolean> => {
      await follower.read();
      assert.doesNotMatch(follower.stored ?? "", /marmalade|gooseberry/, `the cursor holds text ${where}`);
      const before = await signature();
      if ((await add()) === false) return false;
      assert.notEqual(await signature(), before, `the signature must change ${where}`);
      await follower.read();
      assert.deepEqual(follower.events, await inOneReading(), `the events differ ${where}`);
      return true;
    };
    if (!file) {
      const follower = follow();
      while (await goOn(follower, needed(grow, "The session's `file` or `grow`"), "as the session grows"));
      return;
    }
    const bytes = readFileSync(file);
    for (let cut = 0; cut < bytes.length; cut++) {
      writeFileSync(file, bytes.subarray(0, cut));
      await goOn(follow(), () => appendFileSync(file, bytes.subarray(cut)), `after a cut at byte ${cut}`);
    }
  },
};
