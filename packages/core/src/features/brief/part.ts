export interface Item {
  /** Markdown, without a bullet. */
  text: string;
  /** A line that has to stand above it, such as the heading that it was written under. */
  group?: string;
  /** Its group is the brief's own line that announces the user's words, and holds no stored text. */
  spoken?: boolean;
  /** Follows the text even when that is cut, such as whose entry it is. */
  suffix?: string;
  /** Follows the suffix. It is true today, and no news when it changes: an age, or that a file is gone. */
  remark?: string;
  /** Of the lesson or entry that it shows. */
  id?: string;
  /** The other branch that its remark says it was decided on. */
  branch?: string;
  /** It only reports that an entry with these words was written, which is no news where the entry is shown. */
  echoes?: string;
  /** The session in which it was said, to which it is no news. */
  session?: string;
  /** Never put into shorthand: the user's words, paths, commands and errors. */
  verbatim?: boolean;
  /** Its place when shown, if that differs from its importance. */
  order?: number;
}

/** A run of like items in the brief. Parts with the same heading share it. */
export interface Part {
  heading: string;
  /** Most important first. */
  items: Item[];
  /** How many more are too old to be among the items. They count as left out. */
  older?: number;
  /** The items share one line, after their group. */
  inline?: boolean;
  /** The share of the budget that it gets however much the others want. */
  floor: number;
  /** This many items come before anything else above the floors. Parts with a lower rank are served first. */
  essential?: { count: number; rank: number };
  /** What its items are called, one and many, and the command that shows those left out. */
  noun: [string, string];
  more: string;
  /** Its items describe the project as it is, so they go stale when a file that they name is gone. */
  describes?: "entries" | "lessons";
  /** It is meant to be in every brief, so leaving any of it out is worth a warning. */
  standing?: boolean;
  /** The flag of `cpr resume` that shows this part alone. */
  view?: View;
}

export type View = "todos" | "decisions" | "notes";
