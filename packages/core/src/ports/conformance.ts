// Published as `cpr-memory/conformance`.

export { type AgentSamples, type SampleSession, type TestPlace, testAgent } from "./agent/conformance.ts";
export { type TestFunction, type TestStore, testStorage } from "./storage/conformance.ts";
