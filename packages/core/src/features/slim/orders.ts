// Whether a line tells the agent what to do. English in full, and the usual forms of a dozen other languages.
import { anyOf, PROTECTED } from "./wording.ts";

/** Where a sentence or a clause starts, past any bullet, number, emphasis or emoji. */
const OPENING = String.raw`(?:^[^\p{L}\0]{0,40}|(?:[.!?:;|—–]|\s--?)[*_)"”]{0,3}\s{1,3}[*_"“(]{0,3}|\()`;
const CONDITION = "(?:when|whenever|if|after|once|before|with|on|upon|by|for)";

function opensWith(words: string, opening = OPENING): RegExp {
  return new RegExp(String.raw`${opening}(?:${words})(?![\p{L}\d/-]|[._]\p{L})`, "iu");
}

/** These bind wherever they stand, even in code. */
const ABSOLUTE = anyOf(
  "must(?:n't)?|never|shall|forbid(?:den|s)?|prohibit(?:ed|s)?|mandatory|do[*_ ]+not|don'?t|" +
    "muss|musst|müssen|niemals|verboten|jamais|interdite?s?|nunca|jamás|prohibid[oa]s?|proibid[oa]s?|vietat[oa]|nooit|nigdy|asla|" +
    "никогда|нельзя|обязательн\\p{L}*|запрещ\\p{L}+",
  "必须|必須|禁止|严禁|嚴禁|不得|不要|勿|务必|務必|必ず|絶対|厳禁|반드시|금지|절대",
);

const FORBIDS = [
  anyOf(
    "(?:should|may|ought)[*_ ]+not|shouldn't|you (?:cannot|can't)|not (?:be )?(?:allowed|permitted|acceptable|accepted|mergeable)|disallowed|banned|" +
      "avoid(?:ed)?|refrain|off[- ]limits|hands[- ]off|(?:stay|keep) (?:away|out)|steer clear|under no circumstances?|on no account|not to be|" +
      "(?:cannot|can't) (?:be (?:undone|reverted|edited|changed|modified|used|skipped|combined)|have|contain|exceed|import|depend)|" +
      "nothing (?:ships|merges|lands|may|is (?:merged|released|deployed))|" +
      `only (?:\\S+ ){0,4}(?:when|if|after|once|upon|on request)|unless|explicitly (?:asks?|asked|request(?:s|ed)?|told|approve[sd]?)|` +
      "(?:without|with|needs?|get|wait for) (?:\\S+ ){0,2}(?:asking|approval|permission|confirmation|consent|sign-off)|" +
      "ask (?:first|before|the user)",
  ),
  opensWith(`only|ignore|skip|stop|leave|ask|(?:use|run|edit|change|touch) only`),
  // "No force pushes" is an order, and "the preview (no auth)" a description.
  opensWith(
    String.raw`no (?!(?:\S+ ){1,2}(?:is|are|was|were|needed)\b|need)\S+`,
    String.raw`(?:^[^\p{L}\0(]{0,40}|[.!:][*_]{0,3} [*_]{0,3})`,
  ),
  anyOf(String.raw`no (?:\S+ ){1,3}(?:may|allowed|permitted)|(?<!-)only (?:use|run|edit|commit|push|modify|change)`),
  anyOf(
    "nicht|nie|keine?[nmrs]?|darf|dürfen|vermeiden?|nur (?:wenn|nach|auf|mit)|" +
      "ne (?:\\S+ ){0,2}pas|n'\\p{L}+ pas|évite[rz]|(?:uniquement|seulement) (?:si|sur|après)|" +
      "no (?:se|debes?|uses?|usar|hagas|hacer|\\p{L}+(?:ques|ites|itar|icar|ines|inar))|evit(?:a|e|ar|are)|s[oó]lo (?:si|cuando|se)|" +
      "não|somente|non (?:\\p{L}+(?:are|ere|ire)|dev[eio]\\p{L}*)|niet|vermijd|nie wolno|" +
      "не|только|избега\\p{L}+|không được|đừng|jangan|dilarang",
    "不能|不可|不应|不應|不准(?!确)|不允许|不允許|不许|避免|别用|不使用|只能|只允许|仅当|仅在|" +
      "ないで|ないこと|ないよう|しない|いけ(?:ない|ません)|ならない|なりません|避け|べからず|지 ?마|지 ?말|지 않|안 ?[됩된]|피하",
  ),
];

