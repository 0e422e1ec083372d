import { expect, test } from "vitest";
import { withTeamRemote } from "../../packages/core/src/workspace/config/project-file.ts";

test.each([
  ['{"project":"shop"}', '{"project":"shop","remote": "/team"}'],
  ['{\n\t"project": "shop",\n\t"sync": {}\n}\n', '{\n\t"project": "shop",\n\t"remote": "/team",\n\t"sync": {}\n}\n'],
  ['\uFEFF{\r\n  "project": "店"\r\n}', '\uFEFF{\r\n  "project": "店",\r\n  "remote": "/team"\r\n}'],
  ["# remote: old\nproject: shop # ours\n", '# remote: old\nproject: shop # ours\nremote: "/team"\n'],
  ["\uFEFFproject: shop\r\nsync: {}\r\n", '\uFEFFproject: shop\r\nremote: "/team"\r\nsync: {}\r\n'],
  ["project: shop\rsync: {}\r", 'project: shop\rremote: "/team"\rsync: {}\r'],
  ["  project: >-\n    shop\n  sync: {}\n", '  project: >-\n    shop\n  remote: "/team"\n  sync: {}\n'],
])("joining and leaving a team changes nothing else in %j", (alone, joined) => {
  expect(withTeamRemote(alone, ".cprrc", "/team")).toBe(joined);
  expect(withTeamRemote(joined, ".cprrc", undefined)).toBe(alone);
});

test.each([
  ["project: shop\nremote:   /old, one # why\n", 'project: shop\nremote:   "/team" # why\n'],
  ["remote:\nproject: shop\n", 'remote: "/team"\nproject: shop\n'],
  ["remote: # none yet\nproject: shop\n", 'remote: "/team" # none yet\nproject: shop\n'],
  ["remote: >-\n  /old\nproject: shop\n", 'remote: "/team"\nproject: shop\n'],
  ['{"remote":null,"project":"shop"}', '{"remote":"/team","project":"shop"}'],
])("the team's remote is replaced where it stands in %j", (before, after) => {
  expect(withTeamRemote(before, ".cprrc", "/team")).toBe(after);
});

test.each([
  ['{ "remote": "/old", "project": "shop" }', '{ "project": "shop" }'],
  ["\uFEFFremote: /old\nproject: shop\n", "\uFEFFproject: shop\n"],
])("a remote that comes first is removed from %j", (before, after) => {
  expect(withTeamRemote(before, ".cprrc", undefined)).toBe(after);
});

test("an edit that would change another setting is refused", () => {
  expect(() => withTeamRemote("remote: &a shop\nproject: *a\n", ".cprrc", "/team")).toThrow('Edit "remote" by hand');
});
