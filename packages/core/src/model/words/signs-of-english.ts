/** Words that are in most English sentences, and in hardly any of another language. */
export const SIGNS_OF_ENGLISH: ReadonlySet<string> = new Set(
  "the and that this with from it its you your they their not but what when which would should been were".split(" "),
);
