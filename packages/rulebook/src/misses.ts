import { type HostName, hostTitle } from "@ochre/instruction-files/hosts";
import { describeCopies } from "./copies.ts";
import { type ListedRule, listRules } from "./list.ts";
import type { Place } from "./place.ts";
import type { UserHost } from "./reach.ts";
import { ruleKey } from "./rule.ts";

const MOST_NAMED = 3;

interface Miss {
  id: string;
  rule: string;
  host: HostName;
  why: string;
  maybeUnused?: boolean;
}

export const missesOf = ({ id, text, hosts }: Pick<ListedRule, "id" | "text" | "hosts">): Miss[] =>
  hosts.flatMap(({ via, ...reach }) => ("why" in reach ? [{ id, rule: text, ...reach }] : []));

/** That a host misses `what`, and why. */
export const describeMiss = ({ host, why, maybeUnused }: Omit<Miss, "id" | "rule">, what = "this rule") =>
  maybeUnused
    ? `If you use ${hostTitle(host)} in this project, it misses ${what}: ${why}`
    : `${hostTitle(host)} misses ${what}: ${why}`;

/**
 * One sentence for each host and reason. A list that the user sees again and again is `routine`, and leaves out the
 * hosts that they may never run here.
 */
export function describeMisses(misses: Miss[], { routine = false } = {}): string[] {
  const told = misses.filter(({ maybeUnused }) => !(routine && maybeUnused));
  const sentences = told.map((miss) => {
    const same = told.filter(({ host, why }) => host === miss.host && why === miss.why);
    const ids = same.map(({ id }) => id).join(", ");
    return describeMiss(miss, same.length === 1 ? `"${miss.rule}"` : `${same.length} rules (${ids})`);
  });
  return [...new Set(sentences)];
}

/** The offer to make a rule global, if another of the user's projects has it too. */
export function offerGlobal({ id, alsoIn }: Pick<ListedRule, "id" | "alsoIn">): string[] {
  if (alsoIn.length === 0) return [];
  const places = alsoIn.length > MOST_NAMED ? `${alsoIn.length} other projects` : alsoIn.join(", ");
  return [`You have the same rule in ${places}. To apply it everywhere: ochre rules scope ${id} global`];
}

/** What to tell the user about rules that have just come into force. */
export function reportOnRules(place: Place, hosts: UserHost[], texts: string[]) {
  const wanted = new Set(texts.map(ruleKey));
  const rules = listRules(place, hosts).filter(({ text }) => wanted.has(ruleKey(text)));
  const missed = rules.filter(({ status }) => status === "active").flatMap(missesOf);
  return {
    missed,
    lines: [...describeCopies(place, rules), ...describeMisses(missed), ...rules.flatMap(offerGlobal)],
  };
}
