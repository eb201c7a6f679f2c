import { bareCommand } from "../format/command.ts";
import type { StoredEntry } from "../format/entry.ts";
import { createKey } from "../format/keys.ts";
import type { NewEntry } from "../format/render.ts";
import { dayOf, shorten, timestamp } from "../format/text.ts";
import { type EntryType, TYPES } from "../format/vocabulary.ts";
import type { CleanLesson } from "../lesson.ts";
import { hashSession } from "../occurrences.ts";
import { writeScores } from "../promotion/value.ts";

const SUFFIXES = 36 ** 3;

/** The last part is random, so that two branches or worktrees do not make the same ID. */
export function createId(type: EntryType, now: Date, used: Set<string>, random = Math.random): string {
  const prefix = `${TYPES[type].prefix}-${dayOf(now).replaceAll("-", "")}-`;
  for (let number = Math.floor(random() * SUFFIXES); ; number++) {
    const suffix = number.toString(36).padStart(3, "0").toUpperCase();
    // A heading whose ID ends in XXX is read as a template.
    if (suffix !== "XXX" && !used.has(prefix + suffix)) return prefix + suffix;
  }
}

export function toNewEntry(
  lesson: CleanLesson,
  id: string,
  now: Date,
  linked: StoredEntry[],
  session?: string,
): NewEntry {
  const { type, summary, details, command, context, complexity, fix, rule } = lesson;
  const category = lesson.category || "best_practice";
  const title = {
    learning: category,
    error: bareCommand(command).split("\n", 1)[0] || summary,
    feature: summary,
  }[type];
  const source = category === "knowledge_gap" ? "user_feedback" : category;
  return {
    id,
    type,
    key: createKey(),
    title: lesson.title || shorten(title, 60),
    logged: timestamp(now),
    priority: lesson.priority ?? (type === "error" ? "high" : "medium"),
    area: lesson.area || (type === "learning" ? "config" : "tools"),
    sections: { summary, details, output: lesson.error, command, context, complexity, fix, rule },
    metadata: {
      "Recurrence-Count": "1",
      "Pattern-Key": lesson.patternKey,
      "First-Seen": dayOf(now),
      "Last-Seen": dayOf(now),
      Source: lesson.source || (type === "learning" ? source : ""),
      Reproducible: lesson.reproducible || (type === "error" ? "unknown" : ""),
      Frequency: lesson.frequency || (type === "feature" ? "first_time" : ""),
      "See Also": linked.map((entry) => entry.id).join(", "),
      Category: lesson.title ? lesson.category : "",
      Tags: lesson.tags,
      "Related Files": lesson.relatedFiles,
      Kind: lesson.kind,
      VFM: writeScores(lesson.scores),
      Sessions: hashSession(session),
    },
  };
}
