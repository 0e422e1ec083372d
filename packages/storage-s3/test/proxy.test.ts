import { expect, test } from "vitest";
import { proxyFor } from "../src/proxy.ts";

const hostFor = (target: string, env: Record<string, string>) => proxyFor(new URL(target), env)?.url.host;

test.each([
  ["*", "https://s3.corp.test", true],
  ["corp.test", "https://corp.test", true],
  ["corp.test", "https://s3.corp.test", true],
  [".corp.test", "https://s3.corp.test", true],
  ["a.test, *.CORP.test", "https://s3.corp.test", true],
  ["corp.test", "https://notcorp.test", false],
  ["corp.test,", "https://other.test.", false],
  ["corp.test:443", "https://corp.test", true],
  ["corp.test:9000", "https://corp.test", false],
  ["10.0.0.0/8", "https://10.1.2.3:9000", true],
  ["10.0.0.0/8", "https://11.1.2.3", false],
  ["10.0.0.0/8", "https://corp.test", false],
  ["10.0.0.0/99", "https://10.1.2.3", false],
  ["2.3", "https://10.1.2.3", false],
  ["::1", "https://[::1]:9000", true],
  ["[::1]:9000", "https://[::1]:9000", true],
  ["fd00::/8", "https://[fd12::1]", true],
])("NO_PROXY=%s exempts %s: %s", (NO_PROXY, target, isExempt) => {
  expect(hostFor(target, { HTTPS_PROXY: "http://proxy.test:3128", NO_PROXY })).toBe(
    isExempt ? undefined : "proxy.test:3128",
  );
});

test("each scheme has its own variable, and the lower-case one wins", () => {
  const env = { https_proxy: "lower.test:1", HTTPS_PROXY: "upper.test:1", HTTP_PROXY: "plain.test:1" };
  expect(["https://s3.test", "http://s3.test"].map((target) => hostFor(target, env))).toEqual([
    "lower.test:1",
    "plain.test:1",
  ]);
  expect(hostFor("https://s3.test", { HTTP_PROXY: "plain.test:1" })).toBeUndefined();
});

test.each(["socks5://ana:hunter2@proxy.test", "http://hunter2:1/x@proxy.test", "http://ana:hunter2#@proxy.test"])(
  "%s is refused with the right form and without the password",
  (HTTPS_PROXY) => {
    expect(() => hostFor("https://s3.test", { HTTPS_PROXY })).toThrow(/^(?!.*hunter2)\$HTTPS_PROXY .*The form is http/);
  },
);
