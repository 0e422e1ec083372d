/** What a name says of its value. */
export interface Meaning {
  kind: "password" | "token";
  /** The name is often used for other things, as `key` is, so the value has to speak for itself. */
  vague: boolean;
}

/** Finds the names that are worth a closer look. */
export const TELLING =
  /pass(?!e[sd]|ing)|pw|secret|token(?!s|iz)|key(?!word|board|of)|cred(?!it)|auth(?!or(?!iz)|en)|psk|salt|pepper|hmac|log ?in|sign ?in|getconnection|securestring|kennwort|contrase|senha/gi;

/** Not the name of a secret, but one is often close by. */
export const LOGIN = /(?:log|sign)(?:in)?$|getconnection|securestring/i;

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);

const PASSWORD =
  anyOf(String.raw`\w*pass(?:word|wd|phrase|code|wort) (?:require|store|key|db|ssh|smtp|root|admin|user)pass
  masterauth psk kennwort contrasena senha`);
const SHORT_PASSWORD = anyOf("pass pwd pw rootpw bindpw");
const TOKEN = anyOf(
  String.raw`\w*secret \w*token (?:api|access|secret|private|auth|app|master|license)key credentials?`,
);
const VAGUE = anyOf("key keys secrets auth authorization salt pepper hmac");
const VAGUE_PASSWORD = anyOf("passwords creds");
const SECRET_KEY = anyOf(`api access secret private auth account signing encryption master licen[sc]e client app
  subscription preshared shared`);
/** What stands before `key` or `token` when it is only an identifier. */
const PUBLIC = anyOf(`public pub publishable cache primary foreign sort partition idempotency page next continuation
  row object routing dedupe? lookup site host gpg unexpected invalid design s3 bucket blob`);
/** What stands before `password` in the name of a button or a switch. */
const ACTION = anyOf("no use show hide forgot confirm reset change enter ask require has invalid wrong");
/** What follows when the value is about the secret: `PASSWORD_FILE`, `secretName`. */
const ABOUT = anyOf(`names? ids? file(?:name)? path dir url uri endpoint arn ref type kind hash(?:ed)? digest sha\\d*
  fingerprint checksum algorithm alg length len size count limit ttl expir\\w+ policy pattern regex format prefix suffix
  field label header param version error message text hint prompt placeholder input env var address users?(?:name)? public
  hashers? encoder provider class backend strategy method scheme mode`);
/** What follows when it is still the secret itself: `API_KEY_PROD`, `TOKEN_2`. */
const VARIANT = anyOf(String.raw`v?\d+ prod(?:uction)? stag(?:e|ing) dev(?:elopment)? test qa uat live local ci old new
  backup primary secondary value base b64 base64 hex raw plain(?:text)? confirm(?:ation)? admin root`);

function meaningOfWord(word: string, previous: string, name: string): Meaning | undefined {
  if (PASSWORD.test(word)) return { kind: "password", vague: false };
  // Tests pass, too.
  if (SHORT_PASSWORD.test(word))
    return { kind: "password", vague: name.toLowerCase() === "pass" || /[a-z]Pass/.test(name) };
  if (VAGUE_PASSWORD.test(word)) return { kind: "password", vague: true };
  if (TOKEN.test(word)) return { kind: "token", vague: false };
  if (!VAGUE.test(word)) return undefined;
  return { kind: "token", vague: !(word === "key" && SECRET_KEY.test(previous)) };
}

/** Reads a name in any style. `wordBefore` is the word before it in a sentence, as in "API key". */
export function meaningOf(name: string, wordBefore: string): Meaning | undefined {
  const words = (name.replace("ñ", "n").match(/[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|\d+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
  let variant = true;
  for (let index = words.length - 1; index >= 0; index--) {
    const word = words[index] ?? "";
    const previous = words[index - 1] ?? wordBefore.toLowerCase();
    const meaning = meaningOfWord(word.replace(/\d+$/, ""), previous, name);
    if (meaning?.kind === "token" && (PUBLIC.test(previous) || words.includes("public"))) return undefined;
    if (meaning) return { ...meaning, vague: meaning.vague || !variant || (index > 0 && ACTION.test(previous)) };
    if (ABOUT.test(word)) return undefined;
    variant &&= VARIANT.test(word);
  }
  return undefined;
}
