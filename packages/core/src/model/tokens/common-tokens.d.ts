// The build writes common-tokens.js, with scripts/common-tokens.ts.

/** The table of byte strings that are one token in both o200k_base and cl100k_base, in base64. */
export const COMMON_TOKENS: string;
