import { hostname } from "node:os";
import { derive, type Provider } from "../../base/container.ts";
import { git } from "../../base/places/git.ts";
import type { Environment } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Settings } from "../../model/settings.ts";
import { environment, project, settings } from "../context.ts";

/** Who is writing, and where. Both are safe to put in a comment or an event's line. */
export interface Identity {
  readonly author: string;
  readonly machine: string;
}

function plain(name: string | undefined): string | undefined {
  return (
    name
      ?.replace(/[\s\p{Cc}<>@:]+|-{2,}/gu, " ")
      .trim()
      .slice(0, 60) || undefined
  );
}

export function findIdentity(user: Settings["user"], root: string, env: Environment): Identity {
  let author: string | undefined;
  return {
    // Asking git takes a process, and most hooks never need the answer.
    get author(): string {
      author ??=
        plain(user.name) ??
        plain(git(root, ["config", "user.name"], env)) ??
        plain(env.USER ?? env.USERNAME) ??
        "unknown";
      return author;
    },
    machine: (plain(user.machine) ?? plain(hostname().split(".")[0]) ?? "unknown").replaceAll(" ", "-"),
  };
}

export const identity: Provider<Identity> = derive(
  ({ user }: Settings, { root }: Project, env: Environment) => findIdentity(user, root, env),
  [settings, project, environment],
);
