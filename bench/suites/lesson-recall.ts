import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getEncoding } from "js-tiktoken";
import type { TestProject } from "../../test/support/sandbox.ts";
import { holds, readLabels } from "../support/labels.ts";
import { type Recorded, recordedSessions } from "../support/recorded.ts";
import type { Context, Suite } from "../support/suite.ts";

const encoding = getEncoding("o200k_base");
const tokens = (text: string): number => encoding.encode(text, [], []).length;

async function storing({ box }: Context, name: string, transcripts: string[]): Promise<TestProject> {
  const shop = box.machine("ana", name).project();
  await shop.cpr("capture", ...transcripts);
  return shop;
}

async function said(shop: TestProject, session_id: string, prompt?: string): Promise<string> {
  const [event, fields] =
    prompt === undefined ? ["SessionStart", { source: "startup" }] : ["UserPromptSubmit", { prompt }];
  const { context } = await shop.hook(event, { ...fields, session_id });
  if (shop.exists(".cpr/.state/hook.log")) throw new Error(shop.read(".cpr/.state/hook.log"));
  return context;
}

async function questions(context: Context, data: string): Promise<void> {
  const labels = readLabels(join(data, "lessons/labels.jsonl"));
  const shop = await storing(context, "all", [...new Set(labels.map(({ session }) => join(data, session)))]);
  let [briefed, told, found, spent] = [0, 0, 0, 0];
  for (const [index, label] of labels.entries()) {
    const brief = await said(shop, `asking-${index}`);
    const reminder = await said(shop, `asking-${index}`, label.question);
    const { results } = await shop.json("search", label.question, "--limit", "5");
    if (holds(brief, label)) briefed++;
    if (holds(brief, label) || holds(reminder, label)) told++;
    if (results.some(({ snippet }) => holds(snippet, label))) found++;
    spent += tokens(reminder);
  }
  const share = (count: number) => ({ value: (100 * count) / labels.length, unit: "%" });
  context.report({ name: `Of ${labels.length} items, in the brief or the reminder`, ...share(told), atLeast: 40 });
  context.report({ name: "  in the brief alone", ...share(briefed) });
  context.report({ name: "  a question's reminder, mean", value: spent / labels.length, unit: "tokens", atMost: 400 });
  context.report({ name: "In the first five snippets of search", ...share(found), atLeast: 45 });
}

/** Sessions that were collected together, or else that ran in folders of one name, are one project's. */
function projectOf({ path }: Recorded): string {
  const collected = /lessons[\\/]transcripts[\\/]([^\\/]+)/.exec(path)?.[1];
  return collected ?? /"cwd": ?"[^"]*?([^"\\/]+)"/.exec(readFileSync(path, "utf8"))?.[1] ?? path;
}

async function quiet(context: Context, data: string): Promise<void> {
  const all = recordedSessions([join(data, "transcripts"), join(data, "lessons/transcripts")]);
  const sessions = all.map((session) => ({ ...session, project: projectOf(session) }));
  let [prompts, spent] = [0, 0];
  for (const [index, session] of sessions.entries()) {
    const others = sessions.filter((other) => other !== session && other.project === session.project);
    if (others.length === 0 || session.prompts.length === 0) continue;
    const shop = await storing(
      context,
      `own-${index}`,
      others.map(({ path }) => path),
    );
    await said(shop, "replay");
    for (const prompt of session.prompts) spent += tokens(await said(shop, "replay", prompt));
    prompts += session.prompts.length;
  }
  const name = `${prompts} prompts against their project's other sessions, mean`;
  context.report({ name, value: spent / prompts, unit: "tokens", atMost: 80 });

  // With no brief, and each prompt in a new session, so that nothing is held back for having been said.
  let [sent, injected] = [0, 0];
  for (const project of new Set(sessions.map((session) => session.project))) {
    const own = sessions.filter((session) => session.project === project);
    if (own.length < 2) continue;
    const shop = await storing(
      context,
      `unrelated-${sent}`,
      own.map(({ path }) => path),
    );
    for (const prompt of sessions.flatMap((session) => (session.project === project ? [] : session.prompts))) {
      if (await said(shop, `prompt-${sent++}`, prompt)) injected++;
    }
  }
  context.report({
    name: `Of ${sent} prompts against another project's sessions, those that inject anything`,
    value: (100 * injected) / sent,
    unit: "%",
    atMost: 2,
  });
}

const suite: Suite = {
  scales: false,
  async run(context) {
    if (!context.data) return context.skip("it needs --data");
    await questions(context, context.data);
    await quiet(context, context.data);
  },
};

export default suite;
