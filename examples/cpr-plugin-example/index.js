import { definePlugin } from "cpr-memory/plugin";
import { acme } from "./acme.js";
import { glossary } from "./glossary.js";

export default definePlugin({
  name: "example",
  apiVersion: 1,
  schemas: [glossary],
  agents: { acme },
  storage: {
    // Every hook loads this file, so the database driver waits until a sync needs it.
    sqlite: async (url, options) => (await import("./sqlite-storage.js")).openSqlite(url, options),
  },
});
