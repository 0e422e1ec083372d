import { CprError, codeOf, IndexDamaged, IndexUnwritable } from "@cpr-memory/core/kit";

const UNWRITABLE =
  /^(?:SQLITE_(?:READONLY|CANTOPEN|FULL|PERM|IOERR)|EACCES|EPERM|EROFS|ENOSPC|EDQUOT|ENOTDIR|EEXIST|EISDIR)/;

/** What a failure of SQLite or of the file system means for the index at `path`. */
export function explained(error: unknown, path: string): unknown {
  if (!(error instanceof Error) || error instanceof CprError || error.name.startsWith("Index")) return error;
  const code = codeOf(error) ?? "";
  if (code.startsWith("SQLITE_BUSY"))
    return new CprError(`Another process holds ${path}. Try again when it has finished.`);
  // libsql gives no code when it cannot open a file.
  if (UNWRITABLE.test(code) || error.message.startsWith("ConnectionFailed")) {
    return new IndexUnwritable(`${path} cannot be written (${code || "it does not open"})`, { cause: error });
  }
  // Damage inside a row shows as anything from bad JSON to a missing column.
  return new IndexDamaged(`${path} is damaged (${error.message})`, { cause: error });
}
