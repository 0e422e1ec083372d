import { dayOf } from "../../base/time.ts";
import { counted } from "../../base/wording.ts";
import type { TaskStatus } from "../../model/documents/schemas/todo.ts";
import type { Task } from "../../workspace/memory/tasks.ts";
import type { Decision, ReportContents, ShownConflict } from "./contents.ts";
import { type Content, type Html, html, inline, panel, sectionsOf } from "./html.ts";

const STATUSES: Record<TaskStatus, string> = {
  "in-progress": "In progress",
  blocked: "Blocked",
  pending: "Pending",
  done: "Done",
};

function details(pairs: [string, string | undefined][]): Content {
  return pairs.map(([name, value]) => value && html`<p class="detail"><span>${name}</span> ${inline(value)}</p> `);
}

function byline(...parts: (string | undefined)[]): Html {
  return html`<span class="by">${parts.filter(Boolean).join(" · ")}</span>`;
}

/** Rows that are history. The filter opens them when one matches. */
function folded(summary: string, rows: Html[]): Content {
  return (
    rows.length > 0 && html`<details class="group"><summary>${summary}</summary><ul class="rows">${rows}</ul></details>`
  );
}

export function briefPanel({ brief, withPrivate }: ReportContents): Html {
  const remark = withPrivate ? "what the next session starts with" : "from shared memory alone";
  // The first line is the title that the agent gets.
  const sections = sectionsOf(brief.text.replace(/^# .*/, "")).map((part) => html`<div class="group">${part}</div>`);
  const body =
    sections.length > 0
      ? html`<div class="brief">${sections}</div>`
      : html`<p class="quiet">Nothing is recorded yet.</p>`;
  return panel("brief", "Brief", remark, body);
}

export function taskPanel(tasks: Task[]): Html {
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const row = (task: Task): Html => html`<li class="row">
    <p class="line"><span class="tag ${task.status}">${STATUSES[task.status]}</span>
    <span class="title">${inline(task.title)}</span> ${byline(task.author, task.completed)}</p>
    ${details([
      ["part of", task.parent && titles.get(task.parent)],
      ["blocked by", task.blockedBy],
      ["needs", task.dependencies],
      ["impact", task.impact],
      ["next", task.nextAction],
      ["notes", task.notes],
      ["outcome", task.outcome],
      ["learnings", task.learnings],
    ])}
  </li>`;
  const rows = (status: TaskStatus): Html[] => tasks.filter((task) => task.status === status).map(row);
  const open = [...rows("in-progress"), ...rows("blocked"), ...rows("pending")];
  const done = rows("done");
  return panel("tasks", "Tasks", `${open.length} open`, [
    open.length > 0 ? html`<ul class="rows">${open}</ul>` : html`<p class="quiet">No task is open.</p>`,
    folded(`${done.length} done`, done),
  ]);
}

export function decisionPanel(decisions: Decision[]): Html {
  const row = (decision: Decision): Html => html`<li class="row">
    <p class="line">${decision.superseded && html`<span class="tag">Superseded</span>`}
    <span class="title">${inline(decision.title)}</span> ${byline(decision.author, decision.time?.slice(0, 10))}</p>
    ${details(decision.details)}
  </li>`;
  const live = decisions.filter(({ superseded }) => !superseded).map(row);
  const replaced = decisions.filter(({ superseded }) => superseded).map(row);
  return panel("decisions", "Decisions", `${live.length} in force`, [
    live.length > 0 ? html`<ul class="rows">${live}</ul>` : html`<p class="quiet">No decision is in force.</p>`,
    folded(`${replaced.length} superseded`, replaced),
  ]);
}

const OPEN_LESSONS = 15;

export function lessonPanel({ lessons }: ReportContents): Content {
  const rows = lessons.map(
    ({ id, kind, text, by, time, sessions }) => html`<li class="row">
      <p class="line"><span class="tag">${kind}</span> <span class="title">“${inline(text)}”</span>
      ${byline(by, dayOf(new Date(time)), sessions > 1 ? counted(sessions, "session") : undefined, id)}</p>
    </li>`,
  );
  const rest = rows.slice(OPEN_LESSONS);
  const body = [html`<ul class="rows">${rows.slice(0, OPEN_LESSONS)}</ul>`, folded(`${rest.length} more`, rest)];
  return rows.length > 0 && panel("lessons", "Lessons", `${rows.length} from your sessions, private`, body);
}

export function conflictPanel(conflicts: ShownConflict[]): Html {
  if (conflicts.length === 0) return panel("conflicts", "Conflicts", "", html`<p class="quiet">There are none.</p>`);
  const rows = conflicts.map(
    ({ path, line, versions }) => html`<li class="row">
      <p class="line"><code>${path}:${line}</code> ${byline(counted(versions.length, "version"))}</p>
      ${versions.map((text) => html`<pre class="version">${text}</pre> `)}
    </li>`,
  );
  return panel(
    "conflicts",
    "Conflicts",
    "delete the version that you do not want",
    html`<ul class="rows">${rows}</ul>`,
  );
}

export function problemPanel(problems: string[]): Content {
  const rows = problems.map((problem) => html`<li class="row">${inline(problem)}</li>`);
  return (
    rows.length > 0 && panel("problems", "Left out", "these could not be read", html`<ul class="rows">${rows}</ul>`)
  );
}
