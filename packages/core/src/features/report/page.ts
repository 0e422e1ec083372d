import { createHash } from "node:crypto";
import { timestamp, toMinute } from "../../base/time.ts";
import { VERSION } from "../../base/version.ts";
import { digits } from "../../base/wording.ts";
import type { ReportContents } from "./contents.ts";
import { FILTER } from "./filter.ts";
import { Html, html } from "./html.ts";
import { STYLE } from "./style.ts";
import { timelinePanel } from "./timeline-panel.ts";
import { tokenPanel } from "./token-panel.ts";
import { briefPanel, conflictPanel, decisionPanel, lessonPanel, problemPanel, taskPanel } from "./work-panels.ts";

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The second guard, after escaping: nothing runs or loads but the page's own script and styles. */
const POLICY = `default-src 'none'; script-src ${hashOf(FILTER)}; style-src ${hashOf(STYLE)}; base-uri 'none'; form-action 'none'`;

function figures({ tasks, decisions, timeline, brief, conflicts }: ReportContents): Html {
  const figure = (id: string, count: number, one: string, many: string, over = false): Html =>
    html`<a href="#${id}"${over && html` class="over"`}><b>${digits(count)}</b> ${count === 1 ? one : many}</a>`;
  const open = tasks.filter(({ status }) => status !== "done").length;
  const live = decisions.filter(({ superseded }) => !superseded).length;
  const stored = `of ${digits(brief.budget)} tokens in the brief`;
  return html`<nav aria-label="Summary">
    ${figure("timeline", timeline.sessions, "session", "sessions")}
    ${figure("brief", brief.tokens, stored, stored, brief.tokens > brief.budget)}
    ${figure("tasks", open, "open task", "open tasks")}
    ${figure("decisions", live, "decision in force", "decisions in force")}
    ${figure("conflicts", conflicts.length, "conflict", "conflicts", conflicts.length > 0)}
  </nav>`;
}

/** One HTML file that needs no other. */
export function reportPage(contents: ReportContents): string {
  const { project, withPrivate, conflicts } = contents;
  const scope = withPrivate
    ? html`<span class="tag private">Includes private memory</span>`
    : html`<span class="tag">Shared memory only</span>`;
  return html`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${project}: cpr memory</title>
    <style>${new Html(STYLE)}</style>
    </head>
    <body>
    <header class="top"><div>
      <h1><span>cpr /</span> ${project}</h1> ${scope}
      <output id="matches" class="quiet" for="filter"></output>
      <input id="filter" type="search" placeholder="Filter by word, person or day" aria-label="Filter" autocomplete="off" hidden>
    </div></header>
    <main>
      ${figures(contents)}
      <div class="column">${problemPanel(contents.problems)}${timelinePanel(contents)}${briefPanel(contents)}</div>
      <div class="column">
        ${conflicts.length > 0 && conflictPanel(conflicts)}
        ${taskPanel(contents.tasks)}${decisionPanel(contents.decisions)}${lessonPanel(contents)}${tokenPanel(contents)}
        ${conflicts.length === 0 && conflictPanel(conflicts)}
      </div>
    </main>
    <footer class="quiet">Made by cpr ${VERSION} on ${toMinute(timestamp(contents.made))}. The timeline is in that time zone.</footer>
    <script>${new Html(FILTER)}</script>
    </body>
    </html>
    `.markup;
}
