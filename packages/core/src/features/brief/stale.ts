import { counted } from "../../base/wording.ts";
import type { Item, Part } from "./part.ts";

const DAY = 86_400_000;
/** A folder and a file's ending. `and/or`, `example.com/a.js` and `React/Next.js` are not paths. */
const PATH =
  /(?<=^|[\s`("'])(?:\.\/)?((?!\.cpr\/)\.?[a-z_][\w-]*\/(?:[\w.-]+\/)*[\w.-]+\.[a-z][a-z\d]{0,5})(?![\w/*-]|\.\w)/g;
/** More than a brief has room for. */
const CHECKED = 60;

/** Such as " (3 weeks old)". Nothing for the first few days. */
export function ageOf(day: string, now: number): string {
  const days = Math.floor((now - Date.parse(day)) / DAY);
  if (!(days >= 3)) return "";
  const [length, unit] = days < 14 ? [1, "day"] : days < 60 ? [7, "week"] : [30.4, "month"];
  return ` (${counted(Math.round(days / length), unit)} old)`;
}

/** Whether the project has been worked on for a month since `day`. Time in which nobody worked resolves nothing. */
export function hasFaded(day: string | undefined, lastWork: number): boolean {
  return lastWork - Date.parse(day ?? "") > 30 * DAY;
}

/** The files that each item names, of the parts that describe the project. */
export function filesNamed(parts: Part[]): { part: Part; item: Item; paths: string[] }[] {
  return parts.flatMap((part) =>
    (part.describes ? part.items.slice(0, CHECKED) : []).flatMap((item) => {
      const paths = item.text.includes("/")
        ? [...item.text.slice(0, 2000).matchAll(PATH)].flatMap(([, path]) => path ?? [])
        : [];
      return paths.length > 0 ? { part, item, paths: [...new Set(paths)] } : [];
    }),
  );
}
