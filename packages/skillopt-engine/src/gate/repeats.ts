/** Which tasks deserve another pair. Each function is given the scores so far, and the tasks that can be replayed. */
import { canVerify, MAX_PAIRS, maxPairsPerTask } from "./plan.ts";
import {
  countPairs,
  countUnits,
  FIRST_BAR,
  gain,
  isHeldOut,
  lead,
  passRate,
  type Samples,
} from "./samples.ts";
import { DECISIVE_LEAD, looksBroken, pooledGain, repeatsAgree, sessionStake } from "./statistics.ts";
import { caseForDropping, TO_DROP } from "./verdict.ts";

const PAIRS_PER_LOOK = 5;
/** This many tasks are replayed twice before their repeats are taken to agree. */
const TO_TELL_NOISE = 7;
/** A noisy rule is given up once its effect, read generously, is smaller than this. */
const SMALLEST_EFFECT = 0.17;

/** Held-out tasks, for as long as more pairs could show a gain or a loss. */
export function toShowEffect(scored: Samples[], playable: Samples[], bar: number): Samples[] {
  const heldOut = scored.filter(isHeldOut);
  if (!canVerify(heldOut)) return [];
  const limit = maxPairsPerTask(heldOut);
  const steady = repeatsAgree(heldOut);
  // Where repeats agree, two ties are enough to expect nothing but ties.
  const isTied = (task: Samples) =>
    task.with.length >= (steady ? 2 : 6) && task.with.every((score, index) => score === task.without[index]);
  const open = playable
    .filter((task) => isHeldOut(task) && task.with.length < limit)
    .filter((task) => Math.abs(lead(task)) < DECISIVE_LEAD && !isTied(task))
    .sort((one, other) => one.with.length - other.with.length || Math.abs(lead(other)) - Math.abs(lead(one)));
  const couldWin = (finalLead: (task: Samples, sign: number) => number) =>
    [1, -1].some(
      (sign) =>
        sessionStake(heldOut, (task) => (open.includes(task) ? finalLead(task, sign) : sign * lead(task))) >=
        bar,
    );
  const repeated = heldOut.filter((task) => task.with.length > 1).length;

  // Nothing says yet whether repeats agree.
  const lacking = Math.min(heldOut.length, TO_TELL_NOISE) - repeated;
  if (lacking > 0)
    return open.filter((task) => task.with.length === 1).slice(0, Math.min(lacking, PAIRS_PER_LOOK));
  if (steady) {
    const moved = open.filter((task) => lead(task) !== 0);
    return couldWin((task, sign) => sign * limit * gain(task)) ? moved.slice(0, PAIRS_PER_LOOK) : [];
  }
  const { gain: effect, error } = pooledGain(heldOut);
  // With the same number of pairs, a higher bar can only be reached by a larger effect.
  const smallest = SMALLEST_EFFECT * Math.sqrt(Math.log(bar) / Math.log(FIRST_BAR));
  const isPromising = Math.abs(effect) + 1.5 * error >= smallest;
  const bestCase = (task: Samples, sign: number) => sign * lead(task) + limit - task.with.length;
  return isPromising && couldWin(bestCase) ? open.slice(0, PAIRS_PER_LOOK) : [];
}

/** Tasks that look broken, until that proves to be true or bad luck. */
export const toSettleBreaks = (playable: Samples[]) =>
  playable.filter((task) => looksBroken(task) && task.with.length < MAX_PAIRS.task);

/** Tasks that failed their only replay with the rule: a baseline that failed by bad luck would hide a break. */
export const toUncoverBreaks = (playable: Samples[]) =>
  playable.filter((task) => task.with.length === 1 && passRate(task.with) === 0);

/** Moments that speak for dropping the rule, until they have been replayed often enough to do so. */
export function toConfirmDropping(scored: Samples[], playable: Samples[]): Samples[] {
  const moments = caseForDropping(scored)?.moments ?? [];
  const isThin = countUnits(moments) >= TO_DROP.units && countPairs(moments) < TO_DROP.pairs;
  return isThin ? playable.filter((task) => moments.includes(task)) : [];
}
