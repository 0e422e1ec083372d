/** Words that carry a question's grammar, not its subject. They count only in a phrase, or when they are all there is. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about also am an and any are as at be been being both but by can could did didnt do does doesnt doing dont each for
  from had has have having he her hers herself him himself his how i if in into is isnt it its itself many me might much
  my of on or our ours shall she should so some such than that the their theirs them themselves then there these they
  this those to us very was wasnt we were what when where whether which while who whom whose why will with would you your`.split(
    /\s+/,
  ),
);

/** Forms that no stemmer can derive, each after its base. Forms that are more often another word are left out. */
const IRREGULAR = `become became|begin began begun|break broke broken|bring brought|build built|buy bought|catch caught
|child children|choose chose chosen|come came|deal dealt|dig dug|draw drew drawn|drink drank|drive drove driven
|eat ate eaten|fall fell fallen|feed fed|feel felt|fight fought|find found|fly flew flown|foot feet|forget forgot forgotten
|freeze froze frozen|get got gotten|give gave given|go went gone goes|grow grew grown|hang hung|hear heard|hide hid hidden
|hold held|index indices|keep kept|know knew known|lead led|learn learnt|lend lent|lose lost|make made|man men|mean meant
|meet met|mouse mice|override overrode overridden|overwrite overwrote overwritten|pay paid|person people|rebuild rebuilt
|rerun reran|rewrite rewrote rewritten|ride rode ridden|run ran|say said|see saw seen|seek sought|sell sold|send sent
|shoot shot|show shown|sing sang sung|sit sat|sleep slept|speak spoke spoken|spend spent|stand stood|steal stole stolen
|stick stuck|swim swam|take took taken|teach taught|tell told|think thought|throw threw thrown|understand understood
|undo undid undone|wake woke woken|wear wore worn|win won|woman women|write wrote written`;

export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  IRREGULAR.split("|").flatMap((group) => {
    const [base = "", ...forms] = group.trim().split(" ");
    return forms.map((form): [string, string] => [form, base]);
  }),
);
