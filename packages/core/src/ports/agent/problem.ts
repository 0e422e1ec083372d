/** Something that `cpr status` and `cpr doctor` report. Only an error makes `cpr doctor` fail. */
export interface Problem {
  level: "error" | "warning";
  /** What is wrong and how to mend it. */
  message: string;
}

export const error = (message: string): Problem => ({ level: "error", message });
export const warning = (message: string): Problem => ({ level: "warning", message });
