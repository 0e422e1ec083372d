// Published as `cpr-memory/conformance`.

export type { AgentSamples, SampleSession, TestPlace } from "./agent/conformance/subject.ts";
export { testAgent } from "./agent/conformance/suite.ts";
export { type TestFunction, type TestStore, testStorage } from "./storage/conformance.ts";
