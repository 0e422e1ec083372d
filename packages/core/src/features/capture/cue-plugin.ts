import { extractLessons } from "../../model/lessons/extract.ts";
import { definePlugin, type Plugin } from "../../ports/plugin.ts";

const plugin: Plugin = definePlugin({ name: "cues", apiVersion: 1, extractors: { cues: { extract: extractLessons } } });

export default plugin;
