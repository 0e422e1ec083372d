import { shorten } from "../../base/wording.ts";
import { withoutMarks } from "../../model/documents/stamp.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { sectionKey } from "../../model/session-log/log-layout.ts";
import { parseSessionLog, splitDated } from "../../model/session-log/log-parse.ts";
import type { Unit, Zone } from "../../ports/search-index.ts";
import { nameOf, type SearchedFile } from "./areas.ts";
import { mentionedFiles } from "./mentions.ts";
import { pieces, WEIGHTS } from "./weights.ts";

type Standing = Omit<Zone, "line">;

const SUMMARY: Standing = { weight: WEIGHTS.summary };
const CONVERSATION: Standing = { weight: WEIGHTS.conversation };
const ABANDONED: Standing = { weight: WEIGHTS.abandoned, mark: "abandoned" };

/** The line, from 0, of the heading that a log's conversation lies under. -1 if there is none. */
export function conversationStart(lines: string[]): number {
  return lines.findIndex((line) => /^#{1,3} /.test(line) && sectionKey(line) === "raw");
}

/** A rewound turn is marked on its heading in a conversation, and on its list item in a digest. */
function standings(lines: string[], conversationFrom: number): Standing[] {
  let rewound = false;
  return lines.map((line, index) => {
    if (index < conversationFrom) {
      if (/^\S/.test(line)) rewound = line.startsWith("- (abandoned) ");
      return rewound ? ABANDONED : SUMMARY;
    }
    if (index === conversationFrom || /^#{2,3} (?:Turn )?\d/.test(line))
      rewound = line.trimEnd().endsWith("(abandoned)");
    return rewound ? ABANDONED : CONVERSATION;
  });
}

/** A session log or digest, or, with `isRaw`, a part of a conversation, which takes what it does not say from `digest`. */
export function sessionUnits(file: SearchedFile, written: string[], isRaw: boolean, digest?: SessionLog): Unit[] {
  const lines = written.map(withoutMarks);
  const own = parseSessionLog(lines.join("\n"));
  const log = digest ?? own;
  const names = file.path.replace(/\.\w+$/, "").split("/");
  const named = splitDated((isRaw ? names[1] : names.at(-1)) ?? "");
  const id = own.sessionId ?? log.sessionId;
  const topic = (isRaw && !digest ? "" : log.topic) || named.rest;
  const day = (log.started ?? named.time ?? log.lastActivity)?.match(/^\d{4}-\d\d-\d\d/)?.[0];
  const start = conversationStart(lines);
  const standing = standings(lines, isRaw ? 0 : start < 0 ? lines.length : start);

  return pieces(lines, 0, lines.length).map(([from, to]) => {
    const text = lines.slice(from, to).join("\n");
    const modified = from === 0 ? own.files.map(({ path }) => path.replaceAll("\\", "/")) : [];
    return {
      group: id ? `session:${id}` : nameOf(file),
      id,
      kind: "session",
      level: "L3",
      title: shorten(topic || (names.at(-1) ?? ""), 120),
      context: shorten(topic, 200),
      line: from + 1,
      text,
      zones: standing
        .slice(from, to)
        .flatMap((each, index) =>
          index > 0 && each === standing[from + index - 1] ? [] : { ...each, line: from + index + 1 },
        ),
      author: own.author ?? log.author,
      branch: own.branch ?? log.branch,
      day,
      files: [...new Set([...modified, ...mentionedFiles(text)])],
    };
  });
}
