import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { CprError } from "../../../base/errors.ts";

const endOf = (node: Node): number => node.offset + node.length;

/**
 * A JSON file that belongs to someone else. Removing what was added gives the old bytes back, which jsonc-parser's
 * own `modify` does not: it reformats the neighbouring lines.
 */
export class JsonText {
  private root: Node;

  constructor(
    public text: string,
    readonly name: string,
  ) {
    this.root = this.parse();
  }

  /** The value at `path`. Its objects have no prototype. */
  get(path: JSONPath): unknown {
    const node = findNodeAtLocation(this.root, path);
    return node && getNodeValue(node);
  }

  list(path: JSONPath): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  /** The source of the object or list at `path`, if that has no members. */
  emptySource(path: JSONPath): string | undefined {
    const node = findNodeAtLocation(this.root, path);
    return node?.children?.length === 0 ? this.text.slice(node.offset, endOf(node)) : undefined;
  }

  /** Adds to the end of the list at `path`, which is made if it is absent. */
  append(path: JSONPath, value: unknown): void {
    const list = findNodeAtLocation(this.root, path);
    if (list) this.insert(this.ofType(list, "array", path), "", value);
    else this.add(path, [value]);
  }

  /** Adds a key that is absent, with the objects that lead to it. */
  add(path: JSONPath, value: unknown): void {
    const [above, key] = [path.slice(0, -1), String(path.at(-1))];
    const parent = findNodeAtLocation(this.root, above);
    if (parent) this.insert(this.ofType(parent, "object", above), `${JSON.stringify(key)}: `, value);
    else this.add(above, { [key]: value });
  }

  replace(path: JSONPath, source: string): void {
    const node = findNodeAtLocation(this.root, path);
    if (node) this.splice([node.offset, endOf(node), source]);
  }

  /** Takes out a member with its comma and the space that was put before it. Comments stay. */
  remove(path: JSONPath): void {
    const value = findNodeAtLocation(this.root, path);
    const node = value?.parent?.type === "property" ? value.parent : value;
    const siblings = node?.parent?.children;
    if (!node || !siblings) return;
    const previous = siblings[siblings.indexOf(node) - 1];
    const comma = this.commaAfter(previous ?? node);
    const trimmed = this.text.slice(0, node.offset).trimEnd();
    // A line comment has to keep the line break that ends it.
    const afterComment = /\/\/[^\n"]*$/.test(trimmed.slice(-500)) && !/^,?\r?\n/.test(this.text.slice(endOf(node)));
    const cut: Splice = [afterComment ? node.offset : trimmed.length, endOf(node), ""];
    if (comma === undefined) this.splice(cut);
    else this.splice(cut, [comma, comma + 1, ""]);
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  private insert(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    const source = this.text.slice(parent.offset, endOf(parent));
    if (last && !source.includes("\n")) {
      this.splice([endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`]);
      return;
    }
    const eol = this.text.includes("\r\n") ? "\r\n" : "\n";
    const step = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const indent = last ? this.indentAt(last) : this.indentAt(parent) + step;
    const member = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll("\n", eol + indent);
    if (last) this.splice([endOf(last), endOf(last), `,${member}`]);
    else {
      const closing = source.includes("\n") ? "" : eol + this.indentAt(parent);
      this.splice([parent.offset + 1, parent.offset + 1, member + closing]);
    }
  }

  private indentAt({ offset }: Node): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  }

  private ofType(node: Node, type: "array" | "object", path: JSONPath): Node {
    if (node.type === type) return node;
    const wanted = type === "array" ? "a list" : "an object";
    throw new CprError(`${this.name}: ${path.join(".")} must be ${wanted}. Mend it and try again.`);
  }

  private splice(...splices: Splice[]): void {
    for (const [from, to, text] of splices.sort(([a], [b]) => b - a)) {
      this.text = this.text.slice(0, from) + text + this.text.slice(to);
    }
    this.root = this.parse();
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
    const [first] = errors;
    if (first) {
      const line = this.text.slice(0, first.offset).split("\n").length;
      const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
      throw new CprError(
        `${this.name}: not valid JSON at line ${line} (${cause.toLowerCase()}). Mend it and try again.`,
      );
    }
    if (root?.type !== "object") throw new CprError(`${this.name} must hold a JSON object. Mend it and try again.`);
    return root;
  }
}

type Splice = [from: number, to: number, text: string];
