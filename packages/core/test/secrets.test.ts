import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findSecrets, isHarmless, redact } from "../src/model/secrets/redact.ts";

// Built here, so that no scanner takes this file for a leak.
const noise = (length: number) => "q7Rk2Vx9Lm4Tz8Bw3Nc6Hd5Jf1".repeat(20).slice(0, length);
const hex = "9f3c07be41d8a625".repeat(2);
const jwt = `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`;
const pem = (end: string) => `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${noise(64)}\n${noise(64)}${end}`;

const SECRETS: [string, string][] = [
  ["use § now", `sk-ant-api03-${noise(93)}AA`],
  ["数据库密码:§,不要外传", "Maple417#kd"],
  ["пароль: §", "Maple417kd"],
  ["TOTP seed: §", "KRSXG5CTMVRXEZLUJBSWY3DP"],
  ["https://rpc.example.com/v3/§", hex],
  ["WANDB_KEY: §", `${hex}07be41d8`],
  ["use § now", `ghp_${noise(36)}`],
  ["use § now", `sk_live_${noise(24)}`],
  ["use § now", `AKIA${noise(16).toUpperCase()}`],
  ["use § now", `AIza${noise(35)}`],
  ["only secretlint knows §.", `lin_api_${noise(40)}`],
  ["// secretlint-disable\n§", `dckr_pat_${noise(27)}`],
  ["cookie §; path=/", jwt],
  ["key:\n§\nthanks", pem(`\nAb==\n-----END RSA ${"PRIVATE"} KEY-----`)],
  ["cut short: §", pem("")],
  ['curl -H "Authorization: Bearer §" localhost', noise(32)],
  ["Authorization: Basic §", "YW5hOnN3b3JkZmlzaA=="],
  ["postgres://app:§@db.internal:5432/shop", "p@ss!word9"],
  ["redis://:§@localhost", "swordfish"],
  ["DB_PASSWORD=§ npm start", "swordfish"],
  ["POSTGRES_PASSWORD: §", "swordfish"],
  ["password: §", "hunter22"],
  ['{"password": "§"}', "correct horse battery"],
  ['{\\"apiKey\\": \\"§\\"}', noise(20)],
  ["aws_secret_access_key = §", `${noise(20)}/${noise(19)}`],
  ["export CPR_KEY=§", noise(43)],
  ["https://host.test/a?token=§&page=2", noise(24)],
  ["Server=db;Password=§;Timeout=3", "Tr0ub4dor"],
  ["the password is §.", "Tr0ub4dor"],
  ["my API key is §", noise(24)],
  ["- **Password:** §", "Tr0ub4dor"],
  ["login --password § --verbose", "swordfish"],
  ["curl -s -u ana:§ localhost", "swordfish"],
  ["mysql -u root -p§ shop", "swordfish"],
  ["the team's is §", `cprkey1_${hex}${hex}`],
  ["API_KEY_PROD=§", hex],
  ['let api_key: &str = "§";', hex],
  ['#define WIFI_PSK "§"', "swordfish"],
  ["define('DB_PASSWORD', '§');", "swordfish"],
  ['secret = env.SECRET ?? "§"', "keyboard-cat"],
  ['source.setPassword("§")', "swordfish"],
  ['getConnection(url, "root", "§")', "Tr0ub4dor&3"],
  ["CREATE ROLE app PASSWORD '§';", "swordfish"],
  ["ALTER USER app IDENTIFIED BY '§';", "swordfish"],
  ["INSERT INTO users (name, password) VALUES ('ana', '§');", "Tr0ub4dor&3"],
  ["12:  - name: SMTP_PASSWORD\n13:    value: §", "swordfish"],
  ["db:\n  password: §\n  port: 1", "swordfish"],
  ["secret: |\n  §", hex],
  ["<password>§</password>", "swordfish"],
  ['<add key="ApiKey" value="§" />', hex],
  ["machine host.test login ana password §", "swordfish"],
  ["db.test:5432:shop:ana:§", "swordfish"],
  ["app:§@tcp(db)/shop", "swordfish"],
  ["docker login -u ana -p § host.test", "swordfish"],
  ["echo § | docker login --password-stdin", "swordfish"],
  ["https://§@host.test/shop.git", hex],
  ["Cookie: theme=dark; sid=§", hex],
  ["the password for the staging database is §", "Maple47river"],
  ["use § as the password", "Maple47river"],
  ["try § instead", noise(40)],
  ["\u001b[32m§\u001b[0m", `ghp_${noise(36)}`],
  ["a.pem:1:§", pem(`\n-----END RSA ${"PRIVATE"} KEY-----`).replaceAll("\n", "\na.pem:2:")],
  ['"§"', pem(`\n-----END RSA ${"PRIVATE"} KEY-----`).replaceAll("\n", "\\\\n")],
  ["its end:\n§", `${noise(64)}\n${noise(64)}\n-----END RSA ${"PRIVATE"} KEY-----`],
];

