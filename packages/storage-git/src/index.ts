import { definePlugin, type Plugin, type StorageFactory } from "@cpr-memory/core";
import { openGit } from "./open.ts";

const SCHEMES = ["git+origin", "git+scp", "git+ssh", "git+https", "git+http", "git+file"];

const storage: Record<string, StorageFactory> = Object.fromEntries(SCHEMES.map((scheme) => [scheme, openGit]));

const plugin: Plugin = definePlugin({ name: "storage-git", apiVersion: 1, storage });

export default plugin;
