import { dayOf, timestamp } from "../../base/time.ts";
import { counted, oneLine, shorten } from "../../base/wording.ts";
import type { Moment, ReportContents } from "./contents.ts";
import { type Content, type Html, html, inline, panel } from "./html.ts";

const DAY_MS = 86_400_000;
/** As many as the style sheet has. */
const COLOURS = 6;
const MAX_DETAIL = 240;

const who = ({ author, machine }: Moment): string => (machine ? `${author}@${machine}` : author);
const day = ({ time }: Moment): string => (time ? dayOf(new Date(time)) : "Undated");
const clock = ({ time }: Moment): string => (time ? timestamp(new Date(time)).slice(11, 16) : "");

function grouped(moments: Moment[], key: (moment: Moment) => string): [string, Moment[]][] {
  const groups = new Map<string, Moment[]>();
  for (const moment of moments) groups.set(key(moment), [...(groups.get(key(moment)) ?? []), moment]);
  return [...groups];
}

/** A lane for each person and machine, on one axis of whole local days. */
function chart(moments: Moment[], colour: (moment: Moment) => string): Content {
  const dated = moments.filter(({ time }) => time);
  const [newest, oldest] = [dated[0], dated.at(-1)];
  if (!newest || !oldest) return false;
  const start = new Date(oldest.time).setHours(0, 0, 0, 0);
  const end = new Date(newest.time).setHours(24, 0, 0, 0);
  const x = (time: number): string => `${(((time - start) / (end - start)) * 100).toFixed(2)}%`;
  const days = Math.round((end - start) / DAY_MS);
  const ticks = Array.from({ length: days <= 31 ? days + 1 : 0 }, (_, index) =>
    x(start + ((end - start) * index) / days),
  );

  const mark = (moment: Moment): Html => {
    const title = html`<title>${day(moment)} ${clock(moment)} ${moment.title}</title>`;
    const shared = html`class="mark ${colour(moment)}" data-moment="${moments.indexOf(moment)}"`;
    return moment.kind === "session"
      ? html`<circle ${shared} cx="${x(moment.time)}" cy="13" r="5.5">${title}</circle>`
      : html`<line ${shared} x1="${x(moment.time)}" x2="${x(moment.time)}" y1="3" y2="23">${title}</line>`;
  };
  const lanes = grouped(dated, who)
    .sort(([a], [b]) => a.localeCompare(b, "en"))
    .map(([name, own]) => {
      const sessions = own.filter(({ kind }) => kind === "session").length;
      const label = `${name}: ${counted(sessions, "session")}, ${counted(own.length - sessions, "compaction")}`;
      return html`<span class="lane" title="${label}">${name}</span>
        <svg role="img" aria-label="${label}" height="26">
        ${ticks.map((at) => html`<line class="tick" x1="${at}" x2="${at}" y1="0" y2="26"/>`)}
        <line class="tick" x1="0" x2="100%" y1="13" y2="13"/>${own.map(mark)}</svg>`;
    });
  return html`<div class="chart">${lanes}
    <p class="axis quiet"><span>${day(oldest)}</span> <span>${days > 1 && day(newest)}</span></p></div>`;
}

export function timelinePanel({ timeline, withPrivate }: ReportContents): Html {
  const { moments, sessions, compactions } = timeline;
  const people = [...new Set(moments.map(({ author }) => author))].sort();
  const colour = ({ author }: Moment): string => `person-${people.indexOf(author) % COLOURS}`;
  const row = (
    moment: Moment,
  ): Html => html`<li class="row" id="moment-${moments.indexOf(moment)}" data-words="${day(moment)} ${moment.kind}">
    <p class="line"><time class="quiet">${clock(moment)}</time> <span class="dot ${moment.kind} ${colour(moment)}"></span>
    <span class="title">${inline(moment.title)} ${moment.private && html`<span class="tag">private</span>`}</span>
    <span class="by">${who(moment)}${moment.branch && ` · ${moment.branch}`}</span></p>
    ${moment.detail && html`<p class="detail">${inline(shorten(oneLine(moment.detail), MAX_DETAIL))}</p>`}
  </li>`;
  const days = grouped(moments, day).map(
    ([name, own]) => html`<div class="group"><h3>${name}</h3><ul class="rows">${own.map(row)}</ul></div>`,
  );
  const older = sessions + compactions - moments.length;
  const legend = html`<span class="dot session"></span> ${counted(sessions, "session")}
    ${(withPrivate || compactions > 0) && html`<span class="dot compaction"></span> ${counted(compactions, "compaction")}`}`;
  return panel("timeline", "Timeline", legend, [
    chart(moments, colour),
    days.length > 0 && html`<div class="scroll" tabindex="0" role="group" aria-label="Newest first">${days}</div>`,
    older > 0 &&
      html`<p class="quiet">Not shown: ${older} older. <code>cpr search --kind session</code> finds any session.</p>`,
    !withPrivate &&
      html`<p class="quiet">Automatic digests and compactions are private. <code>cpr report --private</code> adds yours.</p>`,
    withPrivate && days.length === 0 && html`<p class="quiet">No session has been captured yet.</p>`,
  ]);
}
