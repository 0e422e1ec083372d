import { type Finding, lineBefore, matchAt, matchesOf } from "./finding.ts";
import { LOGIN, type Meaning, meaningOf, TELLING } from "./names.ts";
import { secretNear } from "./nearby.ts";
import { isGenerated, isHexadecimal } from "./randomness.ts";
import { isSecret, JUDGED, type Tie, type Value, valueAt } from "./values.ts";

/** A name that may stand for a secret, with what follows it. */
interface Site {
  name: string;
  /** The line up to the name. */
  before: string;
  meaning: Meaning;
  joint: string;
  value: Value;
  /** A little of what follows the value. */
  after: string;
}

/** One way of writing that a name has a value. Each pattern is sticky and bounded, so the search is linear. */
interface Joint {
  pattern: RegExp;
  tie(site: Site): Tie | undefined;
}

const NAME_START = /(?<=([\w.-]{0,48}))/y;
const NAME_END = /(?:[\wñ]|[.-](?=\w)){0,64}/y;
const ENVIRONMENT_NAME = /^[A-Z][A-Z\d]*_[A-Z\d_]+$|^[A-Z]+PASSWORD$/;
const CLOSE = String.raw`(?:\\{0,3}["'\`]\]?|\*\*)?`;
const BREAK = String.raw`(?:\r?\n|\\n)`;
const joint = (source: string): RegExp => new RegExp(source.replaceAll("\\`", "`"), "iy");

