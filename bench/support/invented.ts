import { mkdirSync, writeFileSync } from "node:fs";
import type { TestProject } from "../../test/support/sandbox.ts";

const SESSION_BYTES = 5000;
const VOCABULARY = 50_000;

/** From 0 up to 1, the same at every run. */
export function seeded(): () => number {
  let seed = 1;
  return () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
}

/** A rank from 0, each as often as words of that rank are in real text (Zipf's law). */
const rankBelow = (size: number, random: () => number): number => Math.floor(size ** random()) - 1;

const syllablesOf = (consonants: string, vowels: string): string[] =>
  [...consonants].flatMap((consonant) => [...vowels].map((vowel) => consonant + vowel));

function spelled(rank: number, syllables: string[]): string {
  return [0, 1, 2].map((place) => syllables[Math.floor(rank / syllables.length ** place) % syllables.length]).join("");
}

/** Grammar first. The first of the `common` words is in about every session, and the thirtieth in one of five. */
function vocabulary(grammar: string, common: string, madeUp: (rank: number) => string): string[] {
  const first = grammar.split(" ");
  const words = Array.from({ length: VOCABULARY }, (_, rank) => first[rank] ?? madeUp(rank));
  for (const [index, word] of common.split(/\s+/).entries()) words[first.length + index * 10] = word;
  return words;
}

type Language = (words: number) => string;

function english(random: () => number): Language {
  const syllables = syllablesOf("bdfgklmnprstv", "aeiou");
  const words = vocabulary(
    "the to a and of in is it that for we on with this was not",
    `test file error run build change fix server request user token cache database deploy retry timeout config
    migration queue login refresh schema branch index worker payment invoice session upload webhook`,
    (rank) => spelled(rank, syllables),
  );
  return (length) => Array.from({ length }, () => words[rankBelow(VOCABULARY, random)]).join(" ");
}

/** Each stem comes with any of eight endings, and most with a prefix. */
function russian(random: () => number): Language {
  const syllables = syllablesOf("бвгдзклмнпрст", "аеиоу");
  const prefixes = ["", "", "", "по", "пере", "про", "за", "при"];
  const endings = ["", "а", "у", "ом", "е", "ы", "ов", "ами"];
  const grammar = "и в не на что с по это как для после почему";
  const stems = vocabulary(
    grammar,
    "тест файл сервер запрос токен индекс релиз платеж сбой повтор таймаут перенос",
    (rank) => `${prefixes[rank % prefixes.length]}${spelled(rank, syllables)}н`,
  );
  const word = (rank: number): string =>
    stems[rank] + (rank < grammar.split(" ").length ? "" : endings[Math.floor(random() * endings.length)]);
  return (length) => Array.from({ length }, () => word(rankBelow(VOCABULARY, random))).join(" ");
}

/** Words of two of 3,000 characters, without spaces. */
function chinese(random: () => number): Language {
  const character = (): string => String.fromCharCode(0x4e00 + 6 * rankBelow(3000, random));
  const words = vocabulary(
    "的 了 是 在 和 不 我们 这个 以后 为什么",
    "测试 文件 错误 服务器 请求 数据库 部署 重试 超时 迁移",
    () => character() + character(),
  );
  const word = (): string => words[rankBelow(VOCABULARY, random)] + (random() < 0.12 ? "，" : "");
  return (length) => Array.from({ length }, word).join("");
}

const LANGUAGES = { english, russian, chinese };

/** Logs of 5 KB, half an hour apart. One in a hundred mentions a zeppelin. */
export function writeSessions(project: TestProject, count: number, language: keyof typeof LANGUAGES = "english"): void {
  const words = LANGUAGES[language](seeded());
  const folder = project.path(".cpr/vault/sessions");
  mkdirSync(folder, { recursive: true });
  for (let number = 0; number < count; number++) {
    const time = new Date(Date.UTC(2020, 0, 1) + number * 1_800_000).toISOString();
    let log = `# Session Log: ${time.slice(0, 10)} ${time.slice(11, 16)} - ${words(3)}\n\n## Key Learnings\n\n- ${words(20)}\n\n`;
    log += `## Raw Session Log\n\n${number % 100 === 7 ? "**User:** Is the zeppelin ready?\n\n" : ""}`;
    while (Buffer.byteLength(log) < SESSION_BYTES - 200)
      log += `**User:** ${words(15)}?\n\n**Assistant:** ${words(50)}.\n\n`;
    writeFileSync(
      `${folder}/${time.slice(0, 10)}-${time.slice(11, 16).replace(":", "_")}-${language}-${number}.md`,
      log,
    );
  }
}
