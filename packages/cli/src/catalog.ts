/** Every command by its job, with its line in `cpr --help`. Its code is `commands/<name>.ts`, loaded only when run. */
export const CATALOG: Record<string, Record<string, string>> = {
  "Every day": {
    resume: "Print the brief that a new session starts with",
    search: "Search all of memory",
    show: "Show one entry, or part of a file",
    remember: "Keep a fact or a rule in MEMORY.md",
    todo: "Add, start, block, finish, drop and list the tasks in TODO.md",
    decide: "Record a decision and its reasons in DECISIONS.md",
    note: "Add a discovery, a blocker or a next action to NOTES.md",
    forget: "Take back an entry or a lesson, restorably",
    edit: "Reword an entry or a lesson",
    review: "Keep, reword, share or drop new lessons and doubtful entries",
    status: "Show the state of memory, hooks and sync",
  },
  "Set up": {
    demo: "Show what cpr does, on a sample session",
    init: "Set cpr up in this project and install the hooks",
    trust: "Approve this project's .cprrc on this machine",
    doctor: "Check the set-up and say how to mend what is wrong",
    config: "Show each setting and where it came from",
    completion: "Print shell completion for bash or zsh",
    uninstall: "Remove what init added, and keep the memory",
  },
  "Save more": {
    capture: "Save private session logs from transcripts",
    compress: "Write a session log for the team",
    preserve: "File learnings in CLAUDE.md or AGENTS.md",
    recap: 'Write "Previously On..." in NOTES.md',
    knowledge: "Record and find patterns that worked and attempts that failed",
    scratch: "Write to the private scratchpad, or show it",
    record: "Add an entry to a plugin's kind of file",
  },
  "Keep small": {
    tokens: "Measure what memory costs, and check budgets",
    ccl: "Shorten a Markdown file's wording",
    slim: "Move CLAUDE.md's reference sections behind pointers",
    tidy: "Archive old notes and completed tasks",
    lint: "Check memory files for faults",
  },
  Share: {
    remote: "Show or set where memory is synced",
    key: "Make or set an encryption key",
    sync: "Exchange changes with the remotes",
    conflicts: "Show what sync could not merge, with both sides' authors",
    resolve: "Keep one side of a conflict",
    import: "Import from an earlier memory system or an export",
    export: "Write all memory as JSON",
  },
  "Look back, undo": {
    log: "Show what changed, and the compactions",
    history: "Show earlier versions, with who and when",
    report: "Write memory as one HTML page",
    restore: "Bring back an earlier version",
    rm: "Delete a memory file everywhere, restorably",
    purge: "Remove a text or a session for good",
  },
  "Run by agents": {
    hook: "Answer an agent's hook (payload on stdin)",
    mcp: "Serve memory over MCP on stdio",
    statusline: "Print a line for an agent's status bar",
  },
};

/** A second name, for a command whose own does not say what it does. */
export const ALIASES: Record<string, string> = { compress: "save", ccl: "shorten" };
