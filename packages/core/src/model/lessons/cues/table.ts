/**
 * What a language says for each signal: alternatives of a regular expression, in lower case, one or more to a line.
 * `^` is the start of a sentence or a clause's text.
 */
export interface Cues {
  /** The user means it for good: "from now on". */
  lasting: string;
  /** An instruction or a liking with no end in sight: "never", "I prefer". */
  standing: string;
  /** Ties an instruction to the task in hand: "yet", "this time". */
  moment: string;
  /** The user steers: "don't", "I want". */
  steering: string;
  /** Passes on somebody else's words: "the README says". */
  reported: string;
  /** Before a colon, announces a paste: "the output". */
  pasted: string;
  cause: string;
  /** Opens a finding: "I see", "interesting". It is left out of the passage. */
  insight: string;
  reason: string;
  /** How something behaves, where one might not expect it: "only supports". */
  behaviour: string;
  decision: string;
  /** Reports a change: "replaced". */
  change: string;
  deadEnd: string;
  open: string;
  done: string;
  /** The agent says what it is about to do, or offers to. */
  narration: string;
  guess: string;
  /** Praise, progress and housekeeping. */
  noise: string;
  /** A sentence that needs the one before it. */
  leaning: string;
  /** Denies its clause. */
  not: string;
  /** Makes a denial conditional: "without". */
  unless: string;
  /** Names the rejected one of two: "instead of". */
  rather: string;
  /** Names the chosen one: "use". */
  choose: string;
}

export interface Language {
  /** Found in a text in this language. A text may hold several. */
  sign: RegExp;
  /** Whether spaces set its words apart, so that a cue must be a whole word. */
  spaced: boolean;
  /** Whether `rather` and `choose` follow what they speak of. */
  verbLast?: boolean;
  /** Words that say nothing of a subject, separated by white space. */
  stopWords: string;
  cues: Cues;
}
