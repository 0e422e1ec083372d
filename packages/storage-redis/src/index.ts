import { definePlugin, type Plugin, type StorageFactory } from "@cpr-memory/core";
import { parseAddress } from "./address.ts";
import { RedisStorage } from "./redis-storage.ts";

const open: StorageFactory = (url, { patience }) => new RedisStorage(parseAddress(url), patience);

const plugin: Plugin = definePlugin({ name: "storage-redis", apiVersion: 1, storage: { redis: open, rediss: open } });

export default plugin;
