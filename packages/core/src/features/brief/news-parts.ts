import { toMinute } from "../../base/time.ts";
import { shorten } from "../../base/wording.ts";
import type { Document } from "../../model/documents/document.ts";
import type { Identity } from "../../workspace/config/identity.ts";
import type { LoggedEvent } from "../../workspace/memory/event-log.ts";
import type { Part } from "./part.ts";

const EVENTS = 5;

/** A compaction is no change to memory, and neither a removed file nor a superseded decision may come back as an event. */
export function isNews({ action, text }: LoggedEvent, supersededTitles: string[]): boolean {
  return action !== "compaction" && action !== "rm" && !(action === "decide" && supersededTitles.includes(text));
}

/** The last five events, those of other people and machines first. */
export function eventPart(recent: LoggedEvent[], identity: Identity): Part {
  const isMine = ({ author, machine }: LoggedEvent): boolean =>
    machine === identity.machine && author === identity.author;
  const items = [...recent.filter((event) => !isMine(event)), ...recent.filter(isMine)]
    .slice(0, EVENTS)
    .map((event) => {
      const who = isMine(event) ? "" : ` ${event.author}@${event.machine}`;
      return {
        text: `${toMinute(event.time).slice(0, 16)}${who} ${event.action}: ${shorten(event.text, 90)}`,
        echoes: event.action.startsWith("knowledge") ? event.text.replace(/^.*?: /, "") : event.text,
        verbatim: true,
      };
    });
  return { heading: "Latest changes", items, floor: 0.04, noun: ["event", "events"], more: "cpr log" };
}

/** What went wrong in cpr itself, and what needs a person. */
export function noticePart(notices: string[]): Part {
  const items = notices.map((text) => ({ text: shorten(text, 300), verbatim: true }));
  const noun: Part["noun"] = ["notice", "notices"];
  return { heading: "Notices", items, floor: 0.05, essential: { count: 3, rank: 0 }, noun, more: "cpr status" };
}

/** Where the rest of L2 is. A file of patterns also gives their names, which is what makes one worth opening. */
export function pointerPart(topics: string[], patterns: { label: string; document: Document }[]): Part {
  const named = patterns.flatMap(({ label, document }) => {
    const titles = document.entries.flatMap(({ kind, title }) => (kind === "use" ? [] : title));
    return titles.length > 0 ? `${label}: ${titles.join("; ")}` : [];
  });
  const items = [...topics, ...named].map((text) => ({ text, verbatim: true }));
  return { heading: "On demand", items, floor: 0.04, noun: ["pointer", "pointers"], more: "cpr resume --full" };
}
