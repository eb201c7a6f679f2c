// A candidate in the gate's terms.
import { groupRelated, sha256, type Task, taskKey } from "@ochre/lesson-mining";
import { type Candidate, idOf } from "../consolidate/candidate.ts";
import type { GateRule, GateTask } from "../gate/run-gate.ts";
import type { Night } from "./open.ts";

/** A task in a file can be edited under the same ID, and its earlier scores then no longer count. */
export const gateIdOf = (task: Task) =>
  task.lesson
    ? task.id
    : `${task.id}@${sha256(taskKey(task) + JSON.stringify([task.reference, task.judge])).slice(0, 8)}`;

/**
 * What a rule's scores are kept under. They belong to one wording on one backend, and for a tasks file also to the
 * instructions, which its user may be changing between runs.
 */
export function ledgerKey(night: Night, candidate: Candidate): string {
  const setting = candidate.lesson ?? sha256(night.instructionsFor()).slice(0, 8);
  return idOf(candidate) + modelOf(night) + setting;
}

const modelOf = ({ options: { backend } }: Night) => ` ${backend.name} ${backend.model ?? ""} `;

/** Every earlier test on this model. Editing the instructions does not wipe out the attempts that failed. */
export const earlierTests = (night: Night) =>
  Object.entries(night.experience.ledgers).flatMap(([key, ledger]) =>
    key.includes(modelOf(night)) ? [ledger] : [],
  );

/** Recorded mistakes come first, since a rule can show a gain only where the agent fails without it. */
export function toGateTasks(tasks: Task[]): GateTask[] {
  const leaders = new Map(groupRelated(tasks).flatMap((group) => group.map((task) => [task, group[0]])));
  return tasks
    .toSorted((one, other) => Number(!one.mistake) - Number(!other.mistake))
    .map((task) => {
      const leader = leaders.get(task) ?? task;
      const role = task.control ? "control" : task.split === "train" ? "training" : "held_out";
      return { id: gateIdOf(task), unit: leader.source_sessions[0] ?? leader.id, role };
    });
}

export function toGateRule(night: Night, candidate: Candidate): GateRule {
  const ledger = night.experience.ledgers[ledgerKey(night, candidate)];
  const today = new Map(candidate.tasks.map((task) => [task.id, gateIdOf(task)]));
  const isUnedited = ({ id }: { id: string }) => (today.get(id.replace(/@\w+$/, "")) ?? id) === id;
  const replays = ({ id }: GateTask) => ledger?.tasks.find((task) => task.id === id)?.with.length ?? 0;
  return {
    id: idOf(candidate),
    // A night that can afford only some of them takes the first, so the least replayed lead.
    tasks: toGateTasks(candidate.tasks).toSorted((one, other) => replays(one) - replays(other)),
    earlier: ledger && { ...ledger, tasks: ledger.tasks.filter(isUnedited) },
    rivals: earlierTests(night),
  };
}
