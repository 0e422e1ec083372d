import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { withoutServer, withServer } from "../src/setup/mcp-table.ts";

const add = (source: string | undefined, node = "/bin/node") => withServer(source, [node, '/my "$&" [x]/cpr.cjs'], {});

test.each([undefined, "", "\n", "a = 1", "a = 1\n", "a = 1\r\n\r\n", "[b]\n# last"])(
  "%j comes back as it was",
  (source) => {
    expect(parse(add(source)).mcp_servers.cpr.args).toEqual(['/my "$&" [x]/cpr.cjs', "mcp"]);
    expect(withoutServer(add(source))).toBe(source);
  },
);

test("what the client or the user added below the table stays, and cpr's own tool settings go with it", () => {
  const tools = '\n[mcp_servers.cpr.tools.record]\napproval_mode = "prompt"\n';
  const rest = '\n# Mine\n[projects."/shop"]\ntrust_level = "trusted"\n';
  expect(withoutServer(add("a = 1\n") + tools + rest)).toBe(`a = 1\n${rest}`);
  expect(withoutServer(`${add("a = 1")}[b]\n`)).toBe("a = 1\n[b]\n");
});

test("a new Node replaces the old one, and the user's edits to the table stay", () => {
  const edited = (source: string) => source.replace('"approve"', '"prompt" # careful');
  expect(add(edited(add("a = 1\n")), "/new/node")).toBe(edited(add("a = 1\n", "/new/node")));
});
