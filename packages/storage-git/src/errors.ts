import { messageOf, oneLine, printable, shorten, without } from "@cpr-memory/core/kit";
import { GitFailure } from "./git.ts";
import type { Location } from "./location.ts";
import { REMOTE } from "./origin.ts";

const PROGRESS =
  /^(?:remote: )?(?:\w+ (?:objects|deltas)|Total \d|Delta compression|Checking connectivity)|^(?:hint:|To |From )/;
const BOILERPLATE =
  /^(?:error: failed to push|fatal: Could not read from remote|Please make sure|and the repository exists)/;

const NEVER_ASKS = "cpr never asks for one";

const ADVICE: [RegExp, string][] = [
  // An older git ignores the settings in its environment, and so takes the remote's name for a path.
  [new RegExp(`'${REMOTE}' does not appear`), "cpr needs git 2.31 or later."],
  [
    /could not read (?:Username|Password)|unable to get password|Authentication failed|error: 401/,
    `git has no password or token that the host accepts, and ${NEVER_ASKS}. Keep yours in a credential helper (\`git help credentials\`).`,
  ],
  [
    /Permission denied \(|passphrase/,
    `the host accepts no ssh key that is ready for use. If yours has a passphrase, ${NEVER_ASKS}: load the key with \`ssh-add\`.`,
  ],
  [
    /Host key verification failed/,
    "ssh does not trust the host's key. Connect to it once with `ssh`, and check the key.",
  ],
  [/Could not resolve host/, "the host name was not found. Check the address, and that you are online."],
  [
    /Connection refused|(?:Failed to|Couldn't) connect/,
    "the connection was refused. Check the address and the port, and that the server is running.",
  ],
  [
    /not appear to be a git repository|epository .*not found/,
    "there is no such repository, or you have no access to it. cpr creates none: check the address, or create it first.",
  ],
];

/** Another machine pushed first, or is pushing now. */
export const LOST_RACE: RegExp =
  /stale info|fetch first|cannot lock ref|failed to (?:update ref|lock)|incorrect old value|reference already exists/;

export const CONNECTION_LOST: RegExp =
  /RPC failed|early EOF|unexpected disconnect|Connection reset|Empty reply|Recv failure|transfer closed|not our ref|error: (?:429|50[234])/;

export const DAMAGED_CACHE: RegExp =
  /corrupt|is empty|bad object|bad config|broken|inflate|not a (?:git repository|tree object)|unable to (?:read|resolve)|Could not read [\da-f]{40}|did not send all|unresolved delta|object is missing|\.lock': File exists/;

/** Git's own words, without its progress. A host can put anything in them. */
export function gitSaid(error: unknown, { secrets }: Location): string {
  const lines = messageOf(error).split(/[\r\n]+/);
  const telling = lines.filter((line) => !PROGRESS.test(line) && !BOILERPLATE.test(line));
  return shorten(oneLine(printable(without(secrets, telling.join(" ")))), 400);
}

export function explain(error: unknown, location: Location, ref: string): string {
  if (!(error instanceof GitFailure)) return messageOf(error);
  const said = gitSaid(error, location);
  const advice = ADVICE.find(([pattern]) => pattern.test(messageOf(error)))?.[1];
  if (advice) return advice;
  if (!/remote rejected/.test(messageOf(error))) return `git failed: ${said}`;
  const mend = ref.startsWith("refs/heads/")
    ? "Its rules have to allow direct pushes to that branch, and forced ones for a purge."
    : "If it takes only branches, add ?ref=refs/heads/cpr-memory to the address.";
  return `the host refused the push to ${ref}. ${mend} Git said: ${said}`;
}
