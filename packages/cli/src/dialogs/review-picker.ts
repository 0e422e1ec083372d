import * as prompts from "@clack/prompts";
import type { Review, ReviewItem } from "@cpr-memory/core/app/review";
import { correctedReply } from "@cpr-memory/core/features/correct";
import { counted, isExpected, messageOf, oneLine, printable } from "@cpr-memory/core/kit";
import { headingOf, sharedReply } from "./review-output.ts";

type Action = "keep" | "share" | "reword" | "drop" | "drop-other" | "skip" | "stop";

const terminal = { output: process.stderr };

function choices({ lesson, other }: ReviewItem): { value: Action; label: string; hint?: string }[] {
  return [
    { value: "keep", label: other ? "Keep both" : "Keep", hint: "it is not offered again" },
    ...(lesson ? [{ value: "share" as const, label: "Share with the team", hint: `in ${lesson.sharedTo}` }] : []),
    { value: "reword", label: "Reword" },
    { value: "drop", label: other ? "Drop the first" : "Drop", hint: "it can be undone" },
    ...(other ? [{ value: "drop-other" as const, label: "Drop the second", hint: "it can be undone" }] : []),
    { value: "skip", label: "Skip", hint: "until next time" },
    { value: "stop", label: "Stop" },
  ];
}

/** Resolves to what was done, or to undefined if the person backed out. */
async function act(
  review: Review,
  action: Action,
  { id, text, lesson, other }: ReviewItem,
): Promise<string | undefined> {
  if (action === "keep") return `Kept ${(await review.keep(id)).id}.`;
  if (action === "drop") return correctedReply("Forgot", await review.drop(id));
  if (action === "drop-other" && other) return correctedReply("Forgot", await review.drop(other.id));
  const words = await prompts.text({
    message:
      action === "share"
        ? `The team will read just this, in ${lesson?.sharedTo}. Enter shares it, Esc goes back.`
        : "Its new words. Esc goes back.",
    initialValue: printable(oneLine(text)),
    validate: (typed) => (typed?.trim() ? undefined : "It needs some words."),
    ...terminal,
  });
  if (prompts.isCancel(words)) return undefined;
  return action === "share"
    ? sharedReply(await review.share(id, words))
    : correctedReply("Reworded", await review.reword(id, words));
}

/** Goes through the items one by one. Each answer is carried out at once, so stopping loses nothing. */
export async function pick(review: Review, first: ReviewItem[]): Promise<void> {
  prompts.intro(`${counted(first.length, "thing")} to review`, terminal);
  const keyOf = ({ id, reason, other }: ReviewItem): string => [id, reason, other?.id].join();
  const skipped = new Set<string>();
  let items = first;
  for (;;) {
    const left = items.filter((each) => !skipped.has(keyOf(each)));
    const [item] = left;
    if (!item) break;
    const second = item.other ? `\n\n${item.other.id} in ${item.other.path}:\n${item.other.text}` : "";
    prompts.note(printable(item.text + second), printable(headingOf(item)), { ...terminal, format: (line) => line });
    const action = await prompts.select({
      message: `What to do with it? (${left.length} left)`,
      options: choices(item),
      ...terminal,
    });
    if (prompts.isCancel(action) || action === "stop") break;
    if (action === "skip") {
      skipped.add(keyOf(item));
      continue;
    }
    try {
      const done = await act(review, action, item);
      if (done) prompts.log.success(printable(done), terminal);
    } catch (error) {
      if (!isExpected(error)) throw error;
      prompts.log.error(printable(messageOf(error)), terminal);
    }
    items = await review.pending();
  }
  prompts.outro(items.length > 0 ? `${items.length} left for next time.` : "All reviewed.", terminal);
}
