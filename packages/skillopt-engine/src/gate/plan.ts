import { countUnits, type GateRule, type GateTask, isHeldOut, isMoment, sum } from "./samples.ts";
import { MIN_HELD_OUT } from "./verdict.ts";

/** The most pairs on one rule's held-out tasks, and on any one task. Only a noisy model comes near them. */
export const MAX_PAIRS = { rule: 180, task: 26 };
/** This many sessions verify a rule if each is fixed once. Five have to be fixed twice. */
export const SESSIONS_FIXED_ONCE = 6;
/** When a rule's tasks do not all fit, the roles keep these proportions. */
const SHARES = { held_out: 7, training: 2, control: 2 };
const FEW_MOMENTS = 3;

export const canVerify = (tasks: GateTask[]) => countUnits(tasks.filter(isHeldOut)) >= MIN_HELD_OUT;

export const maxPairsPerTask = (tasks: GateTask[]) =>
  Math.min(MAX_PAIRS.task, Math.max(4, Math.floor(MAX_PAIRS.rule / tasks.filter(isHeldOut).length)));

/** The tasks worth replaying, most telling first: new ones before known ones, and new sessions before repeats. */
export function chooseTasks({ tasks, earlier }: GateRule): GateTask[] {
  const known = new Set(earlier?.tasks.map(({ id }) => id));
  const withRole = (role: GateTask["role"]) => tasks.filter((task) => task.role === role);
  const heldOut = withRole("held_out");
  // Training moments cannot verify a rule, so a few are enough to show it at work.
  const training = withRole("training").slice(0, Math.max(2, MIN_HELD_OUT - heldOut.length));
  // Controls alone cannot show that a rule does anything.
  const controls = heldOut.length + training.length > 0 ? withRole("control") : [];
  return [heldOut, training, controls]
    .flatMap((group) => {
      const isRepeat = (task: GateTask) => group.find(({ unit }) => unit === task.unit) !== task;
      const delay = (task: GateTask) => 2 * Number(known.has(task.id)) + Number(isRepeat(task));
      return group
        .toSorted((one, other) => delay(one) - delay(other))
        .map((task, index) => ({ task, place: index / SHARES[task.role] }));
    })
    .sort((one, other) => one.place - other.place)
    .map(({ task }) => task);
}

/** One pair for each task, and enough repeats for a clear rule to be verified. */
export function pairsToTest(tasks: GateTask[]): number {
  const sessions = countUnits(tasks.filter(isHeldOut));
  const needsRepeats = canVerify(tasks) && sessions < SESSIONS_FIXED_ONCE;
  return tasks.length + (needsRepeats ? sessions : 0);
}

/**
 * Shares out the pairs that a night can pay for. The first rule is served first, then those with few moments,
 * which cost little, then the rest in order. A rule that cannot be tested properly gets no tasks.
 */
export function sharePairs(rules: GateRule[], pairs: number) {
  const shares = rules.map((rule) => ({ rule, tasks: chooseTasks(rule), reserved: 0 }));
  const small = shares.filter(({ tasks }) => tasks.filter(isMoment).length <= FEW_MOMENTS);
  const first = shares.find(({ tasks }) => tasks.length > 0);
  let left = pairs;
  for (const share of new Set([...(first ? [first] : []), ...small, ...shares])) {
    const waiting = small.filter((other) => other !== share && other.reserved === 0);
    const room = Math.max(
      left - sum(waiting.map(({ tasks }) => tasks.length)),
      Math.min(left, pairsToTest(share.tasks.slice(0, sum(Object.values(SHARES))))),
    );
    const fitting = share.tasks.slice(0, room);
    const isProper = canVerify(fitting) && pairsToTest(fitting) <= room;
    share.tasks = isProper || share === first || fitting.length === share.tasks.length ? fitting : [];
    share.reserved = Math.min(room, pairsToTest(share.tasks));
    left -= share.reserved;
  }
  return shares.map((share) => ({ ...share, leftOut: chooseTasks(share.rule).slice(share.tasks.length) }));
}
