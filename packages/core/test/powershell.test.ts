import { expect, test } from "vitest";
import { commitsMade, fileEffects } from "../src/model/shell/effects.ts";
import { errorLine, succeeded } from "../src/model/shell/output.ts";
import { mainSteps, stepsOf } from "../src/model/shell/steps.ts";

const steps = (command: string) => stepsOf(command, "C:\\shop", "powershell");

test.each([
  ["Remove-Item -Recurse -Force .\\src\\old.ts, b.ts -ErrorAction Stop", ["deleted src/old.ts", "deleted b.ts"]],
  ["Set-Location src; Set-Content -Encoding utf8 a.ts 'it''s; rm b.ts'", ["edited src/a.ts"]],
  ["@'\nrm keep.ts\n'@ | Out-File -FilePath \"my notes.md\"", ["edited my notes.md"]],
  ["Rename-Item src\\a.ts -NewName b.ts", ["deleted src/a.ts", "created src/b.ts"]],
  ["copy-item -Destination lib\\ `\n -Path a.ts", ["created lib/a.ts"]],
  ["New-Item -ItemType Directory docs; ni -Path docs -Name a.md", ["edited docs/a.md"]],
  ["if (Test-Path a.ts) { del a.ts }; 'x' >> b.md 2>$null", ["deleted a.ts", "edited b.md"]],
  ["Remove-Item a.ts -WhatIf; Get-Content b.ts <# rm c.ts #>", []],
])("the files that %j changes", (command, expected) => {
  expect(fileEffects(steps(command)).map(({ how, path }) => `${how} ${path.slice(8)}`)).toEqual(expected);
});

test.each([
  ["$env:CI = '1'; npm.cmd test 2>&1 | Select-Object -Last 20", ["npm test"]],
  ["& 'C:\\Program Files\\Go\\bin\\go.exe' vet", ["go vet"]],
  ["$out = .\\.venv\\Scripts\\python.exe -m pytest", ["pytest"]],
  ["Get-ChildItem | Where-Object { $_.Length -gt 1 }", []],
])("what %j ran, also where the shell is not named", (command, expected) => {
  for (const found of [steps(command), stepsOf(command, "C:\\shop")])
    expect(mainSteps(found).map(({ name }) => name)).toEqual(expected);
});

test("a commit's subject is read from a here-string", () => {
  const command = "git commit -q -m @'\nRound prices\n\nWhy.\n'@";
  expect(commitsMade(steps(command), command, "", true)).toEqual([{ subject: "Round prices" }]);
});

test("an error that does not stop the line is a failure, with its reason", () => {
  const reason = "pnpm : The term 'pnpm' is not recognized as the name of a cmdlet, function, or operable program.";
  const output = `${reason}\nAt line:1 char:1\n    + CategoryInfo          : ObjectNotFound: (pnpm:String) [], CommandNotFoundException`;
  expect(succeeded(steps("pnpm install; Write-Host done"), output, false)).toBe(false);
  expect(errorLine(output)).toEqual({ text: reason, telling: true });
});