const REQUIRES = [
  anyOf(
    "always|(?:is|are|be|'re) (?:\\p{L}+ly )?required|required(?! (?!for|before|to|when|if|on|in|by|after)\\p{L})|(?:is|are) (?:a requirement|essential|compulsory|non-negotiable)|(?:make|be) sure|ensure|remember to|" +
      "(?:has|have|needs?) to|you (?:need|should)|enforced(?! by)|not optional|" +
      "immer|unbedingt|zwingend|erforderlich|pflicht|toujours|doit|doivent|devez|il faut|obligatoires?|" +
      "siempre|debe[ns]?|obligatori[oa]s?|sempre|dev(?:e|em|i|ono)|obrigatóri[oa]s?|obbligatori[oa]|altijd|moet(?:en)?|zawsze|musi|" +
      "всегда|долж(?:ен|н[аоы])|необходимо|phải|luôn|harus|wajib|mutlaka",
    "始终|始終|总是|一律|一定要|确保|確保|强制|必需|要求|常に|必要があ|なければ|すること|항상|필수|[해어아여]야",
  ),
  /\b(?:changes?|PRs?|commits?|pull requests?)\b[^.]{0,80}\brequires?\b/i,
  /\b(?:any|every|each|all) (?:\S+ ){0,2}(?:changes?|PRs?|commits?|pull requests?)\b[^.]{0,160}\bneeds?\b/i,
  // A label, such as "**Required secrets:**", requires what follows it.
  anyOf(String.raw`(?:requirements?|required(?: \p{L}+){1,2})(?=[*_]*:)`),
  // A step that has to come first is a gate, however mildly it is put.
  anyOf(
    "before (?:(?:an?|any|each|every|you|opening|creating) ){0,2}(?:commit(?:s|ting)?|push(?:ing)?|merg(?:e|ing)|PRs?|" +
      "pull requests?|releas(?:e|ing)|deploy(?:ing)?|publish(?:ing)?|submit(?:ting)?|edit(?:ing)?|reporting|finishing)",
  ),
];

const WARNS = [
  anyOf(
    "beware|careful(?:ly)?|caution|danger(?:ous)?|watch out|take care|irreversibl[ey]|destructive|no undo|data loss|" +
      "(?:wipes|erases|destroys|deletes|drops) (?:all|every(?:thing)?)|permanently (?:delete|remove|erase)[sd]?|" +
      "(?:will|would|can) (?:break|corrupt|destroy|wipe|be (?:lost|overwritten))|" +
      "achtung|vorsicht|warnung|wichtig|avertissement|advertencia|cuidado|atención|atenção|importante|attenzione|uwaga|" +
      "внимание|важно|осторожно",
    "⚠|🚨|⛔|🚫|🛑|❌|❗|‼|注意|警告|重要|危险|危険|주의|경고|중요",
  ),
  opensWith(
    String.raw`(?:warning|important|critical|attention|gotcha|pitfall|caveat|rule)s?(?: \p{L}+)?[*_]*(?= ?[:!\]])`,
  ),
];

/** Capitals make an order of a word that is otherwise plain. */
const SHOUT =
  /(?<![\w-])(?:IMPORTANT|CRITICAL|WARNING|CAUTION|DANGER|ALWAYS|REQUIRE[DS]?|IGNORE|AVOID|ONLY|NOT|NO|STOP|BEFORE)(?![\w-])/;
