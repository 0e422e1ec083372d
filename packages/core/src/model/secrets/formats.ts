import { type Finding, findingOf, matchesOf, startsWord } from "./finding.ts";
import { isPlaceholder } from "./placeholders.ts";
import { isGenerated, looksRandom } from "./randomness.ts";
import { isSecret } from "./values.ts";

interface Format {
  kind: string;
  /** Starts at a literal, and either is bounded or cannot fail after a long run: so the search is linear. */
  pattern: RegExp;
  /** In small letters, a part of every match. Looking for it is much quicker than running the pattern. */
  cue?: string;
  accepts(secret: string): boolean;
  /** It counts only at the start of a word. */
  word?: true;
}

const real = (secret: string): boolean => !isPlaceholder(secret);
const generated = (secret: string): boolean => real(secret) && looksRandom(secret);
const drawn = (secret: string): boolean => real(secret) && isGenerated(secret);

// secretlint wants a vendor's exact length. These also take the keys that it does not know, or that were cut short.
const PREFIXED_KEY = new RegExp(
  `(?:${[
    String.raw`(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|xox[abeoprs]-|xapp-)[\w-]{16,}`,
    String.raw`(?:xai-|pplx-|tvly-|nvapi-|pypi-AgE|GOCSPX-|sq0(?:atp|csp)-|sntry[su]_|sb_secret_|AGE-SECRET-KEY-1)[\w-]{20,}`,
    String.raw`(?:npm|hf|gsk|r8|sbp|do[opr]_v1|rnd|nfp|phx|pul)_[A-Za-z\d]{28,}`,
    String.raw`AIza[\w-]{30,}|ya29\.[\w.-]{20,}|SG\.[\w-]{16,64}\.[\w-]{16,}|ATATT3[\w=-]{20,}`,
  ].join("|")})`,
  "g",
);

const ARGUMENTS = String.raw`(?: [^\n|;&]{0,160}?)? `;
/** Commands that take a password after an option whose name does not say so. */
const PASSWORD_ARGUMENT = new RegExp(
  String.raw`\b(?:${[
    String.raw`curl [^\n]{0,200}?(?<= )(?:-u|--user)[ =]?["']?[^\s:"']{1,128}:`,
    `(?:mysql(?:dump|admin)?|mariadb|7z)${ARGUMENTS}-p`,
    "sshpass -p ?",
    String.raw`smbclient${ARGUMENTS}-U ?[^\s%]{1,64}%`,
    `(?:(?:docker|podman|registry|az|oc|cf) login|mongo(?:sh|dump|restore)?)${ARGUMENTS}-p `,
    `(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|unzip|zip)${ARGUMENTS}-P ?`,
    `(?:redis|valkey)-cli${ARGUMENTS}-a `,
    `ldap(?:search|add|modify|whoami)${ARGUMENTS}-w `,
    String.raw`htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \S{1,128} \S{1,64} `,
    "pass(?:in|out)? pass:",
    String.raw`(?:sqlplus |jdbc:oracle:thin:)\w{1,32}/(?=[^\s@]{3,64}@)`,
  ].join("|")})["']?(?<secret>(?<=\w/)[^\s@]+|(?<=')[^\n']{3,512}(?=')|[^\s"'\x60]{3,512})`,
  "dg",
);

const COOKIES = /cookie["']?[: ] ?["']?[\w.-]{1,64}=[^\n"']{16,4096}/gi;
const COOKIE = /(?:sess|sid|auth|token|jwt|remember|login)[\w.-]{0,32}=(?<secret>[\w%+/=.:-]{16,})/dgi;

