import { changeRules, type Rule, readBook } from "@ochre/rulebook";
import type { StoredEntry } from "../format/entry.ts";
import { bookOf, type Place } from "../store/place.ts";
import type { Update } from "../store/update.ts";
import { describeRejection, listRejected, Refusals } from "./refusals.ts";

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

export interface Comparison {
  /** Why the lesson is neither recalled nor promoted. */
  refusal?: string;
  /** The refused rule or entry that it is so like that it is not recalled. */
  resembles?: string;
  /** Rules that the user said no to. If a new learning says the same as one, `repeatOf` confirms that. */
  rejected?: { id: string; text: string }[];
}

/** Holds a new entry against what the user said no to. An agent is shown the rejected rules, and judges for itself. */
export async function compareWithRefusals(
  { place, store }: Update,
  entry: StoredEntry,
  isByAgent: boolean,
): Promise<Comparison> {
  const refusals = new Refusals(place, store);
  const refusal = refusals.find(entry);
  if (refusal) return { refusal };
  const rejected = entry.type === "learning" ? refusals.listNearest(entry) : [];
  const { id = "", isClose } = refusals.findResemblance(entry) ?? {};
  if (!isClose) return { rejected };
  if (!isByAgent || !rejected.some((rule) => rule.id === id)) return { rejected, resembles: id };
  const note = (rule: Rule) =>
    Object.assign(rule, { comparedWith: [...(rule.comparedWith ?? []), entry.ref] });
  await changeRules(bookOf(place), (book) => note(book.get(id)), { now: place.now });
  return { rejected };
}
