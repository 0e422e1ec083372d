// The parts of base, model and ports that the built-in plugins and the command use. It is not published.

export { checksum } from "./base/checksum.ts";
export { CprError, codeOf, isExpected, messageOf, UsageError } from "./base/errors.ts";
export { type FileChange, isChange } from "./base/files/changes.ts";
export { filesMatching, matcher } from "./base/files/glob.ts";
export { LockBusy, withLock } from "./base/files/lock.ts";
export { isInside, pathFrom, realPath } from "./base/files/paths.ts";
export { closeToOthers, makeFolder, writeInPlace } from "./base/files/privacy.ts";
export {
  changedSince,
  decodeText,
  fingerprint,
  ifPresent,
  MAX_FILE_BYTES,
  namesIn,
  readCache,
  readText,
  withoutBom,
} from "./base/files/read.ts";
export { inParallel, type OnProgress, Turns } from "./base/parallel.ts";
export { isSamePlace, parseAddress, publicAddress } from "./base/places/address.ts";
export { branchHistory } from "./base/places/branch-history.ts";
export { type Checkout, checkoutAround, isTopOf, linkedWorktrees } from "./base/places/checkout.ts";
export { CONFIG_PLACES } from "./base/places/config-file.ts";
export { git } from "./base/places/git.ts";
export { isGit, isOverSsh, ORIGIN_SCHEME, repositoryPath, SCP_SCHEME } from "./base/places/git-address.ts";
export { approvedProjects, findHome, gitCaches } from "./base/places/home.ts";
export { findProject, otherCheckouts, ownSubmodules, type Project } from "./base/places/project.ts";
export { timestamp, toMinute } from "./base/time.ts";
export { VERSION } from "./base/version.ts";
export { counted, digits, oneLine, printable, shorten } from "./base/wording.ts";
export { newKey, parseKey } from "./model/commits/key.ts";
export { checkLimits } from "./model/documents/limits.ts";
export { type Line, lineEnding } from "./model/documents/lines.ts";
export { type Block, type Outline, outlineOf } from "./model/documents/outline.ts";
export { proseLines } from "./model/documents/prose.ts";
export type { NoteKind } from "./model/documents/schemas/notes.ts";
export type { ScratchKind } from "./model/documents/schemas/scratchpad.ts";
export { TASK_STATUSES, type TaskStatus } from "./model/documents/schemas/todo.ts";
export { shownText } from "./model/documents/shown.ts";
export { findStamp, withoutMarks } from "./model/documents/stamp.ts";
export type { TaskDetails } from "./model/edits/tasks.ts";
export type { Failure, Pattern } from "./model/knowledge/entries.ts";
export { fieldsOf } from "./model/knowledge/format.ts";
export { describeStats, type Stats, statsOf } from "./model/knowledge/stats.ts";
export {
  COMPRESSION_TIERS,
  type CompressionTier,
  type Configuration,
  DEFAULTS,
  MAX_SESSIONS,
  MIN_BUDGET,
} from "./model/settings.ts";
export { resolvePath } from "./model/shell/paths.ts";
export { SCRATCHPAD, type Space, TODO } from "./model/spaces.ts";
export { estimator } from "./model/tokens/estimate.ts";
export { type LoadTier, percentSaved, SAVINGS, type Saving } from "./model/tokens/report.ts";
export type { Tokenizer } from "./model/tokens/tokenizer.ts";
export { SIGNS_OF_ENGLISH } from "./model/words/signs-of-english.ts";
export { type Stemmer, type Stemmers, stemmersFor } from "./model/words/snowball.ts";
export { HOOK_TOOL, type HookMoment } from "./ports/agent/hooks.ts";
export type { AgentInstructions, InstructionFile, Instructions, SessionPlace } from "./ports/agent/instructions.ts";
export { commandLine } from "./ports/agent/kit/command-line.ts";
export { commandTexts, MEMORY_SKILL } from "./ports/agent/kit/command-texts.ts";
export { Dependents, sharedLauncher } from "./ports/agent/kit/dependents.ts";
export { entryLine, launcherIn, NOT_FOUND } from "./ports/agent/kit/entry-line.ts";
export { gitExclude } from "./ports/agent/kit/git-exclude.ts";
export { addHooks, type HookEntry, type HookSet, hookEntries, removeHooks } from "./ports/agent/kit/hook-entries.ts";
export { InStep } from "./ports/agent/kit/in-step.ts";
export { JsonText } from "./ports/agent/kit/json-text.ts";
export { gone, launcherOfServer } from "./ports/agent/kit/launcher.ts";
export { addServer, removeServer, SERVER, serverLauncher } from "./ports/agent/kit/mcp-entry.ts";
export { notInSubmodules, notInWorktree } from "./ports/agent/kit/out-of-reach.ts";
export { OWN_MARK, type OwnFile, ownFile, ownFileChanges } from "./ports/agent/kit/own-file.ts";
export {
  type Fields,
  fields,
  linesFrom,
  list,
  MAX_RECORD_BYTES,
  markAt,
  parseObject,
  readAt,
  recordAt,
  tagged,
  text,
  timeOf,
} from "./ports/agent/kit/records.ts";
export { readJson, SettingsFile } from "./ports/agent/kit/settings-file.ts";
export {
  AGENT_COMMANDS,
  type AgentSetup,
  error,
  type Inspection,
  type InstallOptions,
  type Launcher,
  type Problem,
  type SetupPlan,
  type SetupTarget,
  type StatusInput,
  warning,
} from "./ports/agent/setup.ts";
export type { Happening, Reading, SessionEvent, TranscriptRef, TranscriptSource } from "./ports/agent/transcripts.ts";
export type { Compressor, RuleSaving } from "./ports/compressor.ts";
export { readMarkdown } from "./ports/markdown-file.ts";
export { definePlugin, type Plugin } from "./ports/plugin.ts";
export {
  type Filters,
  type Hit,
  type IndexChange,
  IndexDamaged,
  IndexErased,
  IndexUnavailable,
  IndexUnwritable,
  type Query,
  type SearchIndex,
  type Source,
  type Unit,
} from "./ports/search-index.ts";
export { piecesOf, StorageCalls } from "./ports/storage/calls.ts";
export {
  decodePart,
  explainNetwork,
  invalidUrl,
  isConnectionLost,
  optionsOf,
  without,
} from "./ports/storage/network.ts";
export { ATTENDED, type Patience } from "./ports/storage/patience.ts";
export { withRetries } from "./ports/storage/retry.ts";
export {
  checkKey,
  checkPrefix,
  checkSize,
  isKey,
  MAX_OBJECT_BYTES,
  type StorageAdapter,
  type StorageOptions,
} from "./ports/storage/storage.ts";
