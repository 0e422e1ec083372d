export { type LintReport, projectLint } from "./project-lint.ts";
