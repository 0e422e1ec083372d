import assert from "node:assert/strict";
import { isInside } from "../../../base/files/paths.ts";
import { type HookEvent, type HookProtocol, sizeIn } from "../hooks.ts";

import { type Checks, needed, type Subject } from "./subject.ts";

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

export const HOOKS: Checks = {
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
