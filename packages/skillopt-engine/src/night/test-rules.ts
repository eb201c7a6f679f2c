import { isMoment, type Task } from "@ochre/lesson-mining";
import { type Candidate, changeOf, idOf } from "../consolidate/candidate.ts";
import { type RuleVerdict, runGate, type Trial } from "../gate/run-gate.ts";
import { mean } from "../gate/samples.ts";
import { isDefault } from "../proposal/documents.ts";
import { readSkill, withChanges } from "../replay/instructions.ts";
import type { Attempt } from "../replay/replayer.ts";
import type { NightReport } from "../report/report.ts";
import { metricOf } from "../settings.ts";
import {
  affordableReplays,
  callsOf,
  describeLimit,
  replaysForGate,
  replayWithin,
  roundsPerLook,
} from "./cost.ts";
import type { Drafts } from "./drafts.ts";
import { gateIdOf, toGateRule } from "./gate-rules.ts";
import { CLEAR_RULE_CALLS, HANDOFF, QUIET_NIGHT_CALLS, REPLAYS_PER_RULE } from "./limits.ts";
import type { Night } from "./open.ts";

export interface Tested {
  candidate: Candidate;
  /** Absent when the gate is off. */
  verdict?: RuleVerdict;
  /** Tonight's replays for this rule, in order. */
  attempts: (Attempt & { withRule: boolean })[];
}

export const isAdoptable = ({ verdict, candidate }: Tested) =>
  isDefault({ evidence: verdict?.evidence ?? "untested", edit: candidate.edit });

/** Puts each candidate to the gate, within what the night can afford. */
export async function testRules(night: Night, drafts: Drafts): Promise<Tested[]> {
  const { settings } = night;
  const { candidates } = drafts;
  if (settings.gate_mode === "off" || candidates.length === 0)
    return candidates.map((candidate) => ({ candidate, attempts: [] }));

  const tasks = new Map(candidates.flatMap((each) => each.tasks).map((task) => [gateIdOf(task), task]));
  const maxCalls = drafts.onlyRetests ? QUIET_NIGHT_CALLS : undefined;
  const skills = await readOwnSkills(candidates);
  const replayed: { trial: Trial; attempt: Attempt }[] = [];
  let asked = 0;
  async function run(trials: Trial[]) {
    const attempts = await replayWithin(
      night,
      trials.map(({ task: id, rules, sample }) => {
        const task = tasks.get(id) as Task;
        const inForce = candidates.filter((candidate) => rules.includes(idOf(candidate)));
        return {
          task,
          sample,
          instructions: instructionsWith(night, task, inForce, skills.get(task.lesson)),
        };
      }),
      maxCalls,
    );
    asked += attempts.length;
    return trials.slice(0, attempts.length).map((trial, index) => {
      const attempt = attempts[index];
      if (attempt) replayed.push({ trial, attempt });
      return attempt && metricOf(settings)(attempt);
    });
  }

  night.announce("gate", `${candidates.length} rules on ${tasks.size} tasks`);
  const all = [...tasks.values()];
  const spareReplays = () =>
    replaysWithin(
      night,
      maxCalls ?? CLEAR_RULE_CALLS,
      replayed.map(({ attempt }) => attempt),
    );
  const verdicts = await runGate({
    rules: candidates.map((candidate) => toGateRule(night, candidate)),
    run,
    label: `${night.label}/gate`,
    maxReplays: Math.min(REPLAYS_PER_RULE * candidates.length, replaysForGate(night, all, maxCalls)),
    maxLooks: night.inRounds ? looksLeft(night, drafts, all) : undefined,
    spareReplays: all.some(isMoment) && !night.inRounds ? spareReplays : undefined,
    noRegression: settings.gate_no_regression,
  });
  // Where replays went unscored, the notes give the cause.
  const limit = replayed.length < asked ? undefined : describeLimit(night, maxCalls);
  return candidates.map((candidate, index) => ({
    candidate,
    verdict: withCause(verdicts[index] as RuleVerdict, candidate, limit),
    attempts: replayed
      .filter(({ trial }) => trial.sample.includes(`/${idOf(candidate)}/`))
      .map(({ trial, attempt }) => ({ ...attempt, withRule: trial.rules.includes(idOf(candidate)) })),
  }));
}

/** How many more replays like those so far would keep the night within `calls`. One is left for the judge. */
function replaysWithin({ caller: { spending } }: Night, calls: number, attempts: Attempt[]): number {
  const left = calls - spending.calls - spending.reused_calls - 1;
  return left / Math.max(1, mean(attempts.map(callsOf)));
}

/** Where held-out tasks were never tried, the reason says so and names the limit. */
function withCause(verdict: RuleVerdict, { tasks }: Candidate, limit?: string): RuleVerdict {
  const isTried = (task: Task) => verdict.ledger.tasks.some(({ id }) => id === gateIdOf(task));
  const untried = tasks.filter((task) => task.split === "val" && !task.control && !isTried(task)).length;
  if (!["suggested", "verified"].includes(verdict.evidence) || untried === 0 || !limit) return verdict;
  return { ...verdict, reason: `${verdict.reason} There was no room for ${untried} more within ${limit}.` };
}

function instructionsWith(night: Night, task: Task, candidates: Candidate[], skill = ""): string {
  const baseline = [night.instructionsFor(task.host), skill].filter(Boolean).join("\n\n");
  return withChanges(
    baseline,
    candidates.map(({ edit }) => changeOf(edit, night.documents)),
  );
}

/** A lesson that belongs to one of the user's skills is replayed with that skill loaded, in both arms. */
async function readOwnSkills(candidates: Candidate[]): Promise<Map<string | undefined, string>> {
  const skills = new Map<string | undefined, string>();
  for (const { lesson, file } of candidates) if (file) skills.set(lesson, await readSkill(file));
  return skills;
}

/** Mining takes four of a handoff's rounds. A tasks file takes those of training, and two for wording and review. */
function looksLeft(night: Night, drafts: Drafts, tasks: Task[]): number {
  const used = drafts.mined ? 4 : roundsPerLook(night, drafts.tasks) + 2;
  return Math.max(1, Math.floor((HANDOFF.rounds - used) / roundsPerLook(night, tasks)));
}

/** One round on the `test` tasks, which decide nothing. A handoff has no rounds to spare for it. */
export async function replayTestSide(
  night: Night,
  drafts: Drafts,
  tested: Tested[],
): Promise<NightReport["test"]> {
  const adoptable = tested.filter(isAdoptable).map(({ candidate }) => candidate);
  const all =
    adoptable.length === 0 || night.inRounds ? [] : drafts.tasks.filter(({ split }) => split === "test");
  const tasks = all.slice(0, Math.floor(affordableReplays(night, all) / 2));
  const arm = (name: string, inForce: Candidate[]) =>
    tasks.map((task) => ({
      task,
      instructions: instructionsWith(night, task, inForce),
      sample: `${night.label}/test/${task.id}/${name}`,
    }));
  const attempts = await night.replayer.replay([...arm("without", []), ...arm("with", adoptable)]);
  const pairs = tasks.flatMap((_, index) => {
    const [without, withRules] = [attempts[index], attempts[tasks.length + index]];
    return without && withRules ? [{ without, withRules }] : [];
  });
  const score = (side: "without" | "withRules") =>
    mean(pairs.map((pair) => metricOf(night.settings)(pair[side])));
  if (pairs.length === 0) return undefined;
  return { baseline_score: score("without"), candidate_score: score("withRules"), pairs: pairs.length };
}
