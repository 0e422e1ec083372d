import { definePlugin, type Plugin, type StorageFactory } from "@cpr-memory/core";
import { parseAddress } from "./address.ts";
import { locate } from "./locate.ts";
import { S3Storage } from "./s3-storage.ts";

const open: StorageFactory = (url, { env, patience }) => {
  const address = parseAddress(url, env);
  return Object.assign(new S3Storage(address, env, patience), { locate: () => locate(url, address, env) });
};

const plugin: Plugin = definePlugin({ name: "storage-s3", apiVersion: 1, storage: { s3: open } });

export default plugin;
