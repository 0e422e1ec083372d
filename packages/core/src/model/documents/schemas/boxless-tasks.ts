import { findFields } from "../fields.ts";
import type { Block, Outline } from "../outline.ts";
import type { Span } from "../schema.ts";
import { blocksUnder, blockText, contentBlocks, spanOf } from "../split.ts";
import { findStamp } from "../stamp.ts";
import { tableRows } from "../table.ts";

// Many task lists have no checkboxes. There the heading says what is done, and a task may be a heading or a table's row.

const DONE =
  /^[^\p{L}]*(?:recently )?(?:done|completed?|finished|shipped|closed|fixed|resolved|archived?|what works|erledigt|hecho|terminé|готово|сделано|已?完成|完了|완료)(?: tasks?| items?| work)?(?![\p{L} ]*\p{L})/iu;
const TASKS =
  /\b(?:to.?dos?|tasks?|backlog|next|now|later|soon|someday|current|active|open|progress|doing|blocked|planned|pending|roadmap|bugs?|ideas?|priority|left)\b|待办|任务/i;
const NO_TASKS =
  /^[^\p{L}]*(?:notes?|legend|key|links?|references?|resources|about.*|overview|context|background|guidelines|conventions|format|template|how to .*|usage.*|(?:table of )?contents|status)[^\p{L}]*$/iu;
const DONE_MARK = /^(?:~~.*~~|[✅✓✔☑]|\W*DONE\b)|(?:[✅✓✔☑]\uFE0F?|[([]done[)\]])$/u;
const DONE_WORD = /^\W*(?:done|completed?|finished|closed|shipped)\b|^[✅✓✔☑]/iu;
const STATUS = new Set(["status"]);
const NOTHING = /^[^\p{L}\d]*(?:none|nothing(?: yet)?|n\/a|tbd)?\W*$/iu;
const FIELD = /^(?:\*\*|__)[^*_]{1,40}(?::(?:\*\*|__)|(?:\*\*|__):)/;

/** A status that is written down counts for more than the heading above. */
function task(outline: Outline, span: Span, title: string, inDone: boolean): Span {
  const below = Array.from({ length: span.to - span.from - 1 }, (_, index) => span.from + 1 + index);
  const status =
    span.implied?.fields?.status ?? findFields(outline, below, STATUS).find(({ name }) => name === "status")?.value;
  const checked = status ? DONE_WORD.test(status) : inDone || DONE_MARK.test(title);
  return { ...span, implied: { ...span.implied, checked } };
}

/** `hasBox` says whether a block is, or holds, an item with a checkbox. */
export function boxlessTasks(outline: Outline, hasBox: (block: Block) => boolean): Span[] {
  const blocks = contentBlocks(outline).filter(
    ({ section, heading }) => ![...section, heading].some((name) => NO_TASKS.test(name)),
  );
  // Among boxes that a person typed, a plain item is a remark. One that cpr added says nothing of their style.
  const typedBoxes = blocks.filter(
    (block) => hasBox(block) && !findStamp(outline.lines[block.from]?.visible ?? "")?.author,
  );
  const boxed = new Set(typedBoxes.map(({ section }) => section.join("\n")));
  const spans: Span[] = [];
  let announcedDone = false;
  for (const [index, block] of blocks.entries()) {
    if (block.from < (spans.at(-1)?.to ?? 0)) continue;
    const words = blockText(outline, block);
    const inDone = block.section.some((heading) => DONE.test(heading));
    if (block.type !== "item")
      announcedDone = block.type === "paragraph" && (DONE.test(words) || /\bcompleted\W*$/i.test(words));
    if (block.type === "table") {
      const rows = tableRows(outline, block, "task", /^(?:task|to ?do|item|title|description|what|feature)$/);
      spans.push(...rows.map((row) => task(outline, row, row.implied?.title ?? "", inDone)));
    } else if (block.type === "item") {
      const heading = block.section.at(-1) ?? "";
      const isRemark = boxed.has(block.section.join("\n")) && !TASKS.test(heading) && !inDone;
      const title = blockText(outline, { from: block.from, to: block.from + 1 });
      if (hasBox(block) || isRemark || NOTHING.test(title) || /^\[[ xX]?\]$/.test(title)) continue;
      spans.push(task(outline, spanOf(block, "task"), title, inDone || announcedDone));
    } else if (
      block.level > 1 &&
      block.to === block.from + 1 &&
      !NOTHING.test(words) &&
      !DONE.test(words) &&
      !(TASKS.test(words) && words.split(" ").length < 4)
    ) {
      const body = blocksUnder(blocks, index);
      const isGroup = body.some((each) => each.level > 0 || each.type === "table" || hasBox(each));
      const described =
        body.some((each) => FIELD.test(blockText(outline, each))) || body.every(({ type }) => type !== "item");
      const last = body.findLast(({ type }) => type !== "rule");
      if (
        isGroup ||
        !last ||
        !described ||
        (body[0]?.type !== "paragraph" && !FIELD.test(blockText(outline, body[0] as Block)))
      )
        continue;
      spans.push(task(outline, { kind: "task", from: block.from, to: last.to }, words, inDone));
    }
  }
  return spans;
}
