import type { FileRef } from "../../model/spaces.ts";

const TEMPLATES: Record<string, string> = {
  "MEMORY.md": "# Memory\n\n## Pinned\n\n## I Remember\n",
  "PROFILE.md": "# Profile\n\n## Pinned\n\n## I Remember\n",
  "TODO.md": "# Tasks\n\n## Current Tasks\n\n## Blocked Tasks\n\n## Completed\n",
  "DECISIONS.log": "# Decisions\n",
  "NOTES.md": "# Notes\n",
  "scratchpad.md": "# Scratchpad\n",
  "forgotten.md": "# Forgotten\n",
  "reviewed.md": "# Reviewed\n",
};

/** What a file starts as: headings only, so that a new memory holds nothing that nobody wrote. */
export function templateFor({ path }: FileRef): string {
  return TEMPLATES[path] ?? `# ${path.replace(/^.*\/|\.\w+$/g, "")}\n`;
}
