import { readFileSync } from "node:fs";
import fc from "fast-check";
import { getEncoding } from "js-tiktoken";
import { describe, expect, test } from "vitest";
import plugin from "../../src/features/tokens/tiktoken-plugin.ts";
import { estimator } from "../../src/model/tokens/estimate.ts";

const NAMES = ["o200k_base", "cl100k_base"] as const;
const tokenizers = {
  o200k_base: await plugin.tokenizers.o200k_base(),
  cl100k_base: await plugin.tokenizers.cl100k_base(),
};
const realCount = (text: string) => Math.max(...NAMES.map((name) => tokenizers[name].count(text)));

const range = (from: number, to: number) =>
  String.fromCodePoint(...Array.from({ length: to - from + 1 }, (_, i) => from + i));
const LOWER = range(97, 122);
const UPPER = range(65, 90);
const random = (alphabet: string, length: number) =>
  fc.sample(fc.constantFrom(...alphabet), { seed: 4, numRuns: length }).join("");

const MARKDOWN = `# Shop

## Rules
- Never run \`npm publish\` from a laptop: the release workflow in .github/workflows/release.yml does it.
- Prices are whole cents. Rounding happens once, in src/billing/total.ts, after the discounts are applied.

## Open tasks
- [ ] Move the session cache from memory to Redis, so that a restart does not sign everyone out
- [ ] Find out why test/checkout/refund.test.ts fails when the clock is set to another time zone

## Decisions
- 2026-03-04: We keep orders in Postgres, because the reports need joins and the team already runs it.
- The importer reads the whole file before it writes anything. A partial import was worse than a slow one.
`;

const LANGUAGES = {
  Polish:
    "Przed wdrożeniem sprawdź, czy wszystkie źródła zewnętrzne działają, a późniejsze zgłoszenia błędów trafiają do właściwej kolejki.",
  Finnish:
    "Ennen käyttöönottoa varmista, että tietokantayhteydet toimivat eikä välimuistiin ole jäänyt vanhentuneita käyttäjätunnuksia.",
  German:
    "Vor der Veröffentlichung müssen sämtliche Datenbankverbindungen überprüft und veraltete Zwischenspeichereinträge gelöscht werden.",
  Russian: "Перед развёртыванием убедитесь, что соединение с базой данных работает, а УСТАРЕВШИЕ записи удалены.",
  Ukrainian: "Перед розгортанням з’ясуйте, чи є зв’язок із базою даних, і приберіть її застарілі записи.",
  Arabic: "قبل النشر تأكد من أن الاتصال بقاعدة البيانات يعمل وأن السجلات القديمة قد حُذفت.",
  Hindi: "तैनाती से पहले जाँच लें कि डेटाबेस का संपर्क काम कर रहा है और पुरानी प्रविष्टियाँ हटा दी गई हैं।",
  Thai: "ก่อนนำขึ้นระบบให้ตรวจสอบว่าการเชื่อมต่อฐานข้อมูลใช้งานได้และลบรายการเก่าออกแล้ว",
  Chinese: "部署之前请确认数据库连接正常，并且已经删除过期的缓存记录。",
  Japanese: "デプロイの前に、データベースへの接続を確認し、古いキャッシュを削除してください。",
  Korean: "배포하기 전에 데이터베이스 연결을 확인하고 오래된 캐시를 삭제하세요.",
  emoji: "🚀 ✅ 👩🏽‍💻 🇫🇮 ⚠️ 🧑‍🤝‍🧑 🫠",
};

