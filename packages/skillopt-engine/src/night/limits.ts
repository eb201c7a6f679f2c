// How a night shares out its tokens, and a handoff its rounds and prompts.
import { STEPS_PER_REPLAY, type Task } from "@ochre/lesson-mining";
import { needsJudge } from "../score/score.ts";
import type { NightOptions } from "./options.ts";

/** Someone answers a handoff by hand, a round at a time. */
export const HANDOFF = { rounds: 8, prompts: 200, readingPrompts: 40, trainingPrompts: 60 };

/** What a night that verifies one clear rule should cost in all. */
export const CLEAR_RULE_CALLS = 80;

/** The training moments of a tasks file are replayed this many at a time. */
export const MOMENTS_PER_BATCH = 4;

/** A night that has no new rule to test only keeps the bank up to date. */
export const QUIET_NIGHT_CALLS = 30;

/** Shares of the token budget, so that what comes first leaves room for the gate. */
export const SHARE = { reading: 0.5, training: 0.25, upkeep: 0.1 };

/** The calls about the rules in force: one describes them, one compares them, and each of the rest judges one. */
export const UPKEEP = { calls: 8, tokensPerCall: 12_000 };

/** Lessons that one night takes up: new ones, and ones that only gain moments. */
export const LESSONS_PER_NIGHT = { new: 40, known: 6 };

/** Sessions are searched for this many new lessons per edit of the budget, since the review refuses some. */
export const SEARCHES_PER_EDIT = 3;

/** The most replays for one rule. Only a model that answers like a coin needs nearly so many. */
export const REPLAYS_PER_RULE = 480;

/** A judged control takes every step that it is given, and two show whether the agent gets on with its work. */
export function stepsFor(options: Pick<NightOptions, "backend" | "input">, task: Task): number {
  return task.lesson && task.control && needsJudge(task) ? 2 : stepsPerReplay(options);
}

/**
 * Each step of a replay is one of a handoff's rounds. Mining takes four rounds and the judge one, which leaves three.
 * With a tasks file, training and the gate both replay and judge, around the reflection and the review.
 */
export function stepsPerReplay({ backend, input }: Pick<NightOptions, "backend" | "input">): number {
  if (!backend.batched) return STEPS_PER_REPLAY;
  return "tasks" in input ? 2 : 3;
}
