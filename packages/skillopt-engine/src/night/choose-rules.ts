// Which of the rules from the user's sessions a night tests. It tests few enough that each gets a proper test.
import { groupRelated, type Task } from "@ochre/lesson-mining";
import type { Candidate, Refusal } from "../consolidate/candidate.ts";
import { refuseByRule } from "../consolidate/plan.ts";
import { canVerify, chooseTasks, pairsToTest } from "../gate/plan.ts";
import { sum } from "../gate/samples.ts";
import { describeLimit, replaysForGate } from "./cost.ts";
import { pastEditBudget, surroundingsOf } from "./drafts.ts";
import { gateIdOf, toGateRule } from "./gate-rules.ts";
import type { Night } from "./open.ts";

/**
 * Takes rules for as long as the night's limits allow. `fresh` rules come with the most repeated lesson first, and
 * those that are left over wait. `retests` were tested on an earlier night, and keep their verdict if left over.
 */
export function chooseRules(
  night: Night,
  fresh: Candidate[],
  retests: Candidate[],
): { candidates: Candidate[]; waiting: Refusal[] } {
  const chosen: Candidate[] = [];
  const obstacles = new Map<Candidate, string>();
  for (const candidate of inOrderOfPromise(night, fresh, retests)) {
    if (chosen.length === night.settings.edit_budget) break;
    const obstacle = findObstacle(night, chosen, candidate, fresh);
    if (obstacle) obstacles.set(candidate, obstacle);
    else chosen.push(candidate);
  }
  const isFull = chosen.length === night.settings.edit_budget;
  const waiting = fresh
    .filter((candidate) => !chosen.includes(candidate))
    .map((candidate): Refusal => {
      const reason = obstacles.get(candidate);
      if (!reason && isFull) return pastEditBudget(night, candidate);
      return { candidate, status: "waiting", reason: reason ?? noRoom(night) };
    });
  return { candidates: withinTaskLimit(night, chosen), waiting };
}

const noRoom = (night: Night) =>
  `There was no room to test it properly within ${describeLimit(night)}. A later night takes it up.`;

/** The first rule that needs replays is always taken, and the gate makes do with what there is. */
function findObstacle(night: Night, chosen: Candidate[], next: Candidate, fresh: Candidate[]) {
  const all = [...chosen, next];
  // As in the review, the rules are taken without their moments.
  const additions = all.filter((each) => fresh.includes(each)).map((each) => ({ ...each, tasks: [] }));
  const [misfit] = refuseByRule(additions, surroundingsOf(night));
  if (misfit) return misfit.reason;
  const needsReplays = (candidate: Candidate) => pairsFor(night, candidate) > 0;
  return needsReplays(next) && chosen.some(needsReplays) && !fitsBudget(night, all)
    ? noRoom(night)
    : undefined;
}

/**
 * First the rule that is likeliest to be verified, then the one that the user has asked for most often, then the
 * others that could be verified. A rule that cannot be does not get ahead of one that came up more often.
 */
function inOrderOfPromise(night: Night, fresh: Candidate[], retests: Candidate[]): Candidate[] {
  const all = [...fresh, ...retests];
  const couldBeVerified = (candidate: Candidate) => {
    const { tasks, earlier } = toGateRule(night, candidate);
    return night.settings.gate_mode === "on" && canVerify(tasks) && (earlier?.unfinished ?? true);
  };
  const mistakes = ({ tasks }: Candidate) =>
    groupRelated(tasks.filter(({ split, mistake }) => split !== "train" && mistake)).length;
  const promising = all.filter(couldBeVerified).sort((one, other) => mistakes(other) - mistakes(one));
  const usual = all.slice(0, night.settings.edit_budget);
  return [...new Set([...promising.slice(0, 1), ...usual.slice(0, 1), ...promising, ...usual])];
}

const pairsFor = (night: Night, candidate: Candidate) =>
  night.settings.gate_mode === "on" ? pairsToTest(chooseTasks(toGateRule(night, candidate))) : 0;

function fitsBudget(night: Night, all: Candidate[]): boolean {
  const candidates = withinTaskLimit(night, all);
  const tasks = candidates.flatMap((each) => each.tasks);
  return 2 * sum(candidates.map((each) => pairsFor(night, each))) <= replaysForGate(night, tasks);
}

/** Shares `max_tasks_per_night` evenly among the rules, in the gate's own order. Only tasks new to the gate count. */
function withinTaskLimit(night: Night, candidates: Candidate[]): Candidate[] {
  const turns = candidates.flatMap((candidate) => {
    const rule = toGateRule(night, candidate);
    return chooseTasks(rule)
      .filter(({ id }) => !rule.earlier?.tasks.some((task) => task.id === id))
      .map(({ id }, turn) => ({ id, turn }));
  });
  const over = turns.sort((one, other) => one.turn - other.turn).slice(night.settings.max_tasks_per_night);
  const isKept = (task: Task) => !over.some(({ id }) => id === gateIdOf(task));
  return candidates.map((each) => ({ ...each, tasks: each.tasks.filter(isKept) }));
}
