import {
  type Book,
  changeRules,
  finishKilledChange,
  type NewRule,
  nameOfPlace,
  type Rule,
  readBook,
} from "@ochre/rulebook";
import { LearningsError } from "../error.ts";
import { fieldOf, type StoredEntry } from "../format/entry.ts";
import { dayOf } from "../format/text.ts";
import { bookOf, type Place } from "../store/place.ts";
import { requireEntry } from "../store/read.ts";
import { type Update, updateStore } from "../store/update.ts";
import { holdsRule, unpromotedFields } from "./marks.ts";
import { namesEntry } from "./names-entry.ts";
import { readPromotion } from "./records.ts";

export interface Demoted {
  id: string;
  target: string;
  /** False when the entry has no rule of its own in force. */
  removed: boolean;
  /** Another entry that was promoted to the same rule, which therefore stays. */
  sharedWith?: string;
  /** What still says the same: the user's own text, or a rule of another origin. */
  stillIn?: string;
}

/** Takes a promotion back for good: the entry is not promoted again unless someone asks. */
export function demoteEntry(options: Place & { id: string }): Promise<Demoted> {
  return updateStore(options, async (update) => {
    const { project, store, now } = update;
    const entry = requireEntry(store, options.id);
    await finishKilledChange(bookOf(options));
    const text = fieldOf(entry.block, "Promoted-Rule");
    const place = { ...bookOf(options), imports: recordOf(update, entry) };
    const book = readBook(place);
    const rule = findOwnRule(book, entry);
    if (entry.state !== "promoted" && !text && !rule) {
      const hint =
        entry.state === "promoted_to_skill" ? " To drop its skill, delete the skill's folder." : "";
      throw new LearningsError("refused", `${entry.ref} has no promoted rule.${hint}`);
    }
    const sharedWith = store.entries.find((other) => other !== entry && holdsRule(other, text))?.ref;
    const target = rule ? nameOfPlace(project, rule.file) : fieldOf(entry.block, "Promoted-To");
    const record = { "Promoted-On": null, "Promoted-Rule": null, "VFM-Total": null, Demoted: dayOf(now) };
    update.edit(entry, { fields: { ...unpromotedFields(entry), ...record } });
    update.log("demote", entry, target || undefined);
    const removed = rule !== undefined && !sharedWith;
    await update.save(async () => removed && changeRules(place, (book) => book.remove(rule.id), { now }));
    const stillIn = !removed && text ? book.findInForce(text)?.where : undefined;
    return { id: entry.id, target, removed, sharedWith, stillIn };
  });
}

/** The active rule that was promoted or adopted from this entry, however it has been reworded. */
export function findOwnRule(book: Book, entry: StoredEntry): Rule | undefined {
  const named = book.find(fieldOf(entry.block, "Promoted-Rule"));
  if (named?.status === "active" && (named.block === "promoted" || named.origin === "promotion"))
    return named;
  return book.rules.find((rule) => rule.status === "active" && namesEntry(rule, entry));
}

/** The entry's own account of its rule, for one that a teammate promoted or that is older than the book. */
export function recordOf({ project, place }: Update, entry: StoredEntry): NewRule[] {
  const record = readPromotion(project, entry);
  if (!record) return [];
  // An entry whose rule was in force already wrote nothing.
  const inForce = readBook(bookOf(place)).findInForce(record.text);
  return inForce && inForce.rule?.block !== "promoted" ? [] : [record];
}
