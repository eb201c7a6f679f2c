import { byNewest, isOpen, sessionsOf } from "./format/entry.ts";
import { composeRule } from "./promotion/rule.ts";
import { Refusals } from "./refusal/refusals.ts";
import { type Place, toPlace } from "./store/place.ts";
import { readStore } from "./store/read.ts";

export interface OpenLesson {
  /** What addresses the entry. */
  ref: string;
  /** The entry as one redacted line. Absent when it holds nothing but tool output. */
  rule?: string;
  /** The sessions in which it came up, each as `hashSession` gives it. */
  sessions: string[];
  count: number;
}

/** Up to `limit` learnings and errors that are not settled yet: the most frequent first, then the newest. */
export function listOpenLessons(where: string | Place, limit: number): OpenLesson[] {
  const store = readStore(toPlace(where));
  const refusals = new Refusals(toPlace(where), store);
  // A rule that is drawn from one of these goes into git, so the private scopes stay out.
  return store.entries
    .filter((entry) => isOpen(entry) && entry.scope === "project")
    .reverse()
    .sort((one, other) => other.count - one.count || byNewest(one, other))
    .slice(0, limit)
    .filter((entry) => !refusals.find(entry))
    .map((entry) => ({
      ref: entry.ref,
      rule: composeRule(entry),
      sessions: sessionsOf(entry),
      count: entry.count,
    }));
}
