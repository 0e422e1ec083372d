import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { applyChanges } from "../../base/files/changes.ts";
import { isInside } from "../../base/files/paths.ts";
import type { Environment } from "../../base/places/home.ts";
import { findProject } from "../../base/places/project.ts";
import type { TestFunction } from "../storage/conformance.ts";
import type { Agent } from "./agent.ts";
import { type HookEvent, type HookMoment, type HookProtocol, sizeIn } from "./hooks.ts";
import { AGENT_COMMANDS, type SetupPlan, type SetupTarget } from "./setup.ts";
import type { SessionEvent, TranscriptSource } from "./transcripts.ts";

/** Temporary folders for one test, and what its session is to hold. */
export interface TestPlace {
  /** An empty project. */
  root: string;
  home: string;
  env: Environment;
  sessionId: string;
  prompt: string;
  reply: string;
}

export interface SampleSession {
  /** Its locator. */
  transcript: string;
  /** The file that the agent appends to. The suite cuts it at every byte, so keep it to a few kilobytes. */
  file?: string;
  /** Where there is no such file: writes the session's next piece, and returns false if there was none left. */
  grow?(): boolean | Promise<boolean>;
}

/** What the agent's client would write and send. Each is needed only if the agent has the part that it is for. */
export interface AgentSamples {
  /** Variables, besides HOME, that keep the agent inside `home`. */
  env?(home: string): Environment;
  /** `hooks`: a payload of that session in `root` for each moment that the agent has. The prompt's holds `prompt`. */
  payloads?(place: TestPlace): Partial<Record<HookMoment["type"], string>>;
  /** `hooks`: the text that the client takes from a reply. Default: any string in its JSON, or else all of it. */
  delivered?(reply: string): string;
  /** `transcripts`: stores that session, started in `root`, with `prompt` and `reply` in it. */
  session?(place: TestPlace): SampleSession | Promise<SampleSession>;
  /** `setup`: files that the user had before cpr, by absolute path. Lay them out oddly. */
  settings?(place: TestPlace): Record<string, string>;
}

interface Subject extends TestPlace {
  agent: Agent;
  samples: AgentSamples;
}

type Checks = Record<string, (subject: Subject) => Promise<void>>;

function needed<T>(value: T | undefined, what: string): T {
  assert.ok(value, `${what} is missing`);
  return value;
}

function eventsOf(subject: Subject): { hooks: HookProtocol; events: [string, HookEvent][] } {
  const hooks = needed(subject.agent.hooks, "hooks");
  const payloads = Object.entries(needed(subject.samples.payloads?.(subject), "The sample `payloads`"));
  assert.ok(payloads.length > 0, "there are no payloads");
  const parse = (type: string, payload: string): HookEvent =>
    needed(hooks.parse(payload, subject.env), `The event for ${type}`);
  return { hooks, events: payloads.map(([type, payload]) => [type, parse(type, payload)]) };
}

function textsIn(reply: string): string[] {
  const texts = [reply];
  try {
    JSON.parse(reply, (_, value) => (typeof value === "string" ? texts.push(value) : value));
  } catch {
    // Plain text.
  }
  return texts;
}

const HOOKS: Checks = {
  async "each payload gives its moment, its session and a folder in the project"(subject) {
    for (const [type, event] of eventsOf(subject).events) {
      assert.equal(event.type, type);
      assert.equal(event.sessionId, subject.sessionId, type);
      assert.ok(isInside(subject.root, event.cwd), `${type} has the folder ${event.cwd}`);
      assert.equal(typeof event.installedBy, "string", type);
      if (event.type === "prompt") assert.equal(event.text, subject.prompt);
    }
  },

  async "a payload that cpr has no use for gives no event"({ agent, env }) {
    for (const payload of ["{}", '{"unheard_of":[1]}']) assert.equal(agent.hooks?.parse(payload, env), undefined);
  },

  async "a reply as long as the limit holds its text whole, and is empty where none is allowed"(subject) {
    const { hooks, events } = eventsOf(subject);
    assert.ok(Number.isInteger(hooks.replyLimit) && hooks.replyLimit > 0, "replyLimit must be a whole number above 0");
    const piece = '[x] "naïve" \\ 価格 🙂\n';
    const pieces = piece.repeat(Math.floor(hooks.replyLimit / sizeIn(hooks.replyUnit, piece)));
    const text = pieces + ".".repeat(hooks.replyLimit - sizeIn(hooks.replyUnit, pieces));
    const allowed = events.filter(([, event]) => hooks.canReply?.(event) ?? true);
    assert.ok(allowed.length > 0, "no moment takes a reply");
    for (const [type, event] of events) {
      const reply = hooks.reply(event, text);
      const { delivered } = subject.samples;
      const holds = (delivered && reply ? [delivered(reply)] : textsIn(reply)).some((each) => each.includes(text));
      if (allowed.some(([each]) => each === type)) assert.ok(holds, `${type} loses text, though canReply allows it`);
      else assert.ok(!holds, `${type} gives text, though canReply refuses it`);
    }
  },
};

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

