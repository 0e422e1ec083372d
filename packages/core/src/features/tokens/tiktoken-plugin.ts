import { definePlugin, type Plugin } from "../../ports/plugin.ts";
import { TiktokenCounter } from "./tiktoken.ts";

const plugin: Plugin = definePlugin({
  name: "tiktoken",
  apiVersion: 1,
  tokenizers: {
    o200k_base: async () => new TiktokenCounter("o200k_base", (await import("js-tiktoken/ranks/o200k_base")).default),
    cl100k_base: async () =>
      new TiktokenCounter("cl100k_base", (await import("js-tiktoken/ranks/cl100k_base")).default),
  },
});

export default plugin;
