import type { Book } from "../book.ts";
import type { NewRule, Rule } from "../rule.ts";
import { checkGuard } from "./check.ts";
import { type Guard, guardText, stopsTheSame } from "./guard.ts";
import { setGuard } from "./reconcile.ts";
import { guardId } from "./shared-file.ts";

type About = Omit<NewRule, "text" | "guard">;

/** Makes a guard pending. If the book has one that stops the same calls, even a refused one, that is returned. */
export function proposeGuard(book: Book, given: Guard, about: About = {}): Rule {
  const guard = checkGuard(given);
  const known = book.rules.filter((rule) => rule.guard && stopsTheSame(rule.guard, guard));
  return (
    known.find(({ status }) => status === "active") ??
    known[0] ??
    book.create({ ...about, id: guardId(guard), text: guardText(guard), guard })
  );
}

const withoutExceptions = (guard: Guard) => ({ ...guard, except: undefined, existing: undefined });

/**
 * Makes a guard pending at the user's request, which overrules an earlier no. An active one that differs only in its
 * message or exceptions is changed instead, since it would go on stopping what the new one lets through. Without a
 * message, it keeps the one that it has.
 */
export function requestGuard(book: Book, given: Partial<Guard>, about: About = {}): Rule {
  const pattern = withoutExceptions(checkGuard({ ...given, message: "Any." }));
  const isAlike = (other: Guard) => stopsTheSame(withoutExceptions(other), pattern);
  const active = book.rules.find((rule) => rule.status === "active" && rule.guard && isAlike(rule.guard));
  const guard = checkGuard({ ...given, message: given.message ?? active?.guard?.message });
  const rule = active ?? proposeGuard(book, guard, about);
  if (rule.status === "rejected") book.reopen(rule.id);
  setGuard(rule, guard);
  book.edit(rule.id, guard.message);
  if (about.scope) book.setScope(rule.id, about.scope);
  return rule;
}
