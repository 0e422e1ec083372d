export { type Conflicts, conflicts, type OpenConflict, type Resolved, type Version } from "./conflicts.ts";
export { Corrector, corrector } from "./corrector.ts";
export { type Corrected, correctedReply, recordedRemarks } from "./replies.ts";
