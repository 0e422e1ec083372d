export * from "./status/notices.ts"; // SHIM
