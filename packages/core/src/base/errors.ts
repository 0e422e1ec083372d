/** A failure that the user can mend. The message says what happened, to what, and what to do. Anything else is a bug. */
export class CprError extends Error {
  readonly exitCode: number = 1;
}

/** The command line or a tool's arguments were wrong. */
export class UsageError extends CprError {
  override readonly exitCode: number = 2;
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission denied; check that it is not read-only and that you own it",
  EPERM: "permission denied; check that it is not read-only and that you own it",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full; free some space and try again",
  EDQUOT: "the disk quota is used up; free some space and try again",
  EFBIG: "the file would be larger than the system allows",
  ENOENT: "no such file or folder",
  EISDIR: "it is a folder, not a file",
  ENOTDIR: "part of the path is a file, not a folder",
  EEXIST: "a file is in the way",
  ELOOP: "it is a symbolic link, which cpr does not follow",
  ENAMETOOLONG: "the name is too long",
};

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Whether the cause lies in the input or the machine rather than in cpr. */
export function isExpected(error: unknown): boolean {
  return error instanceof CprError || (error instanceof Error && "syscall" in error);
}

/** One line for a person. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = SYSTEM_CAUSES[codeOf(error) ?? ""];
  const { path } = error as NodeJS.ErrnoException;
  return cause && path ? `${path}: ${cause}` : error.message;
}