const TRANSCRIPTS: Checks = {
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

/** Every file of the project and the home folder, with its bytes. */
function filesIn({ root, home }: TestPlace): Record<string, string> {
  const paths = [root, home].flatMap((top) =>
    readdirSync(top, { recursive: true, encoding: "utf8" }).map((name) => join(top, name)),
  );
  return Object.fromEntries(
    paths.flatMap((path) => (statSync(path).isFile() ? [[path, readFileSync(path, "latin1")]] : [])),
  );
}

async function installTwiceAndRemove(
  subject: Subject,
  scope: SetupTarget["scope"],
  own: Record<string, string>,
): Promise<void> {
  const { agent, env, root } = subject;
  for (const [path, text] of Object.entries(own)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const setup = await needed(agent.setup?.(env), "setup");
  const project = findProject(root);
  const target: SetupTarget = { scope, project, receiptsDir: join(dirname(root), "receipts") };
  const script = join(dirname(root), "cpr.cjs");
  writeFileSync(script, "");
  const install = (): SetupPlan =>
    setup.install(target, { launcher: [process.execPath, script], allowed: AGENT_COMMANDS, statusLine: true });
  const apply = ({ changes }: SetupPlan): void => {
    for (const { path } of changes) assert.ok(isInside(dirname(root), path), `${path} lies outside the test's folders`);
    applyChanges(changes);
  };

  const before = filesIn(subject);
  assert.deepEqual(setup.inspect(project, target.receiptsDir).hooks, []);
  assert.deepEqual(setup.uninstall(target).changes, [], "there is nothing to uninstall yet");
  const plan = install();
  assert.deepEqual(filesIn(subject), before, "a plan must write nothing");
  apply(plan);
  const { hooks, problems } = setup.inspect(project, target.receiptsDir);
  assert.deepEqual(hooks, [scope]);
  assert.deepEqual(problems, []);
  assert.deepEqual(install().changes, [], "a second install must change nothing");
  apply(setup.uninstall(target));
  assert.deepEqual(filesIn(subject), before);
}

const SETUP: Checks = Object.fromEntries(
  (["project", "user"] as const).flatMap((scope): [string, Checks[string]][] => [
    [
      `installing twice for the ${scope}, then uninstalling, leaves no file`,
      (subject) => installTwiceAndRemove(subject, scope, {}),
    ],
    [
      `installing twice for the ${scope}, then uninstalling, gives the user's files back byte for byte`,
      (subject) =>
        installTwiceAndRemove(subject, scope, needed(subject.samples.settings?.(subject), "The sample `settings`")),
    ],
  ]),
);

/** Registers the tests that an agent must pass, for the parts that it has. Setup's need `git`. */
export function testAgent(test: TestFunction, agent: Agent, samples: AgentSamples): void {
  const checks = { ...(agent.hooks && HOOKS), ...(agent.transcripts && TRANSCRIPTS), ...(agent.setup && SETUP) };
  for (const [name, check] of Object.entries(checks)) {
    test(name, async () => {
      const top = realpathSync.native(mkdtempSync(join(tmpdir(), "cpr-agent-")));
      const [root, home] = [join(top, "my shop"), join(top, "home")];
      try {
        for (const folder of [root, home]) mkdirSync(folder);
        if (name in SETUP)
          execFileSync("git", ["init", "--quiet", root], { env: { PATH: process.env.PATH, HOME: home } });
        await check({
          agent,
          samples,
          root,
          home,
          env: { HOME: home, USERPROFILE: home, ...samples.env?.(home) },
          sessionId: "0199a213-81c0-7800-8aa1-bbab2a035a53",
          prompt: "Price the marmalade in € and 円 🙂",
          reply: "The gooseberry jam is priced too.",
        });
      } finally {
        rmSync(top, { recursive: true, force: true });
      }
    });
  }
}
