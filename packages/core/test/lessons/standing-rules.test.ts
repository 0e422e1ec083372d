import { expect, test } from "vitest";
import { extractLessons } from "../../src/model/lessons/extract.ts";

const isRule = (text) => extractLessons({ source: "prompt", text }).some(({ kind }) => kind === "rule");

test.each([
  "From now on use pnpm, never yarn.",
  "Please don't ever push straight to main.",
  "We use tabs in this repo, not spaces.",
  "Make it a habit to run the linter before you commit.",
  "Commit messages should be in English, always.",
  "I never want to see console.log in committed code.",
  "For future reference, the staging DB is read-only, so don't write to it.",
  "Stop adding co-author lines to commits.",
  "Any new endpoint needs an integration test.",
  "No emojis in commit messages, please.",
  "By default, write tests with vitest rather than jest.",
  "Ask me before you install any dependency.",
  "In general, keep functions under 40 lines.",
  "Don't touch the generated folder again.",
  "Moving forward, all dates are stored in UTC.",
  "以后提交信息都用中文写。",
  "记住，不要直接改 main 分支。",
  "这个项目一律用 pnpm。",
  "每次改完代码都要跑一遍测试。",
  "别再用 any 类型了。",
  "新功能都要加测试。",
  "数据库字段命名用下划线，这是团队规范。",
  "Keep PRs small, that's how we work here.",
  "所有接口都必须写单元测试。",
  "请始终用中文回答我。",
  "我们项目里不用 lodash。",
  "提交之前一定要先跑 lint。",
  "任何时候都不要删除 migrations 目录。",
])("a rule that stands: %s", (text) => expect(isRule(text)).toBe(true));

test.each([
  "Don't commit yet, I want to look first.",
  "Never mind, use the old file.",
  "It always crashes when I click save.",
  "Always the same error, can you look?",
  "Don't change anything, just explain the bug.",
  "Stop running the server.",
  "Don't add any logging to this function.",
  "All tests should pass after this change.",
  "帮我加一个禁止重复提交的判断。",
  "不要改任何代码，只看一下。",
  "用户不允许为空时报错了。",
  "Remember that bug we saw yesterday? It is back.",
  "For now, never retry the request.",
  "The README says: always run make before committing.",
  "Here is the log:\nERROR never call init twice\nWARN always close the pool",
  "Translate this: From now on, always wear a helmet.",
  "I prefer the second option.",
  "Next time it fails, paste the stack trace so I can see.",
  "Avoid the merge conflict by rebasing first.",
  "We never reach the second branch in parse().",
  "Do not edit any files, only review the diff.",
  "先不要提交，我看一下。",
  "这次一律跳过测试。",
  "以后再说吧，先修这个 bug。",
  "为什么每次都要重新登录？",
  "文档里写着：禁止在生产环境运行迁移。",
  "这个按钮永远不会变成绿色。",
  "记住密码的功能坏了，修一下。",
  "下次登录的时候页面会白屏。",
  "把禁止访问的页面改成 403。",
])("a passing instruction, a bug report or a paste is no rule: %s", (text) => expect(isRule(text)).toBe(false));

test("a chosen option is one lesson, with its question", () => {
  const found = extractLessons({ source: "answer", question: "搜尋的 hotkey 要不要換？", text: "保留 Ctrl-K 快捷鍵" });
  expect(found.map(({ text }) => text)).toEqual(["搜尋的 hotkey 要不要換？ → 保留 Ctrl-K 快捷鍵"]);
});
