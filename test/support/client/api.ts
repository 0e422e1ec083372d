import type { Script as AnyScript, Dialect } from "../clients/scripted-api.ts";

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** What the model answers. */
export interface Reply {
  text?: string;
  tools?: ToolCall[];
  /** How full the client is told that its context is. Near a million, it compacts by itself. */
  inputTokens?: number;
  /** Never answers: the client is killed while it waits. */
  kill?: boolean;
}

export type Script = AnyScript<ModelRequest, Reply>;

function textOf(value): string {
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  return typeof value === "object" && value ? textOf(value.text ?? value.content) : (value ?? "");
}

/** One request, as the model would have received it. */
export class ModelRequest {
  constructor(readonly body) {}

  /** All of the conversation: prompts, hook context, replies and tool results. */
  get text() {
    return textOf(this.body.messages);
  }

  /** The same text, with each block of each message by itself. */
  get blocks(): string[] {
    return this.body.messages.flatMap(({ content }) => [content].flat().map(textOf));
  }

  /** What came after the model's last reply. */
  get latest() {
    const { messages } = this.body;
    return textOf(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1));
  }

  /** The tools whose full description was sent. */
  get tools(): string[] {
    return (this.body.tools ?? []).map(({ name }) => name);
  }

  get kind() {
    if (/detailed summary of (the|this) (conversation|RECENT)/i.test(this.latest)) return "summary";
    return this.tools.length > 0 ? "turn" : "aside";
  }
}

let serial = 0;

function stream(model: string, { text, tools = [], inputTokens = 1000 }: Reply) {
  const usage = { input_tokens: inputTokens, output_tokens: 20 };
  const message = { id: `msg_${++serial}`, type: "message", role: "assistant", model, content: [], usage };
  const blocks = [
    ...(text ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text } }] : []),
    ...tools.map(({ name, input }) => ({
      start: { type: "tool_use", id: `toolu_${++serial}`, name, input: {} },
      delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
    })),
  ];
  return [
    { type: "message_start", message },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: tools.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

/** The Messages API. */
export const messagesApi: Dialect<ModelRequest, Reply> = {
  read: (path, body) => (path === "/v1/messages" ? new ModelRequest(body) : undefined),
  answer: ({ kind, body }, reply) =>
    stream(body.model, kind === "summary" ? { text: `<summary>${reply.text}</summary>` } : reply),
};
