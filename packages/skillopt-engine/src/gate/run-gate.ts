import { attemptOf } from "./attempts.ts";
import { chooseTasks, sharePairs } from "./plan.ts";
import { type Request, type RuleTest, type Runner, replay, replaysOf } from "./replays.ts";
import { type Assessment, assess, fixedTasks, type Policy } from "./rule-test.ts";
import {
  byUnit,
  distinct,
  type GateRule,
  type GateTask,
  hasScores,
  isHeldOut,
  isMoment,
  type Ledger,
  mean,
  notIn,
  type Samples,
  sum,
} from "./samples.ts";
import { wins } from "./statistics.ts";
import { describeSeen, type Finding } from "./verdict.ts";

export { sessionsAwaited } from "./attempts.ts";
export type { Trial } from "./replays.ts";
export { type GateRule, type GateTask, ledgerSchema } from "./samples.ts";
export { MIN_HELD_OUT } from "./verdict.ts";

export interface GateOptions extends Runner {
  /** The most important first. */
  rules: GateRule[];
  maxReplays: number;
  /** The most calls of `run`, for a backend that makes the user wait for each. */
  maxLooks?: number;
  /**
   * Given where replays are dear: how many more fit in what a clear rule should cost. Once a rule has shown its gain,
   * the tasks that do not fit as pairs are replayed with the rule alone.
   */
  spareReplays?(): number;
  noRegression: boolean;
}

export interface RuleVerdict extends Finding {
  id: string;
  /** What was seen, such as "fixed 2 of 2 moments". */
  seen: string;
  /** The mean held-out scores without and with the rule. Each session weighs the same. */
  baseline: number | null;
  candidate: number | null;
  /** Earlier nights' scores are included, and as controls the tasks of the rules verified before this one. */
  tasks: Samples[];
  ledger: Ledger;
}

type Assessed = Assessment & { test: RuleTest; beside: string[] };

/**
 * Gives each rule a verdict. A rule is replayed against the instructions plus the rules verified before it, so
 * it is credited only with what it adds, and the last one verified has been tried with the whole set.
 */
export async function runGate(options: GateOptions): Promise<RuleVerdict[]> {
  const { rules, maxReplays, maxLooks = Number.POSITIVE_INFINITY, spareReplays, noRegression } = options;
  const shares = sharePairs(rules, Math.floor(maxReplays / 2));
  const tests = shares.map((share): RuleTest => ({ ...share, pairs: [], checks: [] }));
  const isShort = tests.some(({ leftOut }) => leftOut.length > 0);
  const isThrifty = !Number.isFinite(maxLooks) && (isShort || spareReplays !== undefined);
  for (let looksLeft = maxLooks; ; looksLeft--) {
    const assessed = assessInOrder(tests, { noRegression, isThrifty });
    const left = maxReplays - sum(tests.map(replaysOf));
    const spare = Math.min(left, spareReplays?.() ?? left);
    const requests = fund(
      assessed.map((each) => toRequest(each, spare, looksLeft === 1)),
      left,
    );
    if (looksLeft <= 0 || requests.length === 0) return assessed.map(toVerdict);
    const wasPaid = await replay(Number.isFinite(maxLooks) ? requests : requests.slice(0, 1), options);
    if (!wasPaid) return assessInOrder(tests, { noRegression, isThrifty }).map(toVerdict);
  }
}

/** Whether another night could tell more about the rule than its ledger does. A verified rule needs no more. */
export function hasNewEvidence(rule: GateRule): boolean {
  const { earlier } = rule;
  if (earlier && !earlier.unfinished && wins(earlier.tasks.filter(isHeldOut), earlier.bar)) return false;
  const tasks = chooseTasks(rule);
  const isNew = notIn(earlier?.tasks ?? []);
  const test = { rule, tasks, reserved: 0, leftOut: [], pairs: [], checks: [] };
  const { wanted } = assess(test, { rules: [], fixed: [] }, { noRegression: false, isThrifty: false });
  return wanted.some((task) => earlier?.unfinished || isNew(task));
}

function assessInOrder(tests: RuleTest[], policy: Policy): Assessed[] {
  const assessed: Assessed[] = [];
  for (const test of tests) {
    const kept = assessed.filter(({ evidence }) => evidence === "verified");
    const beside = kept.map((each) => each.test.rule.id);
    const fixed = distinct(kept.flatMap((each) => fixedTasks(each.test, each.samples)));
    assessed.push({ test, beside, ...assess(test, { rules: beside, fixed }, policy) });
  }
  return assessed;
}

function toRequest(assessed: Assessed, spare: number, isLastLook: boolean): Request {
  const { test, beside, wanted, checkable, examples } = assessed;
  const all = [...wanted, ...examples];
  if (isLastLook) return { test, beside, pairs: withRepeats(all), checks: [] };
  if (2 * all.length <= spare) return { test, beside, pairs: all, checks: [] };
  return { test, beside, pairs: wanted.filter((task) => !checkable.includes(task)), checks: checkable };
}

/** Cuts the requests to the replays that are left, without touching those reserved for the rules after each. */
function fund(requests: Request[], replaysLeft: number): Request[] {
  const open = requests.filter((request) => replaysOf(request) > 0);
  const unused = ({ test }: Request) => Math.max(0, 2 * test.reserved - replaysOf(test));
  let left = replaysLeft;
  return open.flatMap((request, index) => {
    const room = Math.max(0, left - sum(open.slice(index + 1).map(unused)));
    const pairs = request.pairs.slice(0, Math.floor(room / 2));
    const funded = { ...request, pairs, checks: request.checks.slice(0, room - 2 * pairs.length) };
    left -= replaysOf(funded);
    return replaysOf(funded) > 0 ? [funded] : [];
  });
}

/** With no look to follow, the repeats that a verdict may need are asked for now. */
function withRepeats(tasks: GateTask[]): GateTask[] {
  const round = [...tasks.filter(isHeldOut), ...tasks.filter((task) => !isHeldOut(task))];
  return Array.from({ length: Math.min(3, Math.ceil(20 / tasks.length)) }, () => round).flat();
}

function toVerdict({ test, evidence, reason, samples, wanted }: Assessed): RuleVerdict {
  const tasks = samples.filter(hasScores);
  const heldOut = tasks.filter(isHeldOut);
  const passed = test.checks.filter((check) => check.passed).map(({ task }) => task);
  const onlyChecked = distinct(passed.filter(isMoment).filter(notIn(tasks)));
  const score = (arm: "without" | "with") =>
    heldOut.length > 0 ? mean(byUnit(heldOut, (task) => mean(task[arm]), mean)) : null;
  return {
    id: test.rule.id,
    evidence,
    reason,
    seen: describeSeen(tasks, onlyChecked.length),
    baseline: score("without"),
    candidate: score("with"),
    tasks,
    ledger: {
      version: 1,
      tasks: samples,
      unfinished: evidence !== "verified" && wanted.length > 0,
      ...attemptOf(test.rule),
    },
  };
}
