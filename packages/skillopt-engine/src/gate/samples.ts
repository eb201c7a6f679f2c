import * as z from "zod";

const taskSchema = z.object({
  id: z.string(),
  /** The session that it came from. Tasks of one unit are one piece of evidence. */
  unit: z.string(),
  role: z.enum(["held_out", "training", "control"]),
});

/** The stake that a first attempt has to reach in both of the bets in `statistics.ts`. */
export const FIRST_BAR = 30;

const scores = z.array(z.number().min(0).max(1));

/** A task's scores in pairs: `without[n]` and `with[n]` were replayed together. */
const samplesSchema = taskSchema
  .extend({ without: scores, with: scores })
  .refine((task) => task.without.length === task.with.length, "Scores come in pairs.");

/** Every score that a rule has had. A later night adds to them, and so cannot start again for better luck. */
export const ledgerSchema = z.object({
  version: z.literal(1),
  tasks: z.array(samplesSchema),
  /** The night ran out of replays while more of them could have changed the verdict. */
  unfinished: z.boolean(),
  /** Which attempt at its held-out tasks this rule was, and the stake that it has to reach. */
  attempt: z.int().positive().default(1),
  bar: z.number().positive().default(FIRST_BAR),
});

export type GateTask = z.infer<typeof taskSchema>;
export type Samples = z.infer<typeof samplesSchema>;
export type Ledger = z.infer<typeof ledgerSchema>;

export interface GateRule {
  id: string;
  tasks: GateTask[];
  /** The ledger of the last night that tested this rule. */
  earlier?: Ledger;
  /** The ledgers of other rules, or other wordings, that earlier nights tested on the same model. */
  rivals?: Ledger[];
}

const PASS_MARK = 0.8;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]) => sum(values) / (values.length || 1);
export const passRate = (values: number[]) => mean(values.map((score) => Number(score >= PASS_MARK)));

export const isHeldOut = ({ role }: GateTask) => role === "held_out";
export const isMoment = ({ role }: GateTask) => role !== "control";
export const countUnits = (tasks: GateTask[]) => new Set(tasks.map(({ unit }) => unit)).size;
export const countPairs = (tasks: Samples[]) => sum(tasks.map((task) => task.with.length));

/** How far the rule is ahead over all of a task's pairs. Rounding error is never taken for a change. */
export const lead = (task: Samples) => Math.round(1e9 * (sum(task.with) - sum(task.without))) / 1e9;
export const gain = (task: Samples) => lead(task) / (task.with.length || 1);

/** Without the rule, the agent fails here at least half the time. */
export const showsMistake = (task: Samples) => task.with.length > 0 && passRate(task.without) <= 0.5;
export const isFixed = (task: Samples) => showsMistake(task) && passRate(task.with) > 0.5;

/** One figure for each unit, from the figures of its tasks. */
export function byUnit(tasks: Samples[], value: (task: Samples) => number, combine = sum): number[] {
  const units = new Map<string, number[]>();
  for (const task of tasks) units.set(task.unit, [...(units.get(task.unit) ?? []), value(task)]);
  return [...units.values()].map(combine);
}

export const isIn = (tasks: GateTask[]) => (task: GateTask) => tasks.some(({ id }) => id === task.id);
export const notIn = (tasks: GateTask[]) => (task: GateTask) => !isIn(tasks)(task);
export const hasScores = (task: Samples) => task.with.length > 0;

export const distinct = (...lists: GateTask[][]) => [
  ...new Map(lists.flat().map((task) => [task.id, task])).values(),
];
