import { matchAt } from "./finding.ts";
import type { Meaning } from "./names.ts";
import { isPlaceholder } from "./placeholders.ts";
import { isGenerated, looksRandom, UUID } from "./randomness.ts";

export interface Value {
  start: number;
  text: string;
  quoted: boolean;
}

/**
 * How firmly a value is tied to a name. What is `assigned` is the secret unless it is plainly something else. After a
 * `label` may come a type or a remark, and what is `said` in a sentence is more often about the secret than the secret.
 */
export type Tie = "assigned" | "label" | "said";

/** Only so much of a value is looked at. */
export const JUDGED = 256;

/** Words which say that the random text after them only identifies something. */
export const IDENTIFIER =
  /(?:\b|_)(?:[Uu]?[Ii][Dd]s?|[Cc]ommit|[Hh]ash|(?:sha|SHA)\d*|md5|digest|checksum|integrity|[Ee][Tt]ag|nonce|fingerprint|signature|[Pp]ub(?:lic|lishable)?|ssh|address|wallet|cursor|[Bb]uild|[Rr]equest|[Tt]race|doc(?:ument)?|sheet|folder|site)(?:\b|_)|[a-z]Id\b/;

const QUOTED = /(?:[bruNEL@](?=["']))?("""|\\{0,3}["'`])([^\n]{0,4096}?)\1/y;
const BARE = /["'`]?([^\s"'`]{1,4096})/y;
const EXPRESSION = /^[!@(&*]*[A-Za-z_][\w$]*(?:(?:\??\.|::|->)[A-Za-z_][\w$]*)*(?:[([<]|!?$)/;
const LOCATION =
  /^(?:[a-z+]{2,12}:\/\/|arn:|~\/|\.{1,2}\/|[A-Z]:\\|\/[a-z._-]+(?:\/|$)|\/Users\/|(?:[a-z][a-z\d._-]*\/){2}|[a-z]{3,}\/\d+\/)|\.(?:pem|json|txt|key|[jt]sx?|py|md|ya?ml|rs|go|html|p12|png|jpe?g|pdf|csv|zip|gz)(?::\d+)*$|^[\w.+-]+@[a-z][\w-]*\.[a-z.]+$/;
/** Words with digits that describe a secret: algorithms, encodings, sizes, versions, dates and tickets. */
const TERM =
  /^(?:(?:base|sha|md|utf|aes|rsa?|hs|es|ps|ed|x|p|argon|pbkdf|pkcs|blake|chacha|bcrypt|oauth|tls|ssl|https?|ipv|u?int|float|[uif]|secp|fido|iso|rfc|cve|varchar|char|s|ec|k|auth|ios|win|python|node)[-(]?\d+(?:[a-z]{1,3}\d?|array)?|1password|[23]fa|\d+\+?-?(?:bits?|bytes?|char(?:acter)?s?|digits?|days?|hours?|min(?:ute)?s?|[a-z]{1,2})|v?\d+(?:[.:-]\d+)+\w*)(?:$|[-/+_(](?![^-/+_]{13}))/i;
const TICKET = /^(?:[A-Z]{2,8}-|#)\d+$/;
/** A form's label or message, in the languages that applications are most often translated into. */
const WORDING =
  /^\D*(?:pass(?:word|wort|phrase)|kennwort|contraseña|mot de passe|senha|wachtwoord|hasło|lösenord|[^\0-\u024f])\D*$/i;
const SENTENCE = /^[A-Z][a-z]+ (?:\S+ )*[a-z]{2,}\b/;

export function valueAt(text: string, position: number): Value {
  const [quotation = "", quote, inside] = matchAt(QUOTED, text, position) ?? [];
  if (quote && inside !== undefined) {
    return { start: position + quotation.length - quote.length - inside.length, text: inside, quoted: true };
  }
  const [whole = "", run = ""] = matchAt(BARE, text, position) ?? [];
  // The next parameter of a URL or a connection string, and the punctuation of the sentence, are not part of it.
  const value = (run.split(/[&;,][\w ]{1,40}=|\\n|<\/|%26|\p{Cc}/u, 1)[0] ?? "").replace(/[.,;:)}\]\\]{1,8}$/, "");
  return { start: position + whole.length - run.length, text: value, quoted: false };
}

function isCode(value: string, tie: Tie): boolean {
  if (!EXPRESSION.test(value)) return false;
  if (/[a-z][([<]/.test(value)) return !isGenerated(value) || /^[a-z]+[.(]/.test(value);
  if (tie !== "assigned" && /^[a-z_]+\d?(?:\.[a-z_]+\d?)+$|\w(?:Password|Token|Secret|Key)[a-z]*$/i.test(value))
    return true;
  if (isGenerated(value)) return false;
  return /[a-z](?:\??\.|::|->)[A-Za-z_]\D*$/.test(value) || (/_|[a-z][A-Z]/.test(value) && !/\d/.test(value));
}

/** What people choose when a form asks for a digit or a symbol. */
function looksChosen(value: string): boolean {
  if (!/^[!-~]{6,}$/.test(value) || !/[A-Za-z]/.test(value) || TERM.test(value) || TICKET.test(value)) return false;
  return /\d|\w[!@#$%^&*]+\w|\w{10}==?$/.test(value);
}

function isPassword(value: string, vague: boolean, tie: Tie): boolean {
  if (value.length < 4) return false;
  if (isGenerated(value) && !value.includes(" ")) return !vague || !UUID.test(value);
  if (vague) return looksChosen(value) && (tie === "assigned" || /^(?=.*[A-Z])(?=.*\d)|[!@#$%]/.test(value));
  if (tie === "assigned") return !WORDING.test(value) && !SENTENCE.test(value);
  return looksChosen(value) || (tie === "label" && /^\d{6,}$/.test(value));
}

function isToken(value: string, vague: boolean, tie: Tie): boolean {
  if (value.length < 8 || /[^!-~]/.test(value) || /^[\d.,_]+$/.test(value)) return false;
  if (isGenerated(value))
    return !vague || (value.length >= 20 && /^[\w+/=.~-]+$/.test(value) && (tie === "assigned" || !UUID.test(value)));
  if (vague || TERM.test(value)) return false;
  if (tie === "assigned") return !/^[A-Za-z]+(?:_[a-z]+)+$/.test(value);
  // Words and numbers with hyphens between them are the name of a thing.
  const named = /^[a-z]+\d*(?:[-_./:][a-z]*(?:\d+[a-z]?)?)+$/i.test(value);
  return !named && looksRandom(value) && (tie === "label" || value.length >= 12);
}

export function isSecret({ text, quoted }: Value, { kind, vague }: Meaning, tie: Tie): boolean {
  const value = text.slice(0, JUDGED);
  if (/^[-\s]/.test(value) && !isGenerated(value)) return false;
  if (!(kind === "password" ? isPassword : isToken)(value, vague, tie)) return false;
  return !isPlaceholder(value) && !LOCATION.test(value) && (quoted || !isCode(value, tie));
}
