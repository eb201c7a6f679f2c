import {
  type Check,
  isAboutActions,
  isMoment,
  onlyForbids,
  passes,
  saidIn,
  type Task,
} from "@ochre/lesson-mining";
import { containsPhrase, words } from "@ochre/prompt-reading/words";
import type { Entry } from "@ochre/transcripts/tools";
import { isIdle } from "./idleness.ts";

export interface Score {
  /** 1 for a pass, otherwise 0. */
  hard: number;
  /** Partial credit, from 0 to 1. */
  soft: number;
  failedChecks: Check[];
}

/** Turns a hard and a soft score into the one number that is compared. */
export type Metric = (score: Score) => number;

export const FAILED: Score = { hard: 0, soft: 0, failedChecks: [] };

export const needsJudge = (task: Task) => task.reference_kind === "rubric" || task.reference_kind === "none";

/** Whether some replays of the task go to the judge. */
export const mayNeedJudge = (task: Task) =>
  needsJudge(task) || (onlyHasProhibitions(task) && task.reference !== "");

const checksOf = (task: Task) => task.judge.checks ?? [];
const onlyHasProhibitions = (task: Task) =>
  isMoment(task) && checksOf(task).some(isAboutActions) && checksOf(task).every(onlyForbids);

/**
 * Scores a reply, or the steps that an agent took, with no model. `undefined` for a task that needs a judge, or whose
 * pattern is invalid or too slow.
 */
export function scoreOffline(task: Task, attempt: string | Entry[]): Score | undefined {
  const score = scoreSteps(task, typeof attempt === "string" ? [{ text: attempt }] : attempt);
  return score === "judge" ? undefined : score;
}

export function scoreSteps(task: Task, steps: Entry[]): Score | "judge" | undefined {
  if (needsJudge(task)) return steps.length > 0 ? "judge" : FAILED;
  if (task.reference_kind === "exact") return scoreExact(task.reference, saidIn(steps));
  const checks = checksOf(task);
  const results = checks.map((check) => passes(check, steps));
  if (results.includes(undefined)) return undefined;
  const failedChecks = checks.filter((_, index) => !results[index]);
  const met = checks.filter((_, index) => results[index]);

  if (failedChecks.length === 0 && onlyHasProhibitions(task)) {
    // Avoiding the mistake is not enough: the agent also has to get on with the work.
    if (task.reference && steps.length > 0) return "judge";
    return isIdle(steps, checks) ? FAILED : { hard: 1, soft: 1, failedChecks };
  }
  const earnsNothing = checks.some(isAboutActions) && met.every(onlyForbids) && isIdle(steps, checks);
  const soft = earnsNothing ? 0 : met.length / (checks.length || 1);
  return { hard: soft === 1 ? 1 : 0, soft, failedChecks };
}

function scoreExact(reference: string, reply: string): Score {
  if (containsPhrase(reply, reference)) return { hard: 1, soft: 1, failedChecks: [] };
  // A word of Chinese or Japanese is one character, and those scripts begin at U+3040.
  const wanted = [...new Set(words(reference))].filter((word) => word.length >= 3 || word >= "\u3040");
  const given = new Set(words(reply));
  const found = wanted.filter((word) => given.has(word));
  return { hard: 0, soft: found.length / (wanted.length || 1), failedChecks: [] };
}
