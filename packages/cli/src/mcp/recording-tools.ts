import { correctedReply, corrector, recordedRemarks } from "@cpr-memory/core/features/correct";
import { shorten, UsageError } from "@cpr-memory/core/kit";
import { type Recorded, type Recorder, recorder, type Workspace } from "@cpr-memory/core/workspace";
import { z } from "zod";
import { defineTool, type Tool } from "./tool.ts";

const STATUSES = { start: "in-progress", block: "blocked", done: "done" } as const;

async function recording(workspace: Workspace, work: (recorder: Recorder) => Promise<Recorded>): Promise<string> {
  const recorded = await work(workspace.get(recorder));
  const { id, path, text, changed } = recorded;
  const remarks = recordedRemarks(recorded, (old) => `call forget with ${old}`);
  return [`${changed ? "Recorded" : "Already"} in ${path} (${id}): ${shorten(text, 200)}`, ...remarks].join("\n");
}

/** An argument that would be dropped is refused, or the agent would believe that it was kept. */
function refuseUnused(given: Record<string, unknown>, unless: boolean, usedBy: string): void {
  const [name] = Object.entries(given).find(([, value]) => value) ?? [];
  if (name && !unless) throw new UsageError(`"${name}" is only for ${usedBy}. Nothing was recorded.`);
}

export const record: Tool = defineTool({
  name: "record",
  description:
    "Keep something for later sessions: a lasting fact or rule, a decision, or a note (discovery, blocker, next action). " +
    "The team sees it, except scratch and private facts.",
  input: z.strictObject({
    kind: z.enum(["fact", "decision", "discovery", "blocker", "next", "scratch"]),
    text: z.string().describe("A sentence or two; for a decision, its title"),
    why: z.string().optional().describe("A decision's reasons"),
    supersedes: z.string().optional().describe("The id of what a fact or a decision replaces"),
    topic: z.string().optional().describe("File a fact under this topic, out of the brief"),
    private: z.boolean().optional().describe("Keep a fact from the team"),
  }),
  readOnly: false,
  run(workspace, { kind, text, why, supersedes, topic, private: isPrivate }) {
    refuseUnused({ why }, kind === "decision", "a decision");
    refuseUnused({ supersedes }, kind === "decision" || kind === "fact", "a decision or a fact");
    refuseUnused({ topic }, kind === "fact", "a fact");
    refuseUnused({ private: isPrivate }, kind === "fact" || kind === "scratch", "a fact or scratch");
    return recording(workspace, (recorder) => {
      if (kind === "fact")
        return workspace.get(corrector).remember(text, {
          topic: topic || undefined,
          space: isPrivate ? "private" : undefined,
          supersedes: supersedes || undefined,
        });
      if (kind === "decision") return recorder.decide(text, { why, supersedes: supersedes ? [supersedes] : [] });
      return kind === "scratch" ? recorder.scratch(text) : recorder.note(text, kind);
    });
  },
});

export const todo: Tool = defineTool({
  name: "todo",
  description: "Add or update a task that outlasts this session.",
  input: z.strictObject({
    action: z.enum(["add", "start", "block", "done", "drop"]),
    task: z.string().describe("Its text; or the id of an existing one"),
    detail: z.string().optional().describe("Notes, what blocks it, or the outcome"),
  }),
  readOnly: false,
  async run(workspace, { action, task, detail }) {
    refuseUnused({ detail }, action !== "drop", "a task that stays");
    if (action === "drop") return correctedReply("Dropped", await workspace.get(corrector).dropTask(task));
    return recording(workspace, (recorder) => {
      if (action === "add") return recorder.addTask(task, { notes: detail });
      const field = { start: "notes", block: "blockedBy", done: "outcome" }[action];
      return recorder.changeTask(task, STATUSES[action], { [field]: detail });
    });
  },
});

export const forget: Tool = defineTool({
  name: "forget",
  description: "Take back an entry or a lesson that is wrong or unwanted. It can be undone.",
  input: z.strictObject({
    target: z.string().describe("Its id, or some of its words"),
    undo: z.boolean().optional().describe("Restore it instead"),
  }),
  readOnly: false,
  async run(workspace, { target, undo }) {
    const memory = workspace.get(corrector);
    return undo
      ? correctedReply("Restored", await memory.undo(target))
      : correctedReply("Forgot", await memory.forget(target));
  },
});

export const edit: Tool = defineTool({
  name: "edit",
  description: "Reword an entry or a lesson.",
  input: z.strictObject({ id: z.string(), text: z.string().describe("Its new words") }),
  readOnly: false,
  run: async (workspace, { id, text }) => correctedReply("Reworded", await workspace.get(corrector).edit(id, text)),
});
