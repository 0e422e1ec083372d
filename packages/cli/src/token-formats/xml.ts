import type { CheckedReport } from "@cpr-memory/core/features/tokens";
import { digits, SAVINGS } from "@cpr-memory/core/kit";
import { standIn } from "./wording.ts";

function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\ufffe\uffff]/gu, " ")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A test case for each check, and a passing one for each file that no check covers. */
export function asJunit({ files, checks = [], savings, encoding }: CheckedReport): string {
  const covered = new Set(checks.map(({ subject }) => subject));
  const counted = files
    .filter(({ path }) => !covered.has(path))
    .map(({ path, tokens }) => ({
      kind: "count",
      subject: path,
      passed: true,
      message: `${path} has ${digits(tokens)} tokens.`,
    }));
  const cases = [...checks, ...counted];
  const totals = `tests="${cases.length}" failures="${cases.filter(({ passed }) => !passed).length}" errors="0"`;
  const properties = [
    ["encoding", encoding],
    ["note", standIn(encoding)],
    ...SAVINGS.map((kind) => [`savings.${kind}`, String(savings[kind] ?? "")]),
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="cpr" ${totals}>`,
    `  <testsuite name="cpr tokens" ${totals}>`,
    "    <properties>",
    ...properties.map(([name, value = ""]) => `      <property name="${name}" value="${escaped(value)}"/>`),
    "    </properties>",
    ...cases.flatMap(({ kind, subject, passed, message }) => [
      `    <testcase classname="tokens.${kind}" name="${escaped(subject)}">`,
      passed
        ? `      <system-out>${escaped(message)}</system-out>`
        : `      <failure message="${escaped(message)}">${escaped(message)}</failure>`,
      "    </testcase>",
    ]),
    "  </testsuite>",
    "</testsuites>",
  ].join("\n");
}

/** A badge for a README: blue, or green or red when the gate ran. */
export function asSvg({ start, total, passed, encoding }: CheckedReport): string {
  const label = start ? "context at start" : "context";
  const value = `${digits((start ?? total).tokens)} tokens${passed === false ? ", check failed" : ""}`;
  const color = passed === undefined ? "#0969da" : passed ? "#1a7f37" : "#cf222e";
  const widthOf = (text: string): number => Math.round(text.length * 6.2) + 12;
  const part = (text: string, x: number, fill: string): string =>
    `  <rect x="${x}" width="${widthOf(text)}" height="20" fill="${fill}"/>\n` +
    `  <text x="${x + 6}" y="14" textLength="${widthOf(text) - 12}" fill="#fff">${text}</text>`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${widthOf(label) + widthOf(value)}" height="20" role="img" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">`,
    `  <title>${label}: ${value}. ${escaped(standIn(encoding))}</title>`,
    part(label, 0, "#555"),
    part(value, widthOf(label), color),
    "</svg>",
  ].join("\n");
}
