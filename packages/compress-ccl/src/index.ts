import { definePlugin, type Plugin } from "@cpr-memory/core/kit";
import { compress, explain } from "./compress.ts";

const plugin: Plugin = definePlugin({
  name: "compress-ccl",
  apiVersion: 1,
  compressors: { ccl: { compress, explain } },
});

export default plugin;
