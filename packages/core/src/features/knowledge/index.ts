export { knowledgeKeeper, type Occasion } from "./keeper.ts";
export { failureProposals } from "./proposals.ts";
export type { Proposal } from "./recurring.ts";
