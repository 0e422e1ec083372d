/** How long a remote may keep cpr waiting. */
export interface Patience {
  /** For its first answer. Until then it may be a wrong address, or this machine may be offline. */
  firstMs: number;
  /** For any sign of life after that. It is known to be there, and may only be busy. */
  laterMs: number;
  /** For credentials, which may take a person's fingerprint or password. */
  signInMs: number;
}

/** For a command that a person waits for. `firstMs` leaves it time to start and to report within ten seconds. */
export const ATTENDED: Patience = { firstMs: 7000, laterMs: 30_000, signInMs: 120_000 };

/** For what a hook started. It holds a lock, which a typed command waits a minute for, and is tried again anyway. */
export const UNATTENDED: Patience = { firstMs: 6000, laterMs: 15_000, signInMs: 30_000 };
