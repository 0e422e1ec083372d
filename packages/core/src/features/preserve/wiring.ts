import { type Service, service } from "../../base/container.ts";
import { clock, project } from "../../workspace/context.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
import { Preserver } from "./preserver.ts";
import { InstructionFiles } from "./target.ts";

/** AGENTS.md comes last but counts: Claude Code stops reading it once a CLAUDE.md exists. */
const NAMES = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"] as const;

export const instructionFiles: Service<InstructionFiles> = service(
  "instructionFiles",
  (use) => new InstructionFiles(use(project).root, NAMES),
);

export const preserver: Service<Preserver> = service(
  "preserver",
  (use) => new Preserver(use(instructionFiles), use(files), use(events), use(clock)),
);
