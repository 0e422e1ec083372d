import type { Language } from "./table.ts";

export const en: Language = {
  // Every language's sessions have English in them.
  sign: /[a-z]/,
  spaced: true,
  stopWords: `a about above actually after again all already also always am an and another any anything are aren as at avoid
    be because been before being below between both but by can cannot could couldn did didn do does doesn doing don done each
    either else even ever every for forward from further get gets getting go going got had has have having he her here his how i if in
    instead into is isn it its itself just let like ll may me might more most much must my need needs never no nor not now of off ok okay
    on once one only onto or other our out over own per please prefer rather re really remember same see shall she should shouldn since so
    some something still such sure than thank thanks that the their them then there these they thing things this those though through
    to too under until up upon us use used uses using ve very via want was wasn way we well were what whatever when whenever where
    whether which while who whose why will with within without won would yes yet you your`,
  cues: {
    lasting: `from now on|from here on|going forward|in (?:the )?future,|^in (?:the )?future|henceforth|as a (?:general )?rule|rule of thumb
      (?:^|, )moving forward(?! with)|for future reference|make it a (?:habit|rule)|in(?:to)? the habit of|(?:in|for) (?:all )?future (?:sessions|work|changes|commits|prs)
      next time(?! (?:it|this|that|the|there)\\b)|^(?:please )?remember(?: that| to|:|,)|keep in mind|(?:that's|that is) how we (?:work|do)|(?:our|house|team|project) (?:rule|convention|policy|standard)s?
      in this (?:repo|repository|project|codebase|team),? (?:we|always|never|use|do|don't|all|every)|^rule:|under no circumstances
      i(?:'ve| have)? (?:already )?told you|how many times|i keep (?:telling|saying|asking)`,
    standing: `(?:^|[,;:—–-] |(?:please|and|but|so|also|just|we|you (?:should|must)|should|must|(?:sure|you|try) to) )(?:always|never)(?! mind|(?<=we \\w+) (?:reach|get|receive|see|enter|end up)\\b| \\w+[^eb]ed\\b| \\w+[^sua]s\\b| (?:seen|saw|got|said|heard|knew|had|been|thought))
      (?:should|must) (?:always|never)|(?:don't|do not) ever|^no \\w.{2,60}, ever|(?:i|we) (?:\\w+ly |always |much )?(?:prefer|hate|dislike)(?! option| (?:the |your )?(?:first|second|third|last|other|former|latter)\\b| (?:this|that) one)
      (?:i|we) (?:don't|do not|never) (?:want|like|use|allow|do)(?! (?:it|this|that|these|those|the|to do)\\b)|^we (?:only )?use
      (?:^|please |[,:] )(?:don't|do not|dont) (?:\\w+ ){1,3}(?:anything|any|anywhere|unless|without|directly)|^(?:please )?(?:avoid(?! (?:it|this|that)\\b| the .{3,60} by )|prefer|stop using|stop \\w+ing(?! (?:it|this|that|the)\\b))
      (?:^|: )(?:please )?(?:don't|do not|dont) (?:use|add|write|put|include|mention|mock|hardcode|force.push)(?! (?:it|this|that|these|those|the|a|an|them)\\b)
      ^(?:whenever|every time|each time|any time|before|after|when) (?:you|\\w+ing)\\b[^,]{3,60}, (?:please |also )?(?:use|run|add|update|make|check|keep|write|ask|include|put|bump|follow|prefer|avoid|don't|do not)
      (?:before|after|for|on|with) (?:every|each) (?:commit|push|pr|release|change|merge|deploy)|^only (?:ever )?use
      ^(?:by default|in general|generally),? (?:please )?(?:use|run|write|keep|put|prefer|avoid|ask|follow|make|don't|do not)
      ^(?:please )?(?:ask|check with) me (?:first )?before|^no (?:\\w+ ){1,3}in (?!the |this ).{3,40}please|^(?:any|each|every) new (?:\\w+ ){1,2}(?:needs|gets|requires|goes)
      ^(?:please )?(?:don't|do not|dont) (?:touch|edit|modify|use|add) .{3,60} (?:again|any ?more)
      ^(?:all|every) (?:\\w+ ){1,3}(?:must|should|needs? to|ha(?:ve|s) to)|(?:is|are) (?:not allowed|forbidden|off.limits)
      you (?:keep \\w+ing|(?:forgot|missed|skipped)\\b.{3,80} again)`,
    moment: `yet|for now|right now|just now|at the moment|for the moment|this time|this once|today|tonight|until (?:i|we)|for this(?! (?:project|repo|repository|codebase|team))|at this point
      (?:in|to|after) this (?:case|pr|commit|task|session|file|function|step|change|one)|(?<!from )here|this one|(?:give|show|tell) me|keep it|never mind|don't (?:worry|bother)
      (?<=[,;—–-] )(?:just|only) (?:explain|review|read|look|answer|describe|report|list|plan|investigate|analy[sz]e)`,
    steering: `(?:^|[,;-] |please |but |and )(?:don't|do not|dont|use|keep|leave|stick|skip|switch to|go with|make sure)|^no[,.]|not (?:just|only)
      (?:i|we) (?:do |really |just )?(?:want|don't want|do not want|don't need|don't like|decided|would rather)|i'd (?:rather|prefer)|would like|i (?:also )?think we|i don't think|(?:is|are) (?:wrong|not what)|too (?:verbose|long|noisy|complex|much|many)
      (?:i am|i'm|we are|we're) not going to|changed my mind|let's (?:use|go with|keep|not|stick|drop)|should(?:n't| not)? (?:be|have|use|support|only)
      we should|no need (?:to|for)|must|needs? to be|has to be`,
    reported: `(?<!\\b(?:i|you|we) )(?:says|said|wrote|writes|told me|sent (?:me )?this)|according to|pasted|copied from|forwarded|(?:summari[sz]e|translate|proofread|review|read|of|about) (?:this|the following)(?: \\w+)?[.?]?$
      (?:here(?:'s| is)|below is|this is) (?:the|a|an|their|his|her) (?:\\w+ )?(?:readme|e-?mail|article|doc|document|page|post|comment|message|guide|prompt|text)`,
    pasted: `(?:here(?:'s| is| are)|below is|this is) (?!(?:what|how) (?:i|we) |my |our (?:rule|convention))|the following(?! (?:rule|convention))
      reads|replied|paste|quote|from (?:the|a|an|their|his|her)|(?:at|read|review|summari[sz]e|translate|of|got|get) this
      output|logs?|error|message|e-?mail|comments?|feedback|article|readme|docs?|document|page|issue|ticket|contents?|response`,
    cause: `root cause|(?<!(?:if|whether) the )(?:issue|problem|bug|cause|reason|culprit|catch|trick|difference)s? (?:here |\\w+ )?(?:is|was|were)(?! (?:now |already )?(?:fixed|resolved|closed|created|clear|gone))
      ^(?:the )?(?:issue|problem|bug|cause|reason|diagnosis|gotcha|why|key (?:insight|finding|fix)[^:]{0,20}):|caused by|turn(?:s|ed) out|that's (?:why|the (?:bug|problem|issue))
      (?:which|this|that) (?:is why|explains|caus(?:es|ed))|(?:fail(?:s|ed|ing)?|happens|happened|occurs|breaks|broke|crashe[sd]|hangs) (?:\\w+ ){0,3}(?:because|when|since)
      (?:is|was|'s) because|found the (?:bug|issue|problem|cause)|(?:has|is|was|there's) a (?:\\w+ )?(?:bug|race|typo|error)|race condition|(?:this|error|warning|issue|problem|failure) comes from|stems from
      (?:was|were) causing|(?:i|we) (?:just )?(?:found out|discovered|learned)|the fix (?:is|was)|fixed by|upstream (?:issue|bug)|(?:real|actual|underlying) (?:issue|problem|bug|cause)|regression|(?:is|was) (?:wrong|broken|incorrect)`,
    insight: `^(?:(?:ah|oh|ok|okay|good|great|perfect|wait|hmm)[,!]? )?(?:(?:now )?i (?:can )?(?:see|understand|found)(?: it| the (?:\\w+ )?(?:issue|problem|bug|cause))?(?: now)?|interesting(?:ly)?|found it|got it|aha|good (?:catch|point|find|question)|you're (?:absolutely )?right|confirmed|note|important|caveat|heads up)`,
    reason: `because|since|due to|so that|, so|— so|^so|otherwise|which means|this means|meaning|therefore|as a result|causing
      to (?:avoid|prevent|ensure)|(?:this|which|that) (?:avoids|prevents|ensures|keeps|eliminates|allows|makes|lets)|which (?:is|was|ha(?:s|ve))|for (?:better|backwards?|safety|consistency)`,
    behaviour: `only (?:\\w+s|when|if|on|in)|expects|requires|depends on|(?:does|do|did|is|are|was|were|wo|ca)n't|(?:does|do|is|are|was|were|will) not|cannot
      silently|by default|actually|always|never|(?:, |\\()not|ignores|strips|overrides|overwrites|swallows|treats|assumes|returns|deprecated|mismatch|stale|wrong|incorrectly
      should be|must|needs to|even (?:though|with|if|when)|but|however|unlike|missing|(?:is|are) only|takes|unconditionally|directly|regardless|without|except|unless|triggers|throws|skips|drops|limited to|false positive|dead code|edge case|no way`,
    decision: `instead of|rather than|instead|decided|decision|chose|opted|(?:went|going|go) with|settled on|in favou?r of|switch(?:ed|ing)? (?:from|to)
      (?:i|we)(?:'d| would)? (?:recommend|suggest)|recommendation|makes more sense|(?:right|correct|best|better|simplest|cleanest|safer) (?:approach|option|choice|way|fix|solution)
      trade-?offs?|on purpose|deliberately|intentional(?:ly)?|by design|workaround|rationale|^(?:the |key |design )?(?:solution|approach|design|goal|context|decisions?):|(?:much )?better (?:for|than|\\w+ support)`,
    change: `^(?:replaced|changed|moved|switched|renamed|converted|removed|made|kept|uses?|resolved|rewrote|reverted)|now (?:\\w+s|\\w+ed)|falls? back|fallback|defaults? to|will be|^(?:the )?fix:|marked|marks|no longer`,
    deadEnd: `(?:did|does|wo|would|do)(?:n't| not) (?:\\w+ly )?(?:work|help|fix|solve|exist|support|take effect)|(?:is|are|was|were)(?:n't| not) (?:being )?(?:supported|recogni[sz]ed|possible|picked up|respected|honou?red|working|available)
      not (?:supported|possible|picked up)|only supports|unsupported|no effect|no difference|dead end|no luck|to no avail|gave up on|(?:i|we) abandoned|ruled out|rolled back|backed out|had to revert
      tried\\b.{3,120}\\b(?:but|failed)|attempt(?:s|ed)?\\b.{0,40}\\bfailed|still\\b.{3,60}\\beven (?:with|after|though)|made (?:it|things) worse|no such|no way to|can(?:'t|not) be (?:bypassed|used|done|fixed)`,
    open: `not yet|(?:have|is|are)(?:n't| not) (?:been )?(?:\\w+ ){0,3}yet|still (?:needs?|fail(?:s|ing)?|open|missing|broken|pending|to do|ha(?:s|ve) to)|remains? (?:to be|open|unfixed|broken)
      ^(?:remaining|pending|outstanding|next steps?|todo|to do|open (?:question|item|issue)s?)|left to do|follow-?up|unresolved|unsolved|unfinished|known (?:issue|limitation|bug|gap)s?
      pre-?existing|out of scope|(?:separate|future|later|another) (?:pr|change|task|session|ticket)|(?:is|was|are|were|i|we) deferred|postponed|for later|blocked (?:on|by)|(?<!no )blockers?
      you(?:'ll| will)? (?:still )?(?:need|have) to|manual steps?|required setup|before (?:merging|releasing|deploying|you can)|(?:not|never|haven't|hasn't) (?:been )?(?:implemented|tested|committed|pushed|verified|fixed|addressed|handled)
      untested|ready (?:to|for) (?:git )?push|worth (?:addressing|fixing|investigating)|(?:i|we) suspect|uncommitted|unpushed|(?:still )?needs? (?:to be )?(?:done|fixed|updated|tested)|(?:is|are) (?:still )?failing|should (?:also |eventually )?be (?:added|fixed|addressed|updated)`,
    done: `fixed|resolved|implemented|done|completed?|finished|added|addressed|merged|pushed|committed|now (?:pass(?:es)?|works?)|pass(?:es|ing) now|solved`,
    narration: `let me|let's|lets|i'll|i will|i'm going to|i am going to|i need to|now i|i should|i want to|would you like|do you want|want me to|shall i|should i
      ^(?:now|next|first)[ ,]+(?:\\w+ing|update|add|run|the|for)|waiting for|^(?:checking|running|looking|reading|waiting|starting|launching|verifying)|here(?:'s| is| are)`,
    guess: `might|maybe|perhaps|probably|likely|possibly|seems?|could be|appears? to`,
    noise: `^(?:perfect|great|excellent|done|good|nice|thanks)|(?:tests?|checks?|build|lint|ci) (?:\\w+ )?(?:pass(?:es|ed|ing)?|succeed(?:s|ed)|green|clean)|successfully
      looks? (?:good|correct|fine)|no (?:issues|errors|problems|changes)|approved|as expected|if you|you can|your|apologi[sz]e
      ^(?:fix: )?(?:run|verify|check|test|add|update|remove|override|change|make|modify|replace|condense|create) |to ensure|lines? \\d+|unused (?:import|variable)s?|my (?:changes?|edits?|test)|already`,
    leaning: `^(?:this|that|these|those)(?:'s| (?:is|was|are|were|will|would|can|could|should|also|way|has|\\w+s|\\w+ed))|^(?:it|they|so|but|however|therefore|thus|instead|otherwise|which|hence|because|and|same|both|even)`,
    not: `never|not|no|don't|dont|doesn't|isn't|aren't|shouldn't|mustn't|can't|cannot|won't|avoid|stop`,
    unless: `without|unless|except|before|until`,
    rather: `instead of|rather than|in place of`,
    choose: `use|uses|using|prefer|switch(?:ed)? to|go with|chose`,
  },
};
