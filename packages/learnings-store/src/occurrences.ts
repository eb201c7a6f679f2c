import { createHash } from "node:crypto";
import type { Changes } from "./format/edit.ts";
import { fieldOf, type StoredEntry, sessionsOf } from "./format/entry.ts";
import { inline } from "./format/render.ts";
import { dayOf } from "./format/text.ts";
import type { CleanLesson } from "./lesson.ts";
import { isSameLesson, matchFailure } from "./matching/index.ts";
import { entriesNamed, type Store } from "./store/read.ts";

const REMEMBERED_SESSIONS = 50;

export const hashSession = (session: string | undefined) =>
  session ? createHash("sha256").update(session).digest("hex").slice(0, 8) : undefined;

/** One more occurrence, or all those of a `twin`: an entry now confirmed to be the same lesson. */
export function countOccurrence(
  entry: StoredEntry,
  session: string | undefined,
  now: Date,
  twin?: StoredEntry,
) {
  const known = sessionsOf(entry);
  const hash = hashSession(session);
  const twins = twin ? sessionsOf(twin) : [];
  const sessions = [...new Set([...known, ...twins, ...(hash ? [hash] : [])])];
  // A twin stands for the very occurrence that is being confirmed, unless both sessions are known and differ.
  const anonymous = twin
    ? Math.max(0, twin.count - twins.length - (hash && !twins.length ? 1 : 0))
    : hash
      ? 0
      : 1;
  const count = entry.count + sessions.length - known.length + anonymous;
  const counted = count > entry.count;
  const fields: Changes["fields"] = {
    "Recurrence-Count": String(count),
    "Last-Seen": dayOf(now),
    Sessions: hash || twins.length > 0 ? sessions.slice(-REMEMBERED_SESSIONS).join(", ") : undefined,
    Frequency: entry.type === "feature" ? "recurring" : undefined,
  };
  return { count, counted, fields: counted ? fields : {} };
}

/** The entry that counts for this one, at the end of its confirmed links. */
export function originalOf(store: Store, entry: StoredEntry): StoredEntry {
  const visited = new Set<StoredEntry>();
  let current = entry;
  while (!visited.has(current)) {
    visited.add(current);
    const link = fieldOf(current.block, "Repeat-Of");
    current = (link && entriesNamed(store, link)[0]) || current;
  }
  return current;
}

/** The entry that is surely this lesson. */
export function findSame(entries: StoredEntry[], lesson: CleanLesson): StoredEntry | undefined {
  const key = inline(lesson.patternKey).toLowerCase();
  const hasKey = ({ block }: StoredEntry) =>
    fieldOf(block, "Pattern-Key")
      .replace(/^`(.*)`$/, "$1")
      .toLowerCase() === key;
  return (key ? entries.find(hasKey) : undefined) ?? entries.find((entry) => saysTheSame(entry, lesson));
}

export function saysTheSame(entry: StoredEntry, { summary, command, error }: CleanLesson): boolean {
  if (entry.summary !== summary && !isSameLesson(summary, entry.summary)) return false;
  const agree = (one: string, other: string) => !one || !other || one === other || isSameLesson(one, other);
  if (!agree(command, entry.command)) return false;
  return (
    agree(error, entry.output) || matchFailure({ command, output: error }, [entry], (one) => one) === entry
  );
}
