import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // Most tests start processes or servers. These limits catch a hang; they measure nothing.
    testTimeout: 120_000,
    hookTimeout: 600_000,
    maxWorkers: "100%",
    env: { AWS_EC2_METADATA_DISABLED: "true" },
  },
});
