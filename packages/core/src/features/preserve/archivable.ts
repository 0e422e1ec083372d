import { UsageError } from "../../base/errors.ts";
import type { Outline } from "../../model/documents/outline.ts";
import { dayIn, daysBetween, type HeadedSection, sectionTree, withNested } from "../../workspace/archive/moves.ts";
import { headingName } from "./learnings.ts";

const FRESH_DAYS = 7;
const CORE = "approach|philosophy|paths|structure|key references|links|skills|commands|key patterns|conventions";
const IS_CORE = new RegExp(`^(?:${CORE})$`);
const NAMES_CORE = new RegExp(`\\b(?:${CORE})\\b`);

export interface Candidate extends HeadedSection {
  reason: string;
}

const isProtected = (heading: string): boolean => /\(protected\)/i.test(heading);
const isMarked = (heading: string): boolean => /\(archivable\)/i.test(heading);

/** "Project Structure" is core too, but "Old Commands (ARCHIVABLE)" means what it says. */
function isCore(heading: string): boolean {
  const passing = isMarked(heading) || /^session notes\b/.test(headingName(heading));
  return (passing ? IS_CORE : NAMES_CORE).test(headingName(heading));
}

/** Why a section may never be archived, if it may not. */
function guardOf(section: HeadedSection): string | undefined {
  const within = withNested([section]).map(({ heading }) => heading.heading);
  const shield = [...section.heading.section, ...within].find(isProtected);
  if (shield) return `"${shield}" is protected`;
  const core = within.find(isCore);
  return core && `"${core}" is a core section`;
}

function reasonFor(heading: string, today: string): string | undefined {
  if (isMarked(heading)) return "marked (ARCHIVABLE)";
  if (headingName(heading) === "completed projects") return "completed work";
  const day = /^session notes\b/.test(headingName(heading)) ? dayIn(heading) : undefined;
  return day && daysBetween(day, today) > FRESH_DAYS ? `older than ${FRESH_DAYS} days` : undefined;
}

/** The sections that may go when the file is too long, outermost only. */
export function archivableSections(outline: Outline, today: string): Candidate[] {
  const among = (sections: HeadedSection[]): Candidate[] =>
    sections.flatMap((section) => {
      const reason = reasonFor(section.heading.heading, today);
      return reason && !guardOf(section) ? { ...section, reason } : among(section.children);
    });
  return among(sectionTree(outline));
}

/** The section that someone asked to archive by its heading. */
export function namedSection(outline: Outline, name: string, path: string): Candidate {
  const wanted = headingName(name.replace(/^#+\s/, ""));
  const found = withNested(sectionTree(outline)).filter(({ heading }) => headingName(heading.heading) === wanted);
  const [section] = found;
  if (!section) throw new UsageError(`${path} has no section "${name}". Nothing was changed.`);
  if (found.length > 1) {
    throw new UsageError(`${path} has ${found.length} sections "${name}". Mark the one that you mean (ARCHIVABLE).`);
  }
  const guard = guardOf(section);
  if (guard) throw new UsageError(`"${name}" cannot be archived: ${guard}. Nothing was changed.`);
  return { ...section, reason: "you named it" };
}
