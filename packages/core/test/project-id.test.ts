import { expect, test } from "vitest";
import { normaliseOrigin } from "../src/features/setup/project-id.ts";

test.each([
  "https://example.com/acme/shop",
  "https://ana:p@ss@Example.com:8443/Acme/Shop.git/",
  "git@example.com:acme/shop.git",
  "example.com:/acme/shop",
  "ssh://git@example.com:2222/acme/shop.git",
  "git://example.com/acme/shop?token=1",
])("%s is the same origin as its other spellings", (url) => {
  expect(normaliseOrigin(url, "/code/shop")).toBe("example.com/acme/shop");
});

test.each(["/srv/my shop.git", "file:///srv/my%20shop", "../../srv/my shop/.git"])("%s is the same folder", (url) => {
  expect(normaliseOrigin(url, "/code/shop")).toBe("srv/my shop");
});
