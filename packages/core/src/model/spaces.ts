/** `shared` is the team's, `private` this user's in this project, and `user` this user's in every project. */
export const SPACES = ["shared", "private", "user"] as const;
export type Space = (typeof SPACES)[number];

export interface FileRef {
  space: Space;
  /** From the space's folder, with `/` between names. */
  path: string;
}

export const MEMORY: FileRef = { space: "shared", path: "MEMORY.md" };
export const PRIVATE_MEMORY: FileRef = { space: "private", path: "MEMORY.md" };
export const PROFILE: FileRef = { space: "user", path: "PROFILE.md" };
export const TODO: FileRef = { space: "shared", path: "TODO.md" };
export const DECISIONS: FileRef = { space: "shared", path: "DECISIONS.log" };
export const NOTES: FileRef = { space: "shared", path: "NOTES.md" };
export const SCRATCHPAD: FileRef = { space: "private", path: "scratchpad.md" };

/** Where a space keeps one of its L3 folders: the shared one has them in `vault/`. */
export function vaultFolder(space: Space, name: "sessions" | "events" | "archive"): string {
  return space === "shared" ? `vault/${name}` : name;
}

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** A name that is safe as part of a file's name on every platform. Empty if `text` has no letter or digit. */
export function slugOf(text: string, maxLength = 60): string {
  // Every hook names a file after a session's id, and compiling the Unicode classes below takes milliseconds.
  if (UUID.test(text) && maxLength >= text.length) return text;
  const words =
    text
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const slug = [...words.join("-")].slice(0, maxLength).join("").replace(/-$/, "");
  return /^(?:con|prn|aux|nul|com\d|lpt\d)$/.test(slug) ? `${slug}-notes` : slug;
}

const SPELLED: Record<string, string> = {
  "++": "pp",
  "+": "plus",
  "--": "mm",
  "#": "sharp",
  "♯": "sharp",
  "*": "star",
};

/** The slug of a topic or a domain. A sign that is part of a name is spelled out: C++ is `cpp`, and C# `csharp`. */
export function subjectSlug(name: string): string {
  const signs =
    /(?<=\p{L})(?:\+\+|[+#♯](?![\p{L}\p{N}]))|(?<=(?:^|[\s/(])\p{L})(?:#(?=\d)|(?:\*|--)(?![\p{L}\p{N}]))/gu;
  return slugOf(name.replace(signs, (sign) => `${SPELLED[sign]} `).replace(/(?<!\S)\.(?=net\b)/gi, "dot"));
}

const FOREIGN_NAME = /(?:^|\/)(?:[.#]|(?:thumbs\.db|desktop\.ini)?(?:\/|$))|(?:~|\.(?:sw[op]|tmp))(?:\/|$)/i;

/** Hidden files, editors' backups and other spaces' folders are not part of a space. */
export function belongsTo(space: Space, path: string): boolean {
  return !FOREIGN_NAME.test(path) && !(space === "shared" && /^private(?:\/|$)/i.test(path));
}

/** Whether cpr rebuilds this file from others. Such a file is never synced or searched. */
export function isDerived({ space, path }: FileRef): boolean {
  return path === `${vaultFolder(space, "sessions")}/INDEX.md`;
}

/** The folder, in the private space, with the conversation text that belongs to a digest. */
export function rawFolder(name: string): string {
  return `raw/${name}`;
}

/** What was taken back with `cpr forget`. */
export const FORGOTTEN: FileRef = { space: "private", path: "forgotten.md" };
/** What `cpr review` has been through. */
export const REVIEWED: FileRef = { space: "private", path: "reviewed.md" };

/** These two are about memory, and are not memory: nothing in them is briefed, recalled or found. */
export function isCorrections({ space, path }: FileRef): boolean {
  return space === "private" && (path === FORGOTTEN.path || path === REVIEWED.path);
}
