import { existsSync } from "node:fs";
import { isAbsolute, join, sep } from "node:path";

const MAX_PATH = 300;
const FILE_NAME = /(?:^|\/)(?:[^/]*[^/.\d][^/]*\.[a-z][a-z\d]{0,9}|\.[a-z][\w.-]*|Dockerfile|Makefile)$/;

const BREAK = /[\s`'"()<>[\]{},;|=!?]/;

/** Few words have a dot or a slash inside, so those are found first, and then where their words begin. */
function wordsWithSeparator(text: string): string[] {
  return [...text.matchAll(/[./\\][^\s`'"()<>[\]{},;|=!?]+/g)].map(({ 0: rest, index }) => {
    let start = index;
    while (start > 0 && !BREAK.test(text.charAt(start - 1))) start--;
    return text.slice(start, index) + rest;
  });
}

/** The words of a text that look like a file's name or path, with `/` between names. */
export function mentionedFiles(text: string): string[] {
  const found = new Set<string>();
  for (const word of wordsWithSeparator(text)) {
    if (word.length > MAX_PATH || word.includes("://")) continue;
    const path = word
      .replaceAll("\\", "/")
      .replace(/(?:[:#]L?\d+(?:[:-]L?\d+)?)?[.:*]*$/, "")
      .replace(/^(?:\*\*(?!\/)|@(?=\.)|\.\/)+/, "");
    if (FILE_NAME.test(path) && !/[*$%]|^[a-z]\.[a-z]$/.test(path)) found.add(path);
  }
  return [...found];
}

/** Whether a path can only mean one file of this project. A bare name may be in any folder, and `a.com/b.js` is a link. */
function isProjectPath(root: string, path: string): boolean {
  if (isAbsolute(path)) return join(path).startsWith(root + sep);
  const [first = "", ...rest] = path.split("/");
  return rest.length > 0 && !/^[~@]|.\.|:/.test(first) && !rest.includes("..");
}

/** Those of the mentioned paths that are not in the project at `root`. */
export function missingFiles(root: string, paths: string[]): string[] {
  return paths.filter(
    (path) =>
      isProjectPath(root, path) &&
      !path.startsWith(".cpr/") &&
      (isAbsolute(path) ? [path] : [join(root, path), join(root, ".cpr", path)]).every((each) => !existsSync(each)),
  );
}
