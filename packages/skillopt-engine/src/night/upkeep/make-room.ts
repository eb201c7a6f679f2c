// When the learned block is full, a rule that the user has asked for more often may take the place of the weakest.
import { type Bank, countSessions } from "@ochre/lesson-mining";
import type { Candidate } from "../../consolidate/candidate.ts";
import { BLOCK_FULL, refuseByRule, type Surroundings } from "../../consolidate/plan.ts";
import type { Watch } from "../../upkeep-state.ts";
import type { Night } from "../open.ts";
import { lessonsOf, remarksOn, replacedByPending, watchRules } from "./watched.ts";

/** The share of the sessions searched in which a rule came into play. If that is not known, it may be all of them. */
function shareInPlay({ description, sessions }: Watch): number {
  const searched = description?.applies.length ? Object.values(sessions) : [];
  return searched.length > 0
    ? searched.filter(({ occasions }) => occasions.length > 0).length / searched.length
    : 1;
}

/** The rules in force, weakest first: asked for in the fewest sessions, then unverified, then least often in play. */
function rankByWeakness(night: Night, bank: Bank) {
  return watchRules(night)
    .map((watched) => ({
      text: watched.rule.text,
      sessions: countSessions(remarksOn(bank, lessonsOf(watched))),
      verified: Number(watched.rule.evidence === "verified"),
      inPlay: shareInPlay(watched.watch),
    }))
    .sort((a, b) => a.sessions - b.sessions || a.verified - b.verified || a.inPlay - b.inPlay);
}

/** Turns each candidate that does not fit into a replacement for a weaker rule, if there is one that leaves it room. */
export function makeRoom(
  night: Night,
  bank: Bank,
  all: Candidate[],
  surroundings: Surroundings,
): Candidate[] {
  const refusalOf = (candidates: Candidate[], index: number) =>
    refuseByRule(candidates, surroundings).find(({ candidate }) => candidate === candidates[index])?.reason;
  const ranked = rankByWeakness(night, bank);
  const promised = replacedByPending(night.book);
  return all.reduce((candidates, candidate, index) => {
    if (candidate.edit.op !== "add" || refusalOf(candidates, index) !== BLOCK_FULL) return candidates;
    const sessions = countSessions(remarksOn(bank, [candidate.lesson ?? ""]));
    const block = surroundings.documents.find(({ target }) => target === candidate.edit.target)?.rules ?? [];
    const taken = [...promised, ...candidates.map(({ edit }) => edit.anchor)];
    for (const { text: anchor } of ranked.filter((rule) => rule.sessions < sessions)) {
      if (!block.includes(anchor) || taken.includes(anchor)) continue;
      const edit = { ...candidate.edit, op: "replace", anchor, displaces: true } as const;
      const trial = candidates.with(index, { ...candidate, edit });
      if (!refusalOf(trial, index)) return trial;
    }
    return candidates;
  }, all);
}
