import { attemptOf, sessionsToReach } from "./attempts.ts";
import { canVerify, SESSIONS_FIXED_ONCE } from "./plan.ts";
import { toConfirmDropping, toSettleBreaks, toShowEffect, toUncoverBreaks } from "./repeats.ts";
import { type Check, collect, type Pair, type RuleTest } from "./replays.ts";
import {
  distinct,
  type GateRule,
  type GateTask,
  hasScores,
  isFixed,
  isHeldOut,
  isIn,
  isMoment,
  lead,
  notIn,
  type Samples,
  sum,
} from "./samples.ts";
import { looksBroken, wins } from "./statistics.ts";
import { type Finding, findHarm, judgeUnproven, suggested, verified } from "./verdict.ts";

/** A task is left alone for the night once this many of its pairs have lacked a score. */
const MAX_LOST = 2;

const WHY = {
  noMoments: "It has no moment to be tested on yet.",
  noReplays: "The night had no replays left for it.",
  unscored: "None of its replays could be scored.",
  unfinished: "The night's replays ran out before each of its moments had been tried.",
  uncheckedTogether:
    "It helps by itself, but no replays were left to check it together with the other verified rules.",
  unchecked: "It has helped so far, but no replays were left to check that it breaks nothing.",
  mayBreak: "It helps, but a task did much worse with it, and that may or may not be bad luck.",
  addsNothing: "It helped earlier, but added nothing to the instructions and rules now in force.",
  regressed: "It helps, but a task scored lower with it and gate_no_regression is on.",
};

export interface Assessment extends Finding {
  /** All scores so far, earlier nights' included. */
  samples: Samples[];
  /** The tasks on which another pair could change the verdict. None when it is settled. */
  wanted: GateTask[];
  /** Those of `wanted` for which a check would do, because the gain is already shown. */
  checkable: GateTask[];
  /** Training moments that the verdict can do without. They show the rule at work where the user objected. */
  examples: GateTask[];
}

export interface Policy {
  noRegression: boolean;
  /** Replays are dear, so the gain is sought on a few held-out tasks first. */
  isThrifty: boolean;
}

/** The rules verified before this one, and the tasks that they fixed. */
export interface VerifiedSet {
  rules: string[];
  fixed: GateTask[];
}

function isAlive({ pairs }: RuleTest, { id }: GateTask): boolean {
  return pairs.filter(({ task, scores }) => task.id === id && !scores).length < MAX_LOST;
}

type Step = Finding & Pick<Assessment, "wanted"> & Partial<Assessment>;

/** The verdict on a rule if the night ended now, and what to replay next if it does not. */
export function assess(test: RuleTest, set: VerifiedSet, policy: Policy): Assessment {
  const checked = test.checks.filter(({ passed }) => passed);
  const samples = collect([...test.pairs, ...checked], earlierSamples(test.rule));
  const scored = samples.filter(hasScores);
  // The rules are adopted together, so what the others fixed is a control for this one.
  const borrowed = set.fixed
    .filter(notIn([...test.tasks, ...test.leftOut]))
    .map((task): GateTask => ({ ...task, role: "control" }));
  const alive =
    test.tasks.length > 0
      ? [...test.tasks, ...borrowed, ...test.leftOut].filter((task) => isAlive(test, task))
      : [];
  const facts = { test, set, policy, samples, scored, alive, bar: attemptOf(test.rule).bar };
  const harm = findHarm(scored);
  const next = wins(scored.filter(isHeldOut), facts.bar) ? confirmWinner : seekEffect;
  return { samples, checkable: [], examples: [], ...(harm ? { ...harm, wanted: [] } : next(facts)) };
}

interface Facts {
  test: RuleTest;
  set: VerifiedSet;
  policy: Policy;
  samples: Samples[];
  scored: Samples[];
  /** The tasks that can still be replayed. */
  alive: GateTask[];
  bar: number;
}