const TEXTS = {
  Markdown: MARKDOWN.repeat(2),
  CRLF: MARKDOWN.repeat(2).replaceAll("\n", "\r\n"),
  code: readFileSync(import.meta.filename, "utf8"),
  paths: fc.sample(fc.webPath({ size: "small" }), { seed: 4, numRuns: 60 }).join("\n"),
  UUIDs: fc.sample(fc.uuid(), { seed: 4, numRuns: 30 }).join("\n"),
  hashes: random("0123456789abcdef", 1600).replace(/.{40}/g, "$&\n"),
  base64: random(`${LOWER}${UPPER}0123456789+/`, 1500),
  "random words": random(`${LOWER}     \n`, 1500),
  "random capitals": random(`${UPPER}   `, 1500),
  "rare CJK": random(range(0x5000, 0x5fff), 200),
  "blank space": random(" \t\r\n", 1500),
  ...Object.fromEntries(Object.entries(LANGUAGES).map(([name, line]) => [name, `${line}\n`.repeat(10)])),
};

describe.each(NAMES)("%s", (name) => {
  const reference = getEncoding(name);
  const exact = (text: string) => reference.encode(text, [], []).length;

  test.each(Object.entries(TEXTS))("counts %s as js-tiktoken does", (_, text) => {
    expect(tokenizers[name].count(text)).toBe(exact(text));
  });

  test("counts any short text as js-tiktoken does", () => {
    const unit = fc.oneof(fc.constantFrom(..." \n\r\t'sA/.1"), fc.string({ unit: "binary", maxLength: 2 }));
    const same = (text: string) => tokenizers[name].count(text) === exact(text);
    fc.assert(fc.property(fc.string({ unit, maxLength: 40 }), same), { seed: 4, numRuns: 500 });
  });

  test("counts a special token as plain text", () => {
    expect(tokenizers[name].count("a <|endoftext|> b")).toBe(exact("a <|endoftext|> b"));
  });

  // js-tiktoken is quadratic here, which limits how long a run it can be compared on.
  test.each([
    ["random letters", random(LOWER, 1200)],
    ["joined words", MARKDOWN.replace(/[^a-z]/g, "").repeat(3)],
    ["Chinese", LANGUAGES.Chinese.replace(/\p{P}/gu, "").repeat(14)],
    ["emoji", random(range(0x1f600, 0x1f63f), 200)],
    ["dashes", "-".repeat(1000)],
    ["spaces", " ".repeat(1000)],
  ])("counts an unbroken run of %s within 1%%", (_, text) => {
    const expected = exact(text);
    expect(Math.abs(tokenizers[name].count(text) - expected)).toBeLessThanOrEqual(expected / 100);
  });

  test("counts 50,000 unbroken letters", () => {
    expect(tokenizers[name].count("a".repeat(50_000))).toBe(exact("a".repeat(400)) * 125);
  });
});

describe("the estimate", () => {
  test.each(Object.entries(TEXTS))("is not under either encoding on %s, whole or line by line", (_, text) => {
    const real = realCount(text);
    expect(estimator.count(text)).toBeGreaterThanOrEqual(real);
    const lines = text.split(/(?<=\n)/).map((line) => (line.trim() ? line.replace(/\n$/, "") : line));
    expect(lines.reduce((sum, line) => sum + estimator.count(line), 0)).toBeGreaterThanOrEqual(real);
  });

  test("is not under on a long run of one or two characters", () => {
    for (const unit of [...range(33, 126), "it", "on", "ha", "=-", "é", "─", "あ"]) {
      const text = unit.repeat(1500);
      expect(estimator.count(text), unit).toBeGreaterThanOrEqual(realCount(text));
    }
  });

  test("is not under on any mix of characters", () => {
    const text = fc.string({
      unit: fc.oneof(fc.string({ maxLength: 6 }), fc.string({ unit: "grapheme", maxLength: 2 })),
      minLength: 100,
      maxLength: 150,
    });
    fc.assert(
      fc.property(text, (sample) => estimator.count(sample) >= realCount(sample)),
      { seed: 4 },
    );
  });

  test("is at most a quarter over on English Markdown", () => {
    expect(estimator.count(MARKDOWN) / tokenizers.o200k_base.count(MARKDOWN)).toBeLessThanOrEqual(1.25);
  });

  test("is nothing for no text", () => expect(estimator.count("")).toBe(0));
});