const FORMATS: readonly Format[] = [
  { kind: "cpr key", cue: "y1_", pattern: /cprkey1_[\da-fA-F]{16,}/g, accepts: () => true },
  {
    kind: "private key",
    // "-----BEGIN" in base64, as Kubernetes keeps it.
    cue: "0tls1",
    pattern: /LS0tLS1CRUdJTi[A-Za-z\d+/=]{48,}/g,
    accepts: (key) => Buffer.from(key.slice(0, 64), "base64").includes("PRIVATE KEY"),
  },
  {
    kind: "API key",
    pattern: PREFIXED_KEY,
    word: true,
    accepts: (key) => !/x{12}|your|here$/i.test(key) && looksRandom(key),
  },
  { kind: "bot token", cue: ":aa", pattern: /:AA(?<=\d{8}:AA)(?<secret>[\w-]{30,})/dg, accepts: generated },
  { kind: "AWS access key", pattern: /\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/g, accepts: () => true },
  {
    kind: "JWT",
    cue: "yj",
    pattern: /eyJ(?<![\w-](?<!\[[\d;]{0,12}m|\\[nrt])eyJ)[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*[\w-]){1,3}/g,
    accepts: () => true,
  },
  {
    kind: "bearer token",
    cue: "bearer",
    pattern: /\bbearer[ \t]{1,8}(?<secret>[\w.~+/=|-]{11,}[\w=])/dgi,
    accepts: generated,
  },
  {
    kind: "authorization header",
    cue: "zation",
    pattern: /authorization\\?["']?[:=] {0,8}\\?["']?(?:basic|bearer|token|api-?key) (?<secret>[\w.~+/=-]{7,}[\w=])/dgi,
    accepts: (secret) => real(secret) && /[\d=]|[a-z][A-Z]/.test(secret),
  },
  {
    kind: "password in a URL",
    // Greedy, because people leave an @ in a password unescaped.
    cue: "@",
    pattern: /:\/\/[^\s/:"'<>`]{0,128}:(?<secret>[^\s/"<>`]{1,512})@(?=[\w[$<{])/dg,
    accepts: (secret) => real(secret) && !/^\d+[?#,]/.test(secret),
  },
  {
    kind: "token in a URL",
    cue: "@",
    pattern: /:\/\/(?<secret>[\w-]{20,256})(?::(?:x-oauth-basic)?)?@(?=\w)/dg,
    accepts: drawn,
  },
  { kind: "password", cue: "@", pattern: /:(?<=\w:)(?<secret>[^\s:"'`]{3,128})@(?:tcp|unix)\(/dg, accepts: real },
  // A line of .pgpass.
  {
    kind: "password",
    pattern: /:(?:[56]432|\*):[\w*-]{1,64}:[\w*-]{1,64}:(?<secret>[^\s"'`]{4,256})/dg,
    accepts: real,
  },
  {
    kind: "password",
    pattern: PASSWORD_ARGUMENT,
    accepts: (secret) => real(secret) && !/^(?:-|\d{1,5}$)/.test(secret),
  },
  {
    kind: "password",
    cue: "fied ",
    pattern:
      /identified (?:with \w{1,40} )?by (?:password )?(?:["']|(?=\w{0,40}\d\w{0,40};))(?<secret>(?<=["'])[^\n"']{3,256}|\w+)/dgi,
    accepts: real,
  },
  {
    kind: "password",
    cue: "|",
    pattern:
      /(?:echo|printf) (?:-n )?["']?(?:\w{1,32}:)?(?<secret>[^\s"'|]{4,256})["']? ?\| ?(?:[^\n|]{0,120}-(?:password-stdin|with-token)|(?:sudo )?chpasswd|sudo -S)/dg,
    accepts: real,
  },
  // The second of a user and a password: login("ana", "…"), auth=("ana", "…")
  {
    kind: "password",
    pattern:
      /(?:login|auth|authenticate|credentials?)(?: ?= ?)?\(["'][^\s"']{1,64}["'], ?["'](?<secret>[^\s"']{4,256})["']\)/dgi,
    accepts: (secret) => real(secret) && /[\d!@#$%]/.test(secret),
  },
  // Names in other scripts, where no space need come before the value.
  {
    kind: "password",
    pattern:
      /(?:密[码碼钥鑰]|口令|令牌|パスワード|トークン|비밀번호|[Пп]ароль|[Тт]окен)[ *]{0,3}[:\uff1a=是为為は는—][ *:\uff1a]{0,4}["'`「]?(?<secret>[!#-&(-_a-~]{5,255}[\w!#$%=])/dg,
    accepts: (text) => isSecret({ start: 0, text, quoted: false }, { kind: "password", vague: false }, "label"),
  },
  {
    kind: "one-time password seed",
    cue: "seed",
    pattern: /(?:2fa|mfa|otp|authenticator)[ _-]?seed["']?(?: is|:| ?=) ?["'`]?(?<secret>[A-Z2-7]{16,})\b/dgi,
    accepts: (secret) => real(secret) && /^[A-Z2-7]+$/.test(secret),
  },
  // Straight after an API's version comes the name of a resource, unless the address itself is the key.
  {
    kind: "token in a URL",
    cue: "/v",
    pattern: /\.[a-z]{2,8}(?:\/ws)?\/v\d\/(?<secret>[\w-]{32})(?![\w/.-]?[\w/-])/dg,
    accepts: drawn,
  },
  {
    kind: "webhook",
    cue: "hooks",
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]{24,})/dg,
    accepts: generated,
  },
  {
    kind: "signed URL",
    cue: "=",
    pattern: /[?&](?:sig|X-Amz-Signature)=(?<secret>[\w%+/=-]{24,})/dg,
    accepts: generated,
  },
];

const UNCUED = FORMATS.filter(({ cue }) => !cue);
const ANY_CUE = new RegExp(FORMATS.flatMap(({ cue }) => cue?.replace(/\W/g, "\\$&") ?? []).join("|"));

/** Secrets that are known by their shape, or by their place in a command. */
export function findKnownFormats(text: string): Finding[] {
  const findings: Finding[] = [];
  const lower = text.toLowerCase();
  for (const { kind, cue, pattern, accepts, word } of ANY_CUE.test(lower) ? FORMATS : UNCUED) {
    if (cue && !lower.includes(cue)) continue;
    for (const match of matchesOf(pattern, text)) {
      if (word && !startsWord(text, match.index)) continue;
      if (accepts(match.groups?.secret ?? match[0])) findings.push(findingOf(match, kind));
    }
  }
  for (const { 0: header, index } of matchesOf(COOKIES, text)) {
    for (const match of matchesOf(COOKIE, header)) {
      const { start, end, kind } = findingOf(match, "cookie");
      if (isGenerated(header.slice(start, end))) findings.push({ start: index + start, end: index + end, kind });
    }
  }
  return findings;
}