/** In code, WARNING is a log level and "always" a setting, unless they open a comment or label the line. */
const SHOUT_IN_CODE =
  /(?:^\s*|(?:#|\/\/|--|\*|→|->) +)(?:IMPORTANT|CRITICAL|WARNING|CAUTION|DANGER|ALWAYS|REQUIRED?|VERIFY|STOP|IGNORE|AVOID|ONLY)(?:[:!]| [a-z])|(?:#|\/\/) +(?:[Aa]lways|[Aa]void|[Mm]ake sure|[Ww]arning:|[Ii]mportant:|⚠)/;

/** These hold a cue and yet leave the choice open. "PRs that don't add tests are closed" does not, so it is not here. */
const OPTIONAL = anyOf(
  "(?<!(?:if|when|unless) )(?:you|we|they) (?:do not|don't) (?:need|have) to|(?:may|might) (?:need|have) to|(?:is|are) not required",
);

function plain(text: string): string {
  return text.normalize("NFC").replaceAll("’", "'").replace(/\s+/g, " ");
}

function withoutOptional(text: string): string {
  return plain(text).split(OPTIONAL).join("\0");
}

/**
 * Whether a line forbids, requires or warns, so that it may not be put where the agent might not look. `prose` is the
 * line with its code masked, and with the start of the next if the sentence runs on.
 */
export function isBinding(line: string, prose: string): boolean {
  const words = withoutOptional(prose);
  return (
    ABSOLUTE.test(withoutOptional(line)) ||
    SHOUT_IN_CODE.test(line) ||
    PROTECTED.test(line) ||
    [ABSOLUTE, SHOUT, ...FORBIDS, ...REQUIRES, ...WARNS].some((pattern) => pattern.test(words))
  );
}

const VERBS =
  "add|append|bump|review|apply|assume|call|check|choose|commit|confirm|consider|create|define|delete|edit|fix|follow|give|implement|include|" +
  "install|keep|let|load|look|maintain|make|mock|open|pass|place|prefer|push|put|read|refer|remove|replace|report|return|" +
  "run|see|set|start|treat|try|update|use|utilize|validate|verify|wait|wrap|write";
const NOT_A_VERB = String.raw`(?!(?:${CONDITION}|in|at|to|of|from|as|and|or|but|so|not|all|both|under|over|inside|via|while|because|since|where|what|how|why|then|that|\p{L}+(?:[^s]s|ed|ing|ly)) )`;
const CLAUSE = String.raw`(?:${OPENING}|, (?:then |so )?)(?:\p{L}{2,12}ly )?`;

const ADVISES = [
  opensWith(VERBS, CLAUSE),
  // Any other verb shows by the object that follows it: "Rebase the branch".
  opensWith(
    String.raw`${NOT_A_VERB}[\p{L}-]{2,20} (?:(?:the|an?|all|any|every|each|your|it|them|this|these)|\0+)`,
    CLAUSE,
  ),
  anyOf(
    "should|please|prefer(?:red|ably)?|recommended|instead of|rather than|requires?|" +
      "bitte|soll(?:te|ten|en)?|verwenden?|nutzen?|veuillez|utilise[rz]|us(?:a|ar|are)|utili[zc](?:a|e|ar)|\\p{L}+[йи]те|следует|нужно",
    "请|請|应|應|需要|使用|优先|建议|遵循|ください|べき|推奨|세요|십시오|권장",
  ),
];

/** Whether a line gives an order of any strength. It errs towards yes, as it only decides what the plan shows. */
export function givesOrder(prose: string): boolean {
  const words = plain(prose);
  return ADVISES.some((pattern) => pattern.test(words));
}

const SETS_OCCASION = opensWith("when|whenever|before|after", String.raw`^[*_\s]*`);

/** Whether a paragraph says what to do on some occasion: "When you start a branch, bump the version". */
export function ordersOnOccasion(prose: string): boolean {
  return SETS_OCCASION.test(prose) && givesOrder(prose);
}
