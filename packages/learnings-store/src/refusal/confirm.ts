import { changeRules, readBook } from "@ochre/rulebook";
import type { StoredEntry } from "../format/entry.ts";
import { bookOf, type Place } from "../store/place.ts";
import { describeRejection, listRejected } from "./refusals.ts";

/**
 * Records that a lesson says the same as the rejected rule `id`, so that its entry shares that rule's fate.
 * Resolves to the reason for the user, or to `undefined` if there is no such rule.
 */
export async function confirmRefused(place: Place, id: string, entry: StoredEntry | undefined) {
  const rule = listRejected(readBook(bookOf(place))).find((rule) => rule.id === id.trim().toLowerCase());
  if (!rule) return undefined;
  if (entry && !rule.entries.includes(entry.ref))
    await changeRules(bookOf(place), (book) => book.get(rule.id).entries.push(entry.ref), { now: place.now });
  return describeRejection(rule);
}

/** Records that the model which wrote this entry is being shown the rejected rule `id`, and so judges the likeness. */
export async function noteComparison(place: Place, id: string, { ref }: StoredEntry): Promise<void> {
  await changeRules(
    bookOf(place),
    (book) => {
      const rule = book.get(id);
      rule.comparedWith = [...(rule.comparedWith ?? []), ref];
    },
    { now: place.now },
  );
}
