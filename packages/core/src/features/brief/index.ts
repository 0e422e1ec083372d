export type { View } from "./part.ts";
