import { toRule } from "@ochre/instruction-files";
import type { Sketch } from "@ochre/prompt-reading/words";
import type { BlockName } from "./blocks.ts";
import type { Guard } from "./guards/guard.ts";

/** What the replays of a night showed about one rule. */
export type Evidence = "verified" | "suggested" | "not_needed" | "ineffective" | "harmful";

/** `project` rules are in git. `personal` ones apply to this user in this repository, `global` ones everywhere. */
export type Scope = "project" | "personal" | "global";

export interface Rule {
  id: string;
  text: string;
  /** Earlier wordings, by which the rule is still recognised on another branch or in a later proposal. */
  formerTexts: string[];
  scope: Scope;
  status: "pending" | "active" | "rejected";
  /** `file` is a rule that was found in a block: a teammate's, or one that was typed there. */
  origin: "sleep" | "promotion" | "user" | "file";
  /** The origin in words, such as "sleep night 3". */
  source: string;
  evidence: Evidence | "untested" | "simulated" | "recurrence" | "none";
  /** The evidence in words. */
  seen: string;
  /** The user's own words, the most telling first. */
  quotes: { at: string; text: string }[];
  example?: { then: string; without: string; with: string };
  /** Its lesson in the bank, and the entries in `.learnings/` that it was drawn from. */
  lesson?: string;
  entries: string[];
  /** ISO 8601 times. A rule that was found in a file has none. */
  proposedAt?: string;
  activatedAt?: string;
  endedAt?: string;
  /** How the user said no. It outlives a visit to a branch whose file still has the rule. */
  ended?: "rejected" | "removed" | "undone" | "deleted" | "replaced";
  /** The text of the rule that accepting this one ends. */
  replaces?: string;
  /** The ID of a rule that says the opposite. If that is active, accepting this one ends it. */
  contradicts?: string;
  /** The ID of a refused rule or entry that this one may be a paraphrase of. */
  resembles?: string;
  /** Entries whose model was shown this rejected rule. One that it took for the same lesson is in `entries` too. */
  comparedWith?: string[];
  /** Why a rule that would have come into force unasked is pending, as a sentence. */
  waitsBecause?: string;
  /** All that is left of the wordings of an erased rule. */
  sketches?: Sketch[];
  /** This proposal only ends the rule in `replaces`, and adds none. */
  isRemoval?: boolean;
  /** The file that holds it, or is to. A rule without one is in the book alone. */
  file?: string;
  block?: BlockName;
  /** What the file starts with if it has to be made, such as a skill's front matter. */
  template?: string;
  /** Set when the file was made for this rule: the folders made with it, deepest first. */
  createdFolders?: string[];
  /** The linked worktree in which it was written, or "" for the main one. */
  worktree?: string;
  /** Commits that had it before it was last written. Leaving those behind is no new deletion. */
  formerCommits?: string[];
  /** Why an active rule is not in its file: a generator or git discarded it, or this checkout does not have it. */
  absence?: "wiped" | "elsewhere";
  /** What a hook stops, if the rule is a guard. `text` then says the same in words. */
  guard?: Guard;
  /** The versions of the guard that this user has switched on. Any other that git brings is pending. */
  accepted?: Guard[];
}

export type NewRule = Pick<Rule, "text"> & Partial<Rule>;

/** What stands in the place of an erased text. */
export const ERASED = "[deleted]";

/** Equal for two texts when a formatter could have made one from the other. */
export const ruleKey = (text: string) =>
  toRule(text)
    .toLowerCase()
    .replace(/[\\*_\s]/g, "");

/** A short ID that depends on the words alone, so every clone gives a rule the same one. */
export function ruleId(text: string): string {
  // 32-bit FNV-1a: loading node:crypto would cost a hook more than all its other work.
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(ruleKey(text))) hash = Math.imul(hash ^ byte, 0x01000193);
  return `r${(hash >>> 0).toString(36).padStart(7, "0").slice(-6)}`;
}

/** A whole record, under an ID that none of `others` has. */
export function createRule(given: NewRule, others: Rule[]): Rule {
  const wanted = given.id ?? ruleId(given.text);
  let id = wanted;
  for (let count = 2; others.some((other) => other.id === id); count++) id = `${wanted}-${count}`;
  const defaults: Omit<Rule, "id" | "text"> = {
    formerTexts: [],
    scope: "project",
    status: "pending",
    origin: "user",
    source: "",
    evidence: "none",
    seen: "",
    quotes: [],
    entries: [],
  };
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(defined), text: given.text, id };
}

/** The rules by each wording that they have or had. A current wording wins. Words never find a guard. */
export function indexByText(rules: Rule[]): Map<string, Rule> {
  const own = rules.filter((rule) => !rule.isRemoval && !rule.guard);
  return new Map([
    ...own.flatMap((rule) => rule.formerTexts.map((text) => [ruleKey(text), rule] as const)),
    ...own.map((rule) => [ruleKey(rule.text), rule] as const),
  ]);
}

/** Evidence is about one wording, so another wording has none. */
export function reword(rule: Rule, text: string): void {
  if (ruleKey(text) !== ruleKey(rule.text)) {
    rule.formerTexts = [...new Set([...rule.formerTexts, rule.text])];
    Object.assign(rule, { evidence: "none", seen: "reworded, and not tested since", example: undefined });
  }
  rule.text = text;
}
