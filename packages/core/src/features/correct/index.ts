export { Corrector, corrector } from "./corrector.ts";
export { type Corrected, correctedReply, recordedRemarks } from "./replies.ts";
