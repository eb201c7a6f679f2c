/**
 * A rule has to win two bets. Each starts with a stake of 1, and each is fair if the rule is useless. The stake in a
 * fair game reaches 30 at most one time in 30, however long the game goes on and however often one looks (Ville's
 * inequality). That is why repeats and nights can add up.
 *
 * - The bet on pairs is fair if the rule changes nothing, whichever pairs are chosen. It guards against noisy replays.
 * - The bet on sessions is fair if a session is as likely to lose by the rule as to gain. No number of repeats takes a
 *   session past doubling the stake, so it guards against a rule that only happens to suit these tasks.
 *
 * The proof for the second does not cover looking again while a session's repeats come in, so `benchmarks/gate.mjs`
 * measures the whole procedure.
 */
import { byUnit, countPairs, FIRST_BAR, gain, lead, mean, type Samples, sum } from "./samples.ts";

/** The share of the stake that is bet on each pair. One part plays for a small gain, and the other for a sure one. */
const WAGERS = [
  { part: 0.6, share: 0.42 },
  { part: 0.4, share: 1 },
];

/** The odds that a lead of one pass is misleading. They depend on no lead's direction, so the bet stays fair. */
const DOUBT = { steady: 0.1, noisy: 0.35 };

/** At this lead a session's factor is within 1% of its limit, so more repeats could add nothing. */
export const DECISIVE_LEAD = 5;

const product = (values: number[]) => values.reduce((total, value) => total * value, 1);

/** The stake on sessions, if each task is as far ahead as `ahead` says. */
export function sessionStake(tasks: Samples[], ahead: (task: Samples) => number): number {
  const doubt = DOUBT[repeatsAgree(tasks) ? "steady" : "noisy"];
  return product(byUnit(tasks, ahead).map((each) => 2 / (1 + doubt ** each)));
}

function pairStake(tasks: Samples[], sign: number): number {
  const changes = tasks.flatMap((task) =>
    task.with.map((score, index) => sign * (score - (task.without[index] ?? score))),
  );
  return sum(WAGERS.map(({ part, share }) => part * product(changes.map((change) => 1 + share * change))));
}

/** Whether both stakes reach the bar. With a `sign` of -1, the bets are that the rule does harm. */
export const wins = (tasks: Samples[], bar = FIRST_BAR, sign = 1) =>
  pairStake(tasks, sign) >= bar && sessionStake(tasks, (task) => sign * lead(task)) >= bar;

const repeatedArms = (tasks: Samples[]) =>
  tasks.flatMap((task) => [task.without, task.with]).filter((arm) => arm.length > 1);

/** At most one repeat in twenty scores clearly otherwise than the one before, as is usual with a real model. */
export function repeatsAgree(tasks: Samples[]): boolean {
  const differs = repeatedArms(tasks).flatMap((arm) =>
    arm.slice(1).map((score, index) => Number(Math.abs(score - (arm[index] ?? score)) > 0.15)),
  );
  return mean(differs) <= 0.05;
}

/** The variance between repeats of one task under the same instructions: 0.25 for a coin, 0 if all agree. */
function noise(tasks: Samples[]): number {
  const arms = repeatedArms(tasks);
  const squares = arms.map((arm) => {
    const centre = mean(arm);
    return sum(arm.map((score) => (score - centre) ** 2));
  });
  return sum(squares) / (sum(arms.map((arm) => arm.length - 1)) || 1);
}

/** The gain over all pairs, and its standard error on these tasks. */
export function pooledGain(tasks: Samples[]) {
  const pairs = countPairs(tasks) || 1;
  return { gain: sum(tasks.map(lead)) / pairs, error: Math.sqrt((2 * noise(tasks)) / pairs) };
}

/** Has lost at least half of the full score so far, which may still be bad luck. */
export const looksBroken = (task: Samples) => gain(task) <= -0.5;

/** Tasks that did well, and look broken over three pairs or more, by 3.5 standard errors: too much for luck. */
export function reliablyBroken(tasks: Samples[]): Samples[] {
  return tasks.filter((task) => {
    if (!looksBroken(task) || task.with.length < 3 || mean(task.without) < 0.75) return false;
    const variance = 2 * Math.max(noise(tasks), noise([task]));
    return -lead(task) >= 3.5 * Math.sqrt(variance * task.with.length);
  });
}
