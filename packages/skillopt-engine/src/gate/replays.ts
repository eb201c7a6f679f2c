// What a night has replayed for a rule, and how it replays more.
import { type GateRule, type GateTask, passRate, type Samples } from "./samples.ts";

/** One of tonight's pairs. `beside` names the other rules that were in force on both sides. */
export interface Pair {
  task: GateTask;
  beside: string[];
  scores?: { without: number; with: number };
}

/** One replay with the rule and none without. A task that passes it cannot have been broken. It is no evidence of a gain. */
export interface Check {
  task: GateTask;
  beside: string[];
  passed: boolean;
}

export interface RuleTest {
  rule: GateRule;
  /** The tasks that tonight may replay. */
  tasks: GateTask[];
  /** The pairs that are set aside for it, which no other rule may use. */
  reserved: number;
  /** The tasks that the budget has no pairs for. They are checked if replays are left, and do not hold up the verdict. */
  leftOut: GateTask[];
  pairs: Pair[];
  checks: Check[];
}

export interface Trial {
  task: string;
  /** The IDs of the candidate rules in force. */
  rules: string[];
  /** A name that no other trial has. */
  sample: string;
}

export interface Runner {
  /**
   * Gives each trial a score from 0 to 1, or `undefined` where it has none. If the budget runs out, the list ends with
   * the last trial that was run.
   */
  run(trials: Trial[]): Promise<(number | undefined)[]>;
  /** The prefix of the sample names. */
  label: string;
}

/** What one look replays for a rule. */
export interface Request {
  test: RuleTest;
  beside: string[];
  pairs: GateTask[];
  checks: GateTask[];
}

export const replaysOf = ({ pairs, checks }: Request | RuleTest) => 2 * pairs.length + checks.length;

/** Runs the requests, and adds the scores to their tests. Tells whether the budget paid for all of them. */
export async function replay(requests: Request[], { run, label }: Runner): Promise<boolean> {
  const planned = requests.map(({ test, beside, pairs, checks }) => {
    const { id } = test.rule;
    const trial = (task: GateTask, number: number, arm: "without" | "with" | "check"): Trial => ({
      task: task.id,
      rules: arm === "without" ? beside : [...beside, id],
      sample: `${label}/${id}/${number}/${arm}`,
    });
    return {
      test,
      beside,
      pairs: pairs.map((task, index) => {
        const number = test.pairs.length + index;
        const arms = [trial(task, number, "without"), trial(task, number, "with")];
        // The sides take turns to go first, so that drift in the model favours neither.
        return { task, arms, inOrder: number % 2 ? arms.toReversed() : arms };
      }),
      checks: checks.map((task, index) => ({ task, arm: trial(task, test.checks.length + index, "check") })),
    };
  });
  const trials = [
    ...planned.flatMap(({ pairs }) => pairs.flatMap(({ inOrder }) => inOrder)),
    ...planned.flatMap(({ checks }) => checks.map(({ arm }) => arm)),
  ];
  const results = await run(trials);
  const scoreOf = (trial: Trial) => results[trials.indexOf(trial)];
  const wasRun = (trial: Trial) => trials.indexOf(trial) < results.length;
  for (const { test, beside, pairs, checks } of planned) {
    for (const { task, arms } of pairs.filter(({ arms }) => arms.every(wasRun))) {
      const [without, withRule] = arms.map(scoreOf);
      const scores =
        without === undefined || withRule === undefined ? undefined : { without, with: withRule };
      test.pairs.push({ task, beside, scores });
    }
    for (const { task, arm } of checks.filter(({ arm }) => wasRun(arm)))
      test.checks.push({ task, beside, passed: passRate([scoreOf(arm) ?? 0]) === 1 });
  }
  return results.length === trials.length;
}

/** The scores by task, after those of earlier nights. */
export function collect(pairs: Pair[], earlier: Samples[] = []): Samples[] {
  const tasks = new Map(earlier.map((task) => [task.id, task]));
  for (const { task, scores } of pairs) {
    const { id, unit, role } = task;
    const arm = (name: "without" | "with") => [
      ...(tasks.get(id)?.[name] ?? []),
      ...(scores ? [scores[name]] : []),
    ];
    tasks.set(id, { id, unit, role, without: arm("without"), with: arm("with") });
  }
  return [...tasks.values()];
}
