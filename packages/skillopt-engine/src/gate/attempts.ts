/**
 * A new wording starts new bets on the same tasks. Each loss therefore makes the bar four times as high, so that all
 * attempts together win by luck at most 1/30 + 1/120 + 1/480 + … = 4.4% of the time.
 */
import { countUnits, FIRST_BAR, type GateRule, isHeldOut, type Ledger } from "./samples.ts";
import { wins } from "./statistics.ts";
import { MIN_HELD_OUT } from "./verdict.ts";

const RAISE = 4;
/** After this many attempts on the same held-out tasks, each further one waits for new tasks. */
const MAX_ATTEMPTS = 4;

type Attempt = Pick<Ledger, "attempt" | "bar">;
type Entrant = Omit<GateRule, "id">;

/** A session at most doubles the stake. */
export const sessionsToReach = (bar: number) => Math.ceil(Math.log2(bar));

/** Whether so many sessions changed, in either direction, that luck could have won. If not, no chance was used up. */
function hadAChance({ tasks, bar }: Ledger): boolean {
  const changed = tasks.filter(
    (task) => isHeldOut(task) && task.with.some((score, index) => score !== task.without[index]),
  );
  return countUnits(changed) >= sessionsToReach(bar);
}

/** The earlier rules that were left unverified on any of this rule's held-out tasks. */
function losers({ tasks, rivals = [] }: Entrant): Ledger[] {
  const ids = new Set(tasks.filter(isHeldOut).map(({ id }) => id));
  return rivals.filter((rival) => {
    const heldOut = rival.tasks.filter(isHeldOut);
    return heldOut.some(({ id }) => ids.has(id)) && !wins(heldOut, rival.bar);
  });
}

/** Which attempt at its held-out tasks a rule is, and the stake that it has to reach. */
export function attemptOf(rule: Entrant): Attempt {
  const { earlier } = rule;
  if (earlier && hadAChance(earlier)) return { attempt: earlier.attempt, bar: earlier.bar };
  const lost = losers(rule);
  return {
    attempt: earlier?.attempt ?? 1 + Math.max(0, ...lost.map(({ attempt }) => attempt)),
    bar: Math.max(FIRST_BAR, ...lost.map((each) => each.bar * (hadAChance(each) ? RAISE : 1))),
  };
}

/** How many more held-out sessions it takes before a new rule is worth testing on these tasks. Usually none. */
export function sessionsAwaited(rule: Entrant): number {
  const { attempt, bar } = attemptOf(rule);
  if (attempt <= MAX_ATTEMPTS) return 0;
  const used = new Set(losers(rule).flatMap(({ tasks }) => tasks.map(({ id }) => id)));
  const heldOut = rule.tasks.filter(isHeldOut);
  const unused = countUnits(heldOut.filter(({ id }) => !used.has(id)));
  return Math.max(0, MIN_HELD_OUT - unused, sessionsToReach(bar) - countUnits(heldOut));
}
