import { changeRules, readBook } from "@ochre/rulebook";
import type { StoredEntry } from "../format/entry.ts";
import { bookOf, type Place } from "../store/place.ts";
import { describePromotion } from "./marks.ts";
import { composeRule } from "./rule.ts";

/** Proposes a learning that another project has too as a global rule, and gives that rule's ID. */
export async function offerEverywhere(place: Place, entry: StoredEntry): Promise<string | undefined> {
  const rule = composeRule(entry);
  if (!rule) return undefined;
  const book = readBook(bookOf(place));
  if (book.find(rule) || book.findInForce(rule) || book.findRefused(rule)) return undefined;
  const evidence = { evidence: "recurrence", seen: "recorded in this project and in another" } as const;
  const offer = { ...describePromotion({ ...entry, scope: "global" }, rule, undefined), ...evidence };
  return (await changeRules(bookOf(place), (book) => book.propose(offer), { now: place.now })).id;
}
