// What the words of a heading say about its section. English in full, and the commonest terms of a few other languages.

const LETTER = "[a-zà-žа-я]";

/** Matches one of `words` as a whole word, or one of `unspaced` anywhere, for scripts that put no space between words. */
export function anyOf(words: string, unspaced = ""): RegExp {
  return new RegExp(`(?<!${LETTER})(?:${words})(?!${LETTER})${unspaced && `|${unspaced}`}`, "iu");
}

export const PROTECTED = /\(protected\)/i;

const RULE_HEADING = anyOf(
  "rules?|must|never|always|important|critical|mandatory|forbidden|prohibited|constraints|guardrails|boundaries|" +
    "invariants|do not|don['’]?ts?|non-negotiables?|safety|warnings?|pitfalls|gotchas|caveats|anti-?patterns|restrictions|" +
    "(?<!system |software |hardware )requirements|regeln|wichtig|règles|reglas|regras|regole",
  "规则|規則|约束|重要|禁止|必须|ルール|制約|규칙|중요|правила|важно",
);

const STYLE_HEADING = anyOf(
  "conventions?|style|standards|guidelines?|guidance|instructions|start here|read (?:this )?first|personality|" +
    "before (?:you start|(?:any|every|each) task)|notes for|konventionen",
  "规范|風格|风格|規約|컨벤션",
);
/** With only these beside it, such a heading is a rule for all work. "Go standards" is needed only for work in Go. */
const GENERAL_WORDS = anyOf(
  "code|coding|naming|formatting|general|key|core|common|project|repo(?:sitory)?|development|quality|guide|agents?|ai|" +
    "assistants?|generated|claude|our|the|and|for",
  "代码|编码|开发|コード|コーディング|코드|코딩",
);

const COMMAND_HEADING = anyOf(
  "commands?|befehle|commandes|comandos|comandi|^\\W*(?:build(?:ing)?(?:\\W+(?:and\\W+)?(?:test(?:ing)?|run(?:ning)?|lint))*|scripts)\\W*$",
  "命令|コマンド|명령어|команды",
);

/** "Important files" and "Adding a command" describe the code, for all their words. */
const DESCRIBES_CODE = anyOf(
  "(?:important|critical) (?:files|directories|paths|locations|modules|components|dependencies)|" +
    "(?:add(?:ing)?|creating|implementing|writing)(?: an?)?(?: new)? (?:commands?|rules?)|" +
    "(?:command|rules?) (?:pattern|handlers?|engine|structure|architecture|system|implementation)",
);

/** A kind of task. Sections about the same one share a topic file. */
export interface Task {
  name: string;
  when: string;
  heading: RegExp;
}

// The first that matches wins, so "Test architecture" is about tests.
const TASKS: Task[] = [
  {
    name: "testing",
    when: "Before working on tests",
    heading: anyOf("tests?|testing|e2e|coverage", "测试|テスト|테스트"),
  },
  {
    name: "troubleshooting",
    when: "When something fails",
    heading: anyOf("troubleshooting|debug(?:ging)?|diagnostics|known issues|common issues|faq", "故障|排查|トラブル"),
  },
  {
    name: "release",
    when: "Before a release or CI change",
    heading: anyOf(
      "releases?|releasing|deploy(?:ments?|ing)?|publishing|versioning|ci|github (?:actions|workflows)",
      "发布|部署|リリース|デプロイ|배포",
    ),
  },
  {
    name: "contributing",
    when: "Before a commit or pull request",
    heading: anyOf(
      "commits?|committing|prs?|pull requests?|branch(?:es|ing)?|git|contributing|contributions?|reviews?",
      "提交|コミット|커밋",
    ),
  },
  {
    name: "setup",
    when: "Before setting up or configuring",
    heading: anyOf(
      "set-?up|install(?:ation|ing)?|prerequisites|getting started|quick ?start|configuration|environments?",
      "配置|环境|安装|設定|環境|설정",
    ),
  },
  {
    name: "finishing",
    when: "Before finishing a task",
    heading: anyOf("verification|hand-?off|session completion|definition of done|checklists?", "检查清单"),
  },
  {
    name: "practices",
    when: "Before changing code",
    heading: anyOf(
      "principles|philosophy|tenets|(?:best )?practices|patterns|development (?:workflow|notes|tips)|making changes",
      "原则|理念|最佳实践",
    ),
  },
  {
    name: "architecture",
    when: "Before exploring the code",
    heading: anyOf(
      "architectur(?:e|al)|structure|layout|overview|purpose|mission|what this is|components|stack|technologies|directories|(?:key|core) (?:files|concepts)|(?:repository|repo|code) map|architektur|übersicht",
      "架构|结构|概述|概览|構成|概要|구조|개요",
    ),
  },
];

export function taskOf(heading: string): Task | undefined {
  return TASKS.find((task) => task.heading.test(heading));
}

/** Whether the heading names a task that most sessions do not come to. */
export function isOccasional(heading: string): boolean {
  return ["testing", "troubleshooting", "release", "contributing", "setup"].includes(taskOf(heading)?.name ?? "");
}

const DAILY_WORK = anyOf(
  "build(?:ing)?|run(?:ning)?|tests?|testing|lint(?:ing)?|format(?:ting)?|checks?|ci|dev(?:elopment)?",
  "构建|测试|开发|ビルド|テスト|開発|빌드|테스트|개발",
);

/** Whether the commands under this heading, such as those for a release, are run in few sessions. */
export function isSeldomRun(heading: string): boolean {
  return ["release", "troubleshooting"].includes(taskOf(heading)?.name ?? "") && !DAILY_WORK.test(heading);
}

export type Reason = "protected" | "rules" | "conventions" | "commands";

/** Why a section with this heading is needed in every session, if it is. */
export function reasonToStay(heading: string): Reason | undefined {
  if (PROTECTED.test(heading)) return "protected";
  if (DESCRIBES_CODE.test(heading)) return undefined;
  if (RULE_HEADING.test(heading)) return "rules";
  if (COMMAND_HEADING.test(heading)) return "commands";
  const subject = heading
    .replace(/\([^()]*\)/g, "")
    .split(STYLE_HEADING)
    .join(" ")
    .split(GENERAL_WORDS)
    .join("");
  return STYLE_HEADING.test(heading) && !/\p{L}/u.test(subject) ? "conventions" : undefined;
}
