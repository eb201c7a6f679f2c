// Changing an active guard puts no new rule in force, so an adoption records the guard as it was.
import type { Book } from "@ochre/rulebook";
import { isGuard, requestGuard } from "@ochre/rulebook/guards";
import type { AdoptionRecord } from "./records.ts";

type FormerGuards = NonNullable<AdoptionRecord["formerGuards"]>;

/** Notes the active guards. The function that it returns gives those that have changed since, as they were. */
export function watchGuards(book: Book): () => FormerGuards {
  const active = book.rules.filter(isGuard).filter(({ status }) => status === "active");
  const before = active.map((rule) => ({ ...rule }));
  return () =>
    before
      .filter(({ text, scope }, index) => active[index]?.text !== text || active[index]?.scope !== scope)
      .map(({ id, guard, scope }) => ({ id, guard, scope }));
}

/** Gives notes for the user. A guard that has been switched off since stays off. */
export const revertGuards = (book: Book, former: FormerGuards = []) =>
  former.map(({ id, guard, scope }) =>
    book.rules.some((rule) => rule.id === id && rule.status === "active")
      ? `The guard ${id} is still on, as it was before that change: "${requestGuard(book, guard, { scope }).text}"`
      : `The guard ${id} had been switched off already.`,
  );
