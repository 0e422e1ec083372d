/** The kinds of record, event and item that hold nothing for a later session, or repeat another. */
const SILENT = new Set(
  (
    "world_state token_usage_record retained_context dynamic_tools_updated security_risk_score realtime_item " +
    "inter_agent_communication inter_agent_communication_metadata " +
    "turn_started turn_aborted token_count thread_settings_applied thread_goal_updated context_compacted " +
    "agent_reasoning agent_reasoning_raw_content entered_review_mode undo_completed error guardian_assessment " +
    "web_search_end image_generation_end view_image_tool_call dynamic_tool_call_request dynamic_tool_call_response " +
    "collab_agent_interaction_end collab_waiting_end collab_close_end collab_resume_end " +
    "Reasoning HookPrompt FunctionCallOutput DynamicToolCall WebSearch ImageView ImageGeneration Sleep Extension " +
    "EnteredReviewMode ContextCompaction"
  ).split(" "),
);

export const isKnown = (type: string): boolean => SILENT.has(type);
