// The changes of a rule's words.
import { toRule } from "@ochre/instruction-files";
import { sketchOf } from "@ochre/prompt-reading/words";
import { redact, redactForGit } from "@ochre/redact";
import { RulebookError } from "./error.ts";
import type { Place } from "./place.ts";
import { ERASED, type Rule, reword } from "./rule.ts";

const MAX_LENGTH = 2000;

/** A text as a rule may have it. */
export function clean(text: string): string {
  const rule = toRule(redact(text));
  if (rule !== "" && rule.length <= MAX_LENGTH) return rule;
  throw new RulebookError("usage", `A rule is one line of 1 to ${MAX_LENGTH} characters.`);
}

/** A rule that a model worded can quote tool output, so it loses addresses, home folders and keys on its way into git. */
export function fitForGit(rule: Rule, { env }: Place): void {
  if (rule.scope !== "project" || rule.guard || !["sleep", "promotion"].includes(rule.origin)) return;
  reword(rule, toRule(redactForGit(rule.text, { home: env?.HOME || env?.USERPROFILE })));
}

/** Takes a rule's words out of its own record and out of the `successors` that quote it, and returns them. */
export function forgetWords(rule: Rule, successors: Rule[]): string[] {
  const wordings = [rule.text, ...rule.formerTexts];
  for (const other of successors) {
    Object.assign(other, { replaces: undefined, waitsBecause: undefined });
    if (other.isRemoval) Object.assign(other, { text: ERASED, status: "rejected", ended: "deleted" });
  }
  const blank = { formerTexts: [], quotes: [], seen: "", example: undefined, waitsBecause: undefined };
  Object.assign(rule, blank, { text: ERASED, ended: "deleted", sketches: wordings.map(sketchOf) });
  return wordings;
}
