// What the user can decide about a rule. The commands and the review both go through here.
import { type Book, changeRules, type Rule, type Scope } from "@ochre/rulebook";
import { adoptProposal, findBook, updateSources } from "@ochre/skillopt-engine";
import type { Rules } from "./open.ts";

/** Rewords or rescopes rules, and tells the entries that they were promoted from. */
export async function changeRule({ workspace }: Rules, operate: (book: Book) => Rule | Rule[]) {
  const rules = [await changeRules(await findBook(workspace), operate)].flat();
  const notes: string[] = [];
  for (const rule of rules) notes.push(...(await updateSources(workspace, rule)));
  return { rules, notes };
}

/**
 * Accepts the rules that `choose` gives, as one adoption that `undo` takes back. Those that are active already are
 * only written back into their file, if it lacks them. A change to an active guard is an adoption too.
 */
export async function acceptRules(rules: Rules, choose: (book: Book) => Rule[], scope?: Scope) {
  let ids: string[] = [];
  const prepare = (book: Book) => {
    const chosen = choose(book);
    ids = chosen.map(({ id }) => id);
    for (const rule of chosen) {
      if (rule.status === "rejected") changeMind(book, rule);
      if (scope) book.setScope(rule.id, scope);
      if (rule.status === "active") book.putBack(rule.id);
    }
    return chosen.filter(({ status }) => status === "pending").map(({ id }) => id);
  };
  // A trial on a copy that is not saved, so that `undo` is never spent on an adoption of nothing.
  const trial = await rules.read();
  const guards = () =>
    JSON.stringify(trial.rules.flatMap(({ guard, text, scope }) => (guard ? [text, scope] : [])));
  const before = guards();
  const isAdoption = prepare(trial).length > 0 || guards() !== before;
  const adoption = isAdoption ? await adoptProposal({ ...rules.workspace, only: prepare }) : undefined;
  if (!isAdoption)
    await changeRule(rules, (book) => {
      prepare(book);
      return ids.map((id) => book.get(id));
    });
  return { ids, adoption };
}

function changeMind(book: Book, rule: Rule): void {
  book.reopen(rule.id);
  // What it once replaced may have ended with it, and is then no reason to refuse.
  if (!rule.isRemoval && book.predecessorOf(rule)?.status !== "active") rule.replaces = undefined;
}
