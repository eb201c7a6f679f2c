import type { Evidence } from "@ochre/rulebook";
import {
  countPairs,
  countUnits,
  FIRST_BAR,
  isFixed,
  isHeldOut,
  isMoment,
  mean,
  passRate,
  type Samples,
  showsMistake,
} from "./samples.ts";
import { looksBroken, pooledGain, reliablyBroken, repeatsAgree, wins } from "./statistics.ts";

/** Four sessions can multiply a stake by 16 at most. */
export const MIN_HELD_OUT = 5;

/** The user's words support a rule, so it takes this much to drop one as not needed or ineffective. */
export const TO_DROP = { units: 3, pairs: 6 };

export interface Finding {
  evidence: Evidence;
  /** Why, in plain words. It names no task, since a later reflection may read it. */
  reason: string;
}

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const sessions = (tasks: Samples[]) => count(countUnits(tasks), "session");

export function findHarm(tasks: Samples[]): Finding | undefined {
  const broken = reliablyBroken(tasks);
  if (broken.length > 0) {
    const what = count(broken.length, broken.some(isMoment) ? "task" : "control");
    return {
      evidence: "harmful",
      reason: `It reliably breaks ${what} that did well without it, over ${countPairs(broken)} replays each way.`,
    };
  }
  if (!wins(tasks, FIRST_BAR, -1)) return undefined;
  return {
    evidence: "harmful",
    reason: `It lowers the score by more than chance explains, over ${sessions(tasks)}.`,
  };
}

/** The moments that speak for dropping a rule that does no harm, however few they are. */
export function caseForDropping(tasks: Samples[]): (Finding & { moments: Samples[] }) | undefined {
  const moments = tasks.filter(isMoment);
  const mistakes = moments.filter(showsMistake);
  const baseline = moments.flatMap((task) => task.without);
  if (mistakes.length === 0 && passRate(baseline) >= 0.9) {
    const passed = Math.round(passRate(baseline) * baseline.length);
    return {
      evidence: "not_needed",
      reason: `Without the rule the agent already got it right in ${passed} of ${baseline.length} replays, from ${sessions(moments)}.`,
      moments,
    };
  }
  const { gain, error } = pooledGain(moments);
  // Even on a generous reading, the rule makes up less than a fifth of what is missing.
  const gainsLittle = gain + 2 * error < (1 - mean(baseline)) / 5;
  if (!gainsLittle || (repeatsAgree(moments) && moments.some(isFixed))) return undefined;
  const replays = mistakes.flatMap((task) => task.with);
  const failed = Math.round((1 - passRate(replays)) * replays.length);
  return {
    evidence: "ineffective",
    reason: `With the rule the mistake stayed in ${failed} of ${replays.length} replays, from ${sessions(mistakes)}.`,
    moments: mistakes,
  };
}

/** What the scores say of a rule that neither helps nor harms by more than chance explains. */
export function judgeUnproven(tasks: Samples[]): Finding {
  const drop = caseForDropping(tasks);
  if (drop && countUnits(drop.moments) >= TO_DROP.units && countPairs(drop.moments) >= TO_DROP.pairs)
    return { evidence: drop.evidence, reason: drop.reason };
  const units = countUnits(tasks.filter(isHeldOut));
  return suggested(
    units < MIN_HELD_OUT
      ? `Verifying a rule takes ${MIN_HELD_OUT} held-out tasks from separate sessions, and this one has ${units || "none"} so far.`
      : `The replays of ${units} held-out sessions do not yet tell its effect from chance. Later ones add to them.`,
  );
}

export const suggested = (reason: string): Finding => ({ evidence: "suggested", reason });

export const verified = (tasks: Samples[]): Finding => ({
  evidence: "verified",
  reason: `It helps by more than chance explains over ${countUnits(tasks.filter(isHeldOut))} held-out sessions, and broke nothing.`,
});

/** What was seen, in counts that claim nothing more. */
export function describeSeen(tasks: Samples[], passedChecks: number): string {
  const moments = tasks.filter(isMoment);
  const mistakes = moments.filter(showsMistake);
  if (moments.length === 0) return "not replayed";
  const worse = tasks.filter((task) => looksBroken(task) && !showsMistake(task));
  const right = moments.length - mistakes.length - worse.filter(isMoment).length;
  return [
    mistakes.length > 0
      ? `fixed ${mistakes.filter(isFixed).length} of ${count(mistakes.length, "moment")}`
      : `the mistake did not come back at ${count(moments.length, "moment")}`,
    mistakes.length > 0 && right > 0 && `${right} more went right without it`,
    passedChecks > 0 && `${passedChecks} more passed with it`,
    worse.length > 0 && `${worse.length} did worse with it`,
  ]
    .filter(Boolean)
    .join("; ");
}
