export { type Searchable, searchAllProjects, searchable } from "./all-projects.ts";
export { KINDS, kindOf, mentionOf, periodOf } from "./filters.ts";
export {
  DEFAULT_LIMIT,
  type Found,
  MAX_LIMIT,
  memorySearch,
  type SearchOptions,
} from "./memory-search.ts";
export { partialNote } from "./progress.ts";
export { describeResult, missingNote, type SearchResult } from "./results.ts";
export { viewer, type Window } from "./show.ts";