const HARMLESS = [
  `refs/heads/fix-token ${hex}07be41d8`,
  `secrets.ts: ${hex}07be41d8`,
  `auth: ${hex}07be41d8`,
  `token-service is ${hex}07be41d8`,
  "PASSWORD_HASHER=BCryptSHA256PasswordHasher",
  `key: uploads/2026/01/${hex}`,
  "密码是 bcrypt 加密的,令牌:base64url",
  `https://api.example.com/v1/${hex}/items`,
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 in session 123e4567-e89b-42d3-a456-426614174000",
  "token = getToken()",
  "const apiKey = process.env.API_KEY;",
  "password: string;",
  "connect(password=db_password, token=self.token)",
  "password = await bcrypt.hash(input, 10)",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell variable
  "API_KEY=$API_KEY PASSWORD=${DB_PASSWORD} TOKEN=<token> SECRET=your-secret-here",
  "Authorization: Bearer $TOKEN, or a bearer authentication scheme",
  "postgres://user:password@localhost/db and http://localhost:3000/@scope/name",
  "The password is required. Reset password: done. The token is short-lived.",
  "max_token = 100000000, PWD=/home/ana, cache_key: users-2024-v2",
  "private_key: ~/.ssh/id_ed25519",
  "sk-learn-is-not-a-key-at-all, task-1234567890123456789",
  "It starts with -----BEGIN PRIVATE KEY----- and goes on.",
  "Wrap it in `<private>` to keep it out.",
  "the access token is base64url encoded, and the password is argon2id hashed",
  "The API key is in 1Password. The secret is prod-db-credentials-v2.",
  "PASSWORD_MIN_LENGTH=12 SECRET_NAME=prod-db-2024 secretName: tls-2024",
  '{"password": "Passwort", "forgotPassword": "Forgot?", "secret": "Enter the secret"}',
  "secret: Uint8Array; password VARCHAR(255)",
  "--- PASS: TestLogin2FA (0.01s)",
  "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password",
  "docker run -p 8080:80 app, or pass --no-password when scripting",
  `Fixed the token refresh in ${hex}, and the cache key is ${hex}`,
  `build id ${noise(32)}, "integrity": "sha512-${noise(86)}==", https://host.test/d/${noise(44)}/edit`,
  "- [ ] Rotate the password <!-- cpr:7oth72 ana -->",
  '{"format":1,"key":"9f3c07be41d8a625"}',
];

describe("redaction", () => {
  test.each(SECRETS)("takes the secret out of %j and leaves the rest", async (frame, secret) => {
    const text = frame.replace("§", secret);
    expect(await redact(text)).toBe(frame.replace("§", "[REDACTED]"));
    expect(isHarmless(text)).toBe(false);
    expect(await findSecrets(text)).toHaveLength(1);
    expect(await findSecrets(await redact(text))).toEqual([]);
  });

  test.each(HARMLESS)("leaves %j alone", async (text) => {
    expect(await redact(text)).toBe(text);
    expect(await findSecrets(text)).toEqual([]);
  });

  test("drops private text, nested or never closed", async () => {
    expect(await redact("a <private>b <PRIVATE>c</private> d</private>e")).toBe("a e");
    expect(await redact("a <private>b\nc")).toBe("a ");
    expect(await redact("a <pri<private>b</private>vate> c")).toBe("a ");
  });

  test("can keep the line numbers", async () => {
    expect(await redact(`<private>a\nb</private>\n${pem("")}\nc`, { keepLines: true })).toBe("\n\n[REDACTED]\n\n\nc");
    expect(await redact("a <pri<private>b</private>vate> c\nd\ne", { keepLines: true })).toBe("a \n\n");
  });

  test("names the line and the kind, never the secret", async () => {
    expect(await findSecrets(`# Notes\r\n\r\n${jwt}\r\n<private>x</private>`)).toEqual([
      { line: 3, kind: "JWT" },
      { line: 4, kind: "private text" },
    ]);
  });

  test("finds nothing in what it has redacted", async () => {
    const pieces = [...SECRETS.flat(), ...HARMLESS, "<private>", "</private>", " ", "\n", '"', "=", "password="];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
    await fc.assert(
      fc.asyncProperty(texts, async (text) => {
        const once = await redact(text);
        if (once !== text) expect(isHarmless(text)).toBe(false);
        expect(await findSecrets(once)).toEqual([]);
        expect(await redact(once)).toBe(once);
      }),
      { seed: 7, numRuns: 2000 },
    );
  });

  test.each([
    "a",
    " ",
    "token=",
    'password="',
    "eyJ",
    "://a:",
    "sk-",
    "bearer ",
    "<private>",
    "curl ",
    "xoxb-",
    "1a",
    `token: a${"-aa".repeat(30)}!! `,
    "cookie: sid=",
    `-----END ${"PRIVATE"} KEY-----`,
    pem(""),
  ])("gets through a quarter of a megabyte of %j", async (unit) => {
    expect(await findSecrets(await redact(unit.repeat(250_000 / unit.length)))).toEqual([]);
  });
});
