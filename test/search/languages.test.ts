import { afterAll, beforeAll, expect, test } from "vitest";
import { mcpSession } from "../support/mcp.ts";
import { Sandbox } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";
import { found, results, topics } from "./searching.ts";

/** A note in each language, and queries that do not repeat its words as they stand. */
const NOTES = {
  russian: ["Резервное копирование запускается ночью на серверах", "резервного копирования", "сервер", "ночь"],
  ukrainian: ["Налаштування зберігаються у сховищі", "сховище", "налаштувань"],
  german: ["Die Datenbankverbindung wird in Häusern gespeichert", "Verbindungen", "Datenbank", "speichern", "Haus"],
  "german-parts": ["Der Schlüssel für die Zahlung läuft ab", "Zahlungsschlüssel", "Schlüsseln"],
  dutch: ["De betalingen worden opnieuw verwerkt", "betaling", "verwerken"],
  swedish: ["Användarnas lösenord krypteras", "användare", "lösenordet"],
  spanish: ["Las migraciones se ejecutan después del despliegue", "migración", "ejecutar", "despliegues"],
  french: ["L'authentification échoue avec les journaux chiffrés", "journal", "échouer", "d'authentification"],
  portuguese: ["As permissões foram atualizadas ontem", "permissão", "atualizar", "permissao"],
  "portuguese-plural": ["Recusamos os cartões", "cartão"],
  "turkish-past": ["Dosyayı yükledik", "yüklemek"],
  italian: ["Le fatture vengono spedite dall'archivio", "fattura", "spedire", "l'archivio"],
  polish: ["Wersja zapasowa trafia do magazynu", "zapasowej", "magazynie"],
  turkish: ["Veritabanındaki kullanıcıları API'yi çağırmadan İZLİYORUZ", "veritabanı", "kullanıcılar", "API'den"],
  finnish: ["Tietokannan varmuuskopiot ovat palvelimella", "tietokanta", "varmuuskopio", "palvelin", "kopiot"],
  hungarian: ["A felhasználóknak jelszavakat küldünk", "felhasználók", "jelszavak"],
  greek: ["Οι ρυθμίσεις των χρηστών αποθηκεύονται", "ρύθμιση", "χρήστης"],
  arabic: ["يتم حفظ الملفات بالخادم وللمستخدمين", "خادم", "الخادم", "مستخدم", "ملف", "والملفات"],
  hebrew: ["הגיבויים נשמרים בשרת ולמשתמשים", "שרת", "השרת", "גיבוי", "משתמש", "שרתים"],
  hindi: ["सभी फ़ाइलों को सर्वरों पर रखें", "फ़ाइल", "सर्वर"],
  korean: ["배포는 금요일에 하고 값을 저장합니다", "배포를", "금요일부터", "값이", "저장했다"],
  japanese: ["設定ファイルを書いたらサーバを再起動する", "書く", "サーバー", "再起動の方法を教えて"],
  chinese: ["部署之前请清除缓存", "如何部署这个服务", "缓存怎么清除"],
  thai: ["ต้องสำรองฐานข้อมูลทุกคืน", "สำรองข้อมูลอย่างไร", "ฐานข้อมูล"],
  "thai-other": ["รหัสผ่านของผู้ใช้หมดอายุ", "เปลี่ยนรหัสผ่าน"],
  quoted: ["The form calls it Lieferadresse", "Adresse"],
};

const box = new Sandbox();
const shop = box
  .machine()
  .project(topics(Object.fromEntries(Object.entries(NOTES).map(([name, [note]]) => [name, note]))));
let server: Awaited<ReturnType<typeof mcpSession>>;
beforeAll(async () => {
  server = await mcpSession(shop);
});
afterAll(async () => {
  await server.close();
  box.remove();
});

test.each(Object.entries(NOTES).flatMap(([name, [, ...queries]]) => queries.map((query) => [query, name])))(
  "%j finds the %s note, and no other (field report 45)",
  async (query, name) => {
    const { text } = await server.call("search", { query });
    expect([...text.matchAll(/^\.cpr\/topics\/([\w-]+)\.md/gm)].map(([, file]) => file)).toEqual([name]);
  },
);

test("the word itself comes first, then its other forms, then compounds, and each is highlighted", async () => {
  const notes = project(
    topics({ compound: "Netzverbindung prüfen", form: "Verbindungen prüfen", itself: "Verbindung prüfen" }),
  );
  const hits = await results(notes, "Verbindung");
  expect(hits.map(({ snippet, highlights }) => snippet.slice(...highlights[0]))).toEqual([
    "Verbindung",
    "Verbindungen",
    "Netzverbindung",
  ]);
});

test("a note with both words in other forms comes before a note with one as it was typed", async () => {
  const notes = project(topics({ both: "Резервное копирование идёт ночью", one: "Нет резервного канала связи" }));
  expect(await found(notes, "резервного копирования")).toEqual(["both", "one"]);
});

test("a Korean word is found with another particle, though it is also there as it was typed", async () => {
  const notes = project(topics({ same: "배포를 시작한다", other: "배포가 실패했다" }));
  expect(await found(notes, "배포를")).toEqual(["same", "other"]);
});

test("an English word is not looked for inside other English words", async () => {
  const notes = project(topics({ port: "Open the port", longer: "The transport has support for export" }));
  expect(await found(notes, "port")).toEqual(["port"]);
});

test("an index of the first layout, which knew only English words, is built again", async () => {
  const notes = project(topics({ backup: "Резервное копирование" }));
  await found(notes, "копирование");
  const { default: Database } = await import("libsql");
  const index = new Database(notes.path(".cpr/.state/index/sqlite/search.db"));
  index.exec("DROP TABLE words; CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID; PRAGMA user_version = 1");
  index.close();
  expect(await found(notes, "копирования")).toEqual(["backup"]);
});
