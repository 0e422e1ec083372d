import { join } from "node:path";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { holds, type Label, readLabels } from "../support/labels.ts";
import type { Suite } from "../support/suite.ts";

const suite: Suite = {
  scales: false,
  async run({ box, data, report, skip }) {
    if (!data) return skip("it needs --data");
    const encoder = new Tiktoken(o200k);
    const tokens = (text: string) => encoder.encode(text, [], []).length;
    const labels = readLabels(join(data, "lessons/labels.jsonl"));
    const sessions = [...new Set(labels.map(({ session }) => session))];
    const briefAfter = async (machine: string, stored: string[]) => {
      const shop = box.machine("ana", machine).project();
      for (const session of stored) await shop.cpr("capture", join(data, session));
      await shop.idle();
      return shop.cpr("resume");
    };
    const share = (name: string, items: Label[], briefOf: (label: Label) => string, atLeast?: number) => {
      const held = items.filter((label) => holds(briefOf(label), label)).length;
      report({ name: `${name} (${held} of ${items.length})`, value: (100 * held) / items.length, unit: "%", atLeast });
    };
    const ofKind = (kind: Label["kind"]) => labels.filter((label) => label.kind === kind);

    const briefs = new Map<string, string>();
    for (const [index, session] of sessions.entries()) briefs.set(session, await briefAfter(`m${index}`, [session]));
    const own = ({ session }: Label) => briefs.get(session) ?? "";
    share("One session stored: items in the brief", labels, own, 80);
    share("  causes only", ofKind("cause"), own, 70);
    const mean = [...briefs.values()].reduce((sum, brief) => sum + tokens(brief), 0) / briefs.size;
    report({ name: `  mean size of ${briefs.size} briefs`, value: mean, unit: "tokens", atMost: 1200 });

    const brief = await briefAfter("all", sessions);
    share("All stored: rules in the brief", ofKind("rule"), () => brief, 55);
    share("  items of any kind", labels, () => brief);
    report({ name: "  size of the brief", value: tokens(brief), unit: "tokens", atMost: 2000 });
  },
};

export default suite;
