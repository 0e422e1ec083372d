// The plugin API, published as `cpr-memory/plugin`.
// A hook loads this with every outside plugin, so its values must stay light.

export { CprError } from "./base/errors.ts";
export type { FileChange } from "./base/files/changes.ts";
export type { Environment } from "./base/places/home.ts";
export type { Project } from "./base/places/project.ts";
export type { Document, Entry, Field } from "./model/documents/document.ts";
export type { Block, Outline } from "./model/documents/outline.ts";
export type { DocumentSchema, Span, Tier } from "./model/documents/schema.ts";
export { headingSections, listItems } from "./model/documents/split.ts";
export type { Candidate, Message } from "./model/lessons/lesson.ts";
export type { CompressionTier } from "./model/settings.ts";
export type { Tokenizer, TokenizerFactory } from "./model/tokens/tokenizer.ts";
export type { Agent, ImportSource, ImportSources } from "./ports/agent/agent.ts";
export type { Action, HookEvent, HookMoment, HookProtocol, ReplyUnit, ServedHooks } from "./ports/agent/hooks.ts";
export type { AgentInstructions, InstructionFile, Instructions, SessionPlace } from "./ports/agent/instructions.ts";
export type {
  AgentSetup,
  Consent,
  Inspection,
  InstallOptions,
  Launcher,
  Problem,
  RenewOptions,
  ServerReport,
  SetupPlan,
  SetupTarget,
  StatusInput,
} from "./ports/agent/setup.ts";
export type {
  Happening,
  Reading,
  SessionEvent,
  TaskStatus,
  TranscriptRef,
  TranscriptSource,
} from "./ports/agent/transcripts.ts";
export type { Compressor } from "./ports/compressor.ts";
export type { Extractor } from "./ports/extractor.ts";
export { definePlugin, type Plugin } from "./ports/plugin.ts";
export type { SearchIndex, SearchIndexFactory } from "./ports/search-index.ts";
export type { Patience } from "./ports/storage/patience.ts";
export {
  checkKey,
  checkPrefix,
  type StorageAdapter,
  type StorageFactory,
  type StorageOptions,
} from "./ports/storage/storage.ts";