/** A bare word in a configuration file is a value if it stands alone on its line, and is not a type or a state. */
function isSetting({ name, before, meaning, value, after }: Site): boolean {
  const alone = /^\s*$/.test(before) && /^[a-z]/.test(name) && /^[ \t]*(?:[\r\n#]|$)/.test(after);
  return (
    alone &&
    meaning.kind === "password" &&
    /^[a-z-]{8,}$/.test(value.text) &&
    !/(?:ed|ing|ble|al|ion)$/.test(value.text)
  );
}

/** `auth` and `token-service` name a branch or a package as readily as a secret, and forty hex digits are then its commit. */
function isCommitOf({ name, before, meaning, value }: Site): boolean {
  if (!/^[\da-f]{40}$/.test(value.text)) return false;
  if (/\b(?:refs\/\S+|origin|fix|feat(?:ure)?)\/$/.test(before) || /\.(?:[jt]sx?|py|go|rs|md)$/.test(name)) return true;
  return meaning.vague && /^[a-z.-]+$/.test(name) && !/key|secret|pass|salt|pepper|hmac|authoriz/.test(name);
}

function assignment(site: Site): Tie {
  const { name, meaning, value } = site;
  if (meaning.kind === "password") {
    const firm = value.quoted || site.joint === "=" || ENVIRONMENT_NAME.test(name) || isSetting(site);
    return firm ? "assigned" : "label";
  }
  // A parser has tokens too, and `fetch` has credentials.
  const literal = value.quoted || (site.joint === "=" && name === name.toUpperCase());
  return literal && (/secret|api.?key|_token/i.test(name) || ENVIRONMENT_NAME.test(name)) ? "assigned" : "label";
}

function spaced(site: Site): Tie | undefined {
  const { name, before, meaning, value } = site;
  const declared = /(?:^|\s)(?:ENV|ARG|setx|setenv|set -\w+|#define|\(def|config(?:ure)? set) +$/.test(before);
  if (declared || /^-|^(?:requirepass|masterauth|rootpw)$/.test(name)) {
    return meaning.kind === "password" && (declared || /^--|^\w/.test(name)) ? "assigned" : "label";
  }
  const sql =
    value.quoted &&
    site.joint.trim() === "" &&
    (name === "PASSWORD" || /\b(?:create|alter) (?:user|role)\b/i.test(before));
  const netrc = /^\s*(?:machine \S+|default) login \S+ $/.test(before);
  return sql || netrc || (isSetting(site) && /^\s/.test(before)) ? "assigned" : sentence(site);
}

function sentence({ meaning, joint, value, after }: Site): Tie | undefined {
  const describes = /^[ -](?:encod|hash|sign|encrypt|format|deriv|based|long\b|compatible)/.test(after);
  const identifies = /\b(?:commit|sha|hash|id|request|session|checksum|digest|fingerprint|name)\b/i.test(joint);
  if (identifies || (describes && !isGenerated(value.text))) return undefined;
  if (meaning.vague && joint.trim() === "" && (meaning.kind === "password" || isHexadecimal(value.text)))
    return undefined;
  const passphrase = value.quoted && /\bis\b/.test(joint) && /^[a-z]+(?:[ -][a-z]+){3,}$/.test(value.text);
  return passphrase && meaning.kind === "password" ? "assigned" : "said";
}

const JOINTS: readonly Joint[] = [
  // apiKey: string = "…", var token string = "…", char key[] = "…"
  {
    pattern: joint(
      String.raw`(?:\??: ?[\w&][\w&'<>[\]|?. ]{0,32}?| (?:as )?(?:string|str|text|varchar\(\d+\))|\[\d*\]) {0,8}:?= {0,8}`,
    ),
    tie: (site) => (site.value.quoted ? assignment(site) : undefined),
  },
  // DB_PASSWORD=…, "apiKey": "…", **Password:** …, Secret Access Key [None]: …
  {
    pattern: joint(
      String.raw`${CLOSE}(?: [[(][^\n\])]{1,24}[\])])?[ \t]{0,32}(?:[:?]=|=>|%3D|<-|[:=](?![:=]))(?:\*\*(?= ))?[ \t]{0,32}`,
    ),
    tie: assignment,
  },
  // A fallback, a comparison, a second argument or the next cell of a table.
  {
    pattern: joint(String.raw`${CLOSE}\)?(?: {0,8}(?:\|\||\?\?|[!=]==?|or|,) {0,8}(?=\\?["'])|:-| {1,32}\| {1,32})`),
    tie: ({ name, before, joint, value }) => {
      const fallback = /\|\||\?\?|:-/.test(joint) || /(?:env|environ\.get|define|property|fetch)\(["']$/i.test(before);
      return fallback && /pass|secret/i.test(name) && (value.quoted || joint === ":-") ? "assigned" : "said";
    },
  },
  // setPassword("…"), secret = SecretStr("…")
  {
    pattern: joint(String.raw`(?: {0,8}[:=] {0,8}(?:new )?[\w.:]{1,32})?\((?=b?["'])`),
    tie: ({ name, joint }) => (joint === "(" && /(?:^|\.)(?:set|with)_?pass/i.test(name) ? "assigned" : "said"),
  },
  // The name in one field and the value in the next: Kubernetes, CloudFormation, Terraform, .NET, property lists.
  {
    pattern: joint(
      String.raw`${CLOSE}(?:[\s\d:→,{+>#-]|\\n){1,48}(?:(?:type|description|sensitive) {0,16}=[^\n]{1,120}\n {0,16}){0,3}\\?["']?(?:(?:parameter)?value|default)\\?["']? {0,16}[:=] {0,8}|${CLOSE} --(?:value|body|secret-string)[ =]`,
    ),
    tie: ({ meaning }) => (meaning.kind === "password" ? "assigned" : "label"),
  },
  {
    pattern: joint(
      String.raw`(?:(?:</(?:name|key)|"[^<>\n]{0,80})>\s{0,48}<(?:value|string)|["']?(?: [\w:]{1,24}="[^"\n]{0,120}"){0,3})>(?:<!\[CDATA\[)?(?=[^\s<]{1,512}</)`,
    ),
    tie: ({ name, before, joint, meaning }) => {
      const element = /<(?:\w+:)?$/.test(before) || joint.startsWith("</") || name.includes("_");
      return element && meaning.kind === "password" ? "assigned" : "label";
    },
  },
  // The value on a line of its own, as in a YAML block or a code fence.
  {
    pattern: joint(
      String.raw`${CLOSE}(?: is)? ?[:=](?:\*\*)?(?: [>|][+-]?| \(| \\)? ?${BREAK}{1,2}(?:\`{3}\w{0,12}${BREAK})?[ \t]{0,32}(?=\S{1,4096}(?:[\r\n]|$))`,
    ),
    tie: ({ joint, value, after }) => {
      if (after.startsWith(":") || /^\w+=[^=]/.test(value.text)) return undefined;
      return /[>|]/.test(joint) ? "label" : "said";
    },
  },
  // --token …, ENV DB_PASSWORD …, WITH PASSWORD '…', log in with password …
  { pattern: joint(String.raw`${CLOSE}[ \t]{1,32}`), tie: spaced },
  // The password for the staging database is …, I changed the token to …
  {
    pattern: joint(
      String.raw`${CLOSE}(?: \([^\n)]{1,40}\)|, [^\n,]{1,40},)?(?: (?:for|of|on|to|in|at|from|I|we|you)(?: [^\s,;]{0,40}[^\s,;.:]){1,5}?)??(?:(?: (?:is|was|are|to|(?:should|will|would) be|(?:(?:is|was|has been) )?(?:set|changed|reset) to)|'s)(?: (?:now|still|just))?:?|:| [=→–—-]| ->) (?:[\w.@-]{1,40} / )?`,
    ),
    tie: sentence,
  },
  // Credentials: admin / …
  { pattern: joint(String.raw`(?<=cred(?:ential)?s)(?::| are) [\w.@-]{1,40}(?: ?/ ?|:)`), tie: () => "said" },
];

/** "Use … as the password", "… is my API key" */
const VALUE_FIRST = /(?<=^|\s)(\S{6,}) (?:as|is) (?:the|my|your|our|its) (?:\w+ ){0,2}$/;
const PHRASE_END = /(?! (?!(?:for|and|to|in|on|when) )[a-z])/y;

function secretOf(
  text: string,
  start: number,
  end: number,
): { value?: Value | undefined; kind?: string; skipTo?: number } {
  const name = text.slice(start, end);
  const before = lineBefore(text, start, 100);
  const meaning = meaningOf(name, /(?:^|\W)(\w+) $/.exec(before.slice(-24))?.[1] ?? "");
  if (!meaning) return LOGIN.test(name) ? { value: secretNear(text, end, "login"), kind: "password" } : {};
  // A resource's name, and a test's result.
  if (/\barn:\S*$/.test(before) || text.startsWith("PASS: ", start)) return {};
  let skipTo = end;
  for (const { pattern, tie } of JOINTS) {
    const joint = matchAt(pattern, text, end)?.[0];
    if (joint === undefined) continue;
    const value = valueAt(text, end + joint.length);
    const valueEnd = value.start + value.text.length;
    // A long value is judged once, however many names it holds.
    if (value.text.length > JUDGED && !value.quoted) skipTo = valueEnd;
    const site = { name, before, meaning, joint, value, after: text.slice(valueEnd, valueEnd + 16) };
    const firmness = isCommitOf(site) ? undefined : tie(site);
    if (firmness && isSecret(value, meaning, firmness)) return { value, kind: meaning.kind };
  }
  if (meaning.vague) return { skipTo };
  const earlier = matchAt(PHRASE_END, text, end) && VALUE_FIRST.exec(before);
  const value = earlier && valueAt(text, start - before.length + earlier.index);
  if (value && isSecret(value, meaning, "said")) return { value, kind: meaning.kind };
  return { value: secretNear(text, end, meaning.kind), kind: meaning.kind, skipTo };
}

/** Secrets that are known by their name: `DB_PASSWORD=…`, `"apiKey": "…"`, `--token …`, `the password is …`. */
export function findAssignedSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  let done = 0;
  for (const { index } of matchesOf(TELLING, text)) {
    if (index < done) continue;
    const start = index - (matchAt(NAME_START, text, index)?.[1]?.length ?? 0);
    done = index + (matchAt(NAME_END, text, index)?.[0].length ?? 0);
    const { value, kind, skipTo = done } = secretOf(text, start, done);
    done = skipTo;
    if (!value || !kind) continue;
    findings.push({ start: value.start, end: value.start + value.text.length, kind });
    done = Math.max(done, value.start + value.text.length);
  }
  return findings;
}