/** For a rule that has not won its bets. */
function seekEffect({ test, policy, samples, scored, alive, bar }: Facts): Step {
  const heldOut = scored.filter(isHeldOut);
  const playable = scored.filter(isIn(alive));
  const untried = test.tasks.filter(isIn(alive)).filter(notIn(scored));
  const isUnfinished = scored.length === 0 || test.tasks.some(notIn(samples));
  const finding = isUnfinished
    ? suggested(scored.length > 0 ? WHY.unfinished : whyUnscored(test))
    : wins(heldOut)
      ? suggested(describeRaisedBar(bar))
      : judgeUnproven(scored);
  if (policy.isThrifty && canVerify(test.tasks)) {
    const fresh = untried.filter(isHeldOut).slice(0, Math.max(2, SESSIONS_FIXED_ONCE - heldOut.length));
    const repeats = heldOut.every(isFixed) ? toShowEffect(scored, playable, bar) : [];
    const wanted = fresh.length > 0 ? fresh : repeats;
    if (wanted.length > 0) return { ...finding, wanted };
  }
  if (isUnfinished || untried.length > 0) return { ...finding, wanted: untried };
  return {
    ...finding,
    wanted: distinct(
      toShowEffect(scored, playable, bar),
      toConfirmDropping(scored, playable),
      toSettleBreaks(playable),
    ),
  };
}

const describeRaisedBar = (bar: number) =>
  `It looks helpful, but other rules failed on these held-out tasks before, and one of many tries can win by luck. It now takes clear gains in at least ${sessionsToReach(bar)} sessions.`;

/** Earlier scores can show that a rule helps. Only tonight's, beside the rest of the set, show that it breaks nothing. */
function confirmWinner({ test, set, policy, scored, alive }: Facts): Step {
  const isBesideSet = ({ beside }: Pair | Check) => beside.join() === set.rules.join();
  const together = collect(test.pairs.filter(isBesideSet));
  const checks = test.checks.filter(isBesideSet);
  const passed = checks.filter((check) => check.passed).map(({ task }) => task);
  const open = alive.filter(notIn([...together.filter(hasScores), ...passed]));
  const needed = open.filter(({ role }) => role !== "training");
  const checked = checks.map(({ task }) => task);
  // A rule that is adopted alone may rest on earlier nights for the tasks that tonight has no replays for.
  const excused = [...test.leftOut, ...(set.rules.length === 0 ? (test.rule.earlier?.tasks ?? []) : [])];
  const required = needed.filter(notIn(excused.filter(notIn([...checked, ...set.fixed]))));
  const adds = sum(together.filter(isHeldOut).map(lead)) > 0;

  function findDoubt(): string | undefined {
    if (!together.some(hasScores) || required.some(notIn(together)))
      return set.rules.length > 0 ? WHY.uncheckedTogether : WHY.unchecked;
    if (scored.some(looksBroken)) return WHY.mayBreak;
    if (!adds) return WHY.addsNothing;
    return policy.noRegression && scored.some((task) => lead(task) < 0) ? WHY.regressed : undefined;
  }
  const doubt = findDoubt();
  const playable = scored.filter(isIn(alive));
  // Until tonight has shown a gain, two tasks get pairs. So does a task that failed its check.
  const paired = [...(adds ? [] : needed.filter(isHeldOut).slice(0, 2)), ...checked];
  return {
    ...(doubt ? suggested(doubt) : verified(scored)),
    wanted: distinct(needed, toSettleBreaks(playable), toUncoverBreaks(playable)),
    checkable: policy.noRegression ? [] : needed.filter(notIn(paired)),
    examples: open.filter(notIn(needed)),
  };
}

function whyUnscored({ rule, pairs }: RuleTest): string {
  if (!rule.tasks.some(isMoment)) return WHY.noMoments;
  return pairs.length > 0 ? WHY.unscored : WHY.noReplays;
}

/** A new task can show that two earlier ones belong together, so today's units replace those in the ledger. */
const earlierSamples = ({ earlier, tasks }: GateRule) =>
  earlier?.tasks.map((task) => ({
    ...task,
    unit: tasks.find(({ id }) => id === task.id)?.unit ?? task.unit,
  }));

/** One task from each session that the rule fixed. */
export function fixedTasks({ tasks }: RuleTest, samples: Samples[]): GateTask[] {
  const fixed = tasks.filter(isIn(samples.filter(isFixed)));
  return fixed.filter((task) => fixed.find(({ unit }) => unit === task.unit) === task);
}
