import { createHash } from "node:crypto";
import { join } from "node:path";
import type { JSONPath } from "jsonc-parser";
import type { FileChange } from "../../../base/files/changes.ts";
import { isChange } from "../../../base/files/changes.ts";
import { readState, readText } from "../../../base/files/read.ts";
import { JsonText } from "./json-text.ts";

/** What was the user's before cpr came, where that cannot be told from the file afterwards. */
interface Receipt {
  /** The text of a file that held no JSON yet. */
  blank?: string;
  /** The source of each object or list that was there but empty, by path. */
  empty: Record<string, string>;
  /** The list items that cpr added, by path. An equal item that the user had is not among them. */
  added: Record<string, string[]>;
}

const NEW_FILE = "{}\n";
const keyOf = (path: JSONPath): string => JSON.stringify(path);

/** The JSON at `path`. An absent or blank file reads as an empty object. */
export function readJson(path: string, text: string | undefined = readText(path)): JsonText {
  return new JsonText(text?.trim() ? text : NEW_FILE, path);
}

/** One of the client's JSON files, edited in memory so that each addition can be taken back exactly. */
export class SettingsFile {
  readonly json: JsonText;
  private readonly before: string | undefined;
  private readonly receiptPath: string;
  private readonly saved: Receipt | undefined;
  private readonly receipt: Receipt;
  /** Whether a removal left nothing in a file that cpr made. */
  private emptied = false;

  constructor(
    private readonly path: string,
    receiptsDir: string,
  ) {
    this.before = readText(path);
    this.json = readJson(path, this.before);
    this.receiptPath = join(receiptsDir, `${createHash("sha256").update(path).digest("hex").slice(0, 16)}.json`);
    this.saved =
      this.before === undefined
        ? undefined
        : readState<Receipt>(
            this.receiptPath,
            `It lists what cpr added to ${this.path}. Delete it, and check that file by hand.`,
          );
    this.receipt = { empty: {}, added: {}, ...structuredClone(this.saved) };
    if (this.before?.trim() === "") this.receipt.blank = this.before;
  }

  add(path: JSONPath, value: unknown): void {
    this.noteEmpty(path);
    this.json.add(path, value);
  }

  append(path: JSONPath, value: unknown): void {
    this.noteEmpty(path);
    this.json.append(path, value);
  }

  /** Adds the items that the list lacks. */
  include(path: JSONPath, items: string[]): void {
    const present = this.json.list(path);
    for (const item of items.filter((item) => !present.includes(item))) {
      this.append(path, item);
      this.receipt.added[keyOf(path)] = [...new Set(this.receipt.added[keyOf(path)]).add(item)];
    }
  }

  /** Takes back `include`. With the receipt lost, `usual` stands for what was added. */
  exclude(path: JSONPath, usual: string[]): void {
    for (const item of this.saved ? (this.receipt.added[keyOf(path)] ?? []) : usual) {
      const index = this.json.list(path).lastIndexOf(item);
      if (index >= 0) this.remove([...path, index]);
    }
    delete this.receipt.added[keyOf(path)];
  }

  /** Removes a member, and the objects and lists that were made for it. */
  remove(path: JSONPath): void {
    this.json.remove(path);
    const above = path.slice(0, -1);
    const source = this.json.emptySource(above);
    if (source === undefined) return;
    const original = this.receipt.empty[keyOf(above)];
    delete this.receipt.empty[keyOf(above)];
    const holdsComments = (text: string): boolean => text.slice(1, -1).trim() !== "";
    if (original !== undefined && source.replace(/\s/g, "") === original.replace(/\s/g, "")) {
      this.json.replace(above, original);
    } else if (!holdsComments(source)) {
      if (above.length > 0) this.remove(above);
      else this.json.replace([], "{}");
      this.emptied ||= above.length === 0;
    }
  }

  /** The change to the file and to its receipt, if there is any. */
  changes(details: Pick<FileChange, "about" | "mode" | "within">): FileChange[] {
    const untouched = this.json.text === (this.before?.trim() ? this.before : NEW_FILE);
    if (untouched) return [];
    const after = this.emptied && this.json.text.trim() === "{}" ? this.receipt.blank : this.json.text;
    const receipt = after === undefined ? undefined : JSON.stringify(this.receipt);
    return [
      { path: this.receiptPath, before: readText(this.receiptPath), after: receipt },
      { path: this.path, before: this.before, after, ...details },
    ].filter(isChange);
  }

  private noteEmpty(path: JSONPath): void {
    if (!this.before?.trim()) return;
    for (let depth = 0; depth <= path.length; depth++) {
      const source = this.json.emptySource(path.slice(0, depth));
      if (source !== undefined && !this.emptied) this.receipt.empty[keyOf(path.slice(0, depth))] = source;
    }
  }
}
