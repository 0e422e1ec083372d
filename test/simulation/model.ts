import assert from "node:assert/strict";
import { CONFLICT_MARK } from "../../packages/core/src/model/documents/stamp.ts";
import type { Replica, Seen } from "./replica.ts";

interface Item {
  /** Its versions after the last thing that anyone did to it. Empty if that was to delete it. */
  latest: string;
  /** Whose history has that last change. */
  holders: Set<Replica>;
  /** Why it may rightly end otherwise than as `latest`. */
  excuse?: string;
}

const wordsIn = (text: string) => text.match(/(?:item|edit)\d{4}/g) ?? [];

function byName(entries: Seen[]) {
  const texts = new Map<string, string>();
  for (const { name, text } of entries) texts.set(name, [texts.get(name) ?? [], text].flat().join("\n"));
  return texts;
}

function versionsOnlyIn(these: Seen[], those: Seen[], name: string) {
  const own = these.filter((entry) => entry.name === name && !those.some(({ text }) => text === entry.text));
  return own.map(({ text }) => text).join("\n");
}

/** What people did, and so what every replica has to end with. It knows nothing of commits or merges. */
export class Model {
  private readonly items = new Map<string, Item>();
  /** Each entry and each edit has a word of its own. These are the ones that nobody took out. */
  private readonly kept = new Set<string>();

  /** Notes what one action of a person changed. */
  acted(before: Seen[], after: Seen[]) {
    const [old, now] = [byName(before), byName(after)];
    for (const name of new Set([...old.keys(), ...now.keys()])) {
      const [was, is] = [old.get(name) ?? "", now.get(name) ?? ""];
      if (was === is) continue;
      const item = this.items.get(name) ?? { latest: "", holders: new Set() };
      if (item.latest !== was) item.excuse ??= "two people changed it at once";
      this.items.set(name, { ...item, latest: is, holders: new Set() });
      for (const word of wordsIn(is)) if (!was.includes(word)) this.kept.add(word);
      for (const word of wordsIn(was)) if (!is.includes(word)) this.kept.delete(word);
      // Whoever rewords one side of a conflict has given a word up, though the other side may still show it.
      const [replaced, written] = [versionsOnlyIn(before, after, name), versionsOnlyIn(after, before, name)];
      for (const word of wordsIn(replaced)) if (written && !written.includes(word)) this.kept.delete(word);
    }
  }

  /** After a sync that took these files in. A replica that never had an entry shows nothing by lacking it. */
  synced(replica: Replica, had: Set<string>, held: string[]) {
    const entries = replica.entries();
    const now = byName(entries);
    const unsynced = new Set(entries.filter(({ path }) => held.includes(path)).map(({ name }) => name));
    for (const [name, item] of this.items) {
      const shown = item.latest === "" ? had.has(name) && held.length === 0 : !unsynced.has(name);
      if (shown && (now.get(name) ?? "") === item.latest) item.holders.add(replica);
    }
  }

  /** A change that no history has cannot be told from the version before it, once its folder has lost its base. */
  excuseUnsynced(why: string, lost?: Replica) {
    for (const item of this.items.values()) {
      if (lost) item.holders.delete(lost);
      if (item.holders.size === 0) item.excuse ??= why;
    }
  }

  excuse(name: string, why: string) {
    this.items.get(name).excuse ??= why;
  }

  /** Its whole file was deleted. */
  removed(name: string, certain: boolean) {
    const item = this.items.get(name);
    item.excuse = certain ? undefined : "its file was deleted while it was being changed";
  }

  isDeleted(name: string) {
    return this.isLatest({ name, text: "" });
  }

  isLatest({ name, text }: Pick<Seen, "name" | "text">) {
    const item = this.items.get(name);
    return item.latest === text && !item.excuse;
  }

  /** Returns how many entries had to end exactly as they were last left. */
  check(entries: Seen[]) {
    const final = byName(entries);
    const all = [...final.values()].join("\n");
    for (const word of this.kept) assert(all.includes(word), `${word} is lost`);
    for (const [name, { latest, excuse }] of this.items) {
      const versions = entries.filter((entry) => entry.name === name).map(({ text }) => text);
      const marks = versions.map((text) => text.split(CONFLICT_MARK).length - 1);
      assert(versions.length < 2 || marks.every((count) => count > 0), `${name} is there ${versions.length} times`);
      assert(Math.max(0, ...marks) <= 1 && new Set(versions).size === versions.length, `${name} has a nested conflict`);
      if (excuse) continue;
      assert(latest !== "" || versions.length === 0, `${name} was deleted, and is back`);
      assert.equal(final.get(name) ?? "", latest, `${name} is not as it was last left`);
    }
    return [...this.items.values()].filter(({ excuse }) => !excuse).length;
  }
}
