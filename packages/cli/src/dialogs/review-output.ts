import type { ReviewItem } from "@cpr-memory/core/app/review";
import { recordedRemarks } from "@cpr-memory/core/features/correct";
import { oneLine } from "@cpr-memory/core/kit";
import type { Recorded } from "@cpr-memory/core/workspace";

const LISTED = 20;

export function headingOf({ id, kind, path, why, lesson }: ReviewItem): string {
  return `${id} ${lesson ? `${lesson.kind}, by the ${lesson.by} on ${lesson.date}` : `${kind} in ${path}`}: ${why}`;
}

/** All of the text is shown, since it has left the private space. */
export function sharedReply(recorded: Recorded): string {
  const { id, path, text } = recorded;
  const remarks = recordedRemarks(recorded, (old) => `run: cpr forget ${old}`);
  return [`Shared with the team in ${path} (${id}): ${text}`, ...remarks].join("\n");
}

export function listOf(items: ReviewItem[], all: boolean): string {
  if (items.length === 0) return "Nothing to review.";
  const shown = all ? items : items.slice(0, LISTED);
  return [
    ...shown.flatMap((item) => [
      headingOf(item),
      `  ${oneLine(item.text)}`,
      ...(item.other ? [`  ${item.other.id} in ${item.other.path}: ${oneLine(item.other.text)}`] : []),
    ]),
    ...(shown.length < items.length ? [`and ${items.length - shown.length} more (cpr review --all)`] : []),
    "",
    "Answer with cpr review --keep ID, --share ID, --drop ID or --reword ID --text TEXT.",
  ].join("\n");
}
