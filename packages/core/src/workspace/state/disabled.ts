import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { writeAtomic } from "../../base/files/write.ts";
import type { Environment, Home } from "../../base/places/home.ts";
import { slugOf } from "../../model/spaces.ts";
import { home } from "../context.ts";

export function isDisabled(env: Environment): boolean {
  return !/^(?:0|false|no|off|)$/i.test(env.CPR_DISABLED ?? "");
}

/** The sessions that ran with `CPR_DISABLED`. They are kept in the cpr home, since their transcripts outlive `.state/`. */
export class DisabledSessions {
  constructor(private readonly home: Home) {}

  add(sessionId: string): void {
    if (!this.has(sessionId)) writeAtomic(this.path(sessionId), "");
  }

  has(sessionId: string): boolean {
    return existsSync(this.path(sessionId));
  }

  private path(sessionId: string): string {
    return join(this.home.stateDir, "disabled", slugOf(sessionId, 150));
  }
}

export const disabledSessions: Provider<DisabledSessions> = provide(DisabledSessions, [home]);
