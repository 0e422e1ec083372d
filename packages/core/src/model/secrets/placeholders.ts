export const REDACTED = "[REDACTED]";

const VARIABLE = /^(?:\$[{(]|\$(?:env:)?[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*\b|%[\w(]+[%)]|%s$|#?\{|<|\[|!(?:Ref|Sub|env)\b)/;
const MASKED = /\.{3}|…|\*{3}|•|x{5}|^x+$|redacted/i;
const INSTRUCTION =
  /(?:^|[-_ ])(?:your|placeholder|change[-_ ]?(?:me|this)|replace[-_ ]?(?:me|with|this)|insert)(?![a-z])|[-_]here$|^your/i;
const STAND_IN =
  /^(?:(?:my|the|some|new|old|db|test|fake|dummy|example|sample)[-_]?)?(?:pass(?:word|wd|phrase)?|pwd?|secret|token|(?:api[-_]?)?key|value|example|dummy|test|null|nil|none|undefined|true|false|yes|no|string|required|optional|hidden|todo|tbd|flag|option|argument|parameter|when|with|from|instead|only)$/i;
const CONSTANT_NAME = /^[A-Z]+\d?(?:_[A-Z]+\d?)+$/;

/** Whether a value only shows where a secret would go: `$TOKEN`, `<password>`, `your-key-here`, `****`. */
export function isPlaceholder(value: string): boolean {
  return [VARIABLE, MASKED, INSTRUCTION, STAND_IN, CONSTANT_NAME].some((pattern) => pattern.test(value));
}
