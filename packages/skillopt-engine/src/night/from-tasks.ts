// Rules from a tasks file: replay the training tasks, and reflect on those that fail.
import { abridge, describeStep, isMoment, sha256, type Task } from "@ochre/lesson-mining";
import { Stop } from "../calls/stop.ts";
import { type Candidate, scopeOf } from "../consolidate/candidate.ts";
import { reflect } from "../consolidate/reflect.ts";
import { MIN_HELD_OUT, sessionsAwaited } from "../gate/run-gate.ts";
import { mean } from "../gate/samples.ts";
import { creditEntries, offerForTasks, withLearnings } from "../learnings/offered.ts";
import { type Attempt, describeAttempt } from "../replay/replayer.ts";
import { count } from "../report/wording.ts";
import { metricOf } from "../settings.ts";
import { affordableReplays, callsOf } from "./cost.ts";
import { type Drafts, notRefused, pastEditBudget, rejectedEarlier, review } from "./drafts.ts";
import { earlierTests, toGateTasks } from "./gate-rules.ts";
import { CLEAR_RULE_CALLS, HANDOFF, MOMENTS_PER_BATCH, SHARE } from "./limits.ts";
import type { Night } from "./open.ts";

const EXCERPT = 1200;
const SHOWN_FAILURES = 30;
/** This many failures can show a cause that they share. */
const ENOUGH_FAILURES = 2;

/** A training task's worst attempt, and a better one if several were sampled. */
interface Failure {
  worst: Attempt;
  better?: Attempt;
}

export async function draftFromTasks(night: Night, tasks: Task[]): Promise<Drafts> {
  const { settings, documents } = night;
  const train = tasks.filter(({ split, control }) => split === "train" && !control);
  const heldOut = tasks.filter(({ split, control }) => split === "val" || (control && split === "train"));
  if (tasks.length === 0) return nothingToTry(night, tasks, "The tasks file holds no task.");
  if (documents.length === 0)
    return nothingToTry(night, tasks, "evolve_skill and evolve_memory are both off.");
  if (train.length === 0) return nothingToTry(night, tasks, "There is no training task to learn from.");
  const usedUp = whyUsedUp(night, tasks);
  if (usedUp) return { candidates: [], refusals: [], tasks, whyNone: usedUp, isUntried: true, notes: [] };

  const { failures, notes } = await findFailures(night, train, heldOut.length);
  if (failures.length === 0)
    return nothingToTry(night, tasks, "No training task failed, so there was nothing to fix.");

  night.announce("reflect", `${failures.length} failures`);
  const failed = failures.map(({ worst }) => worst.task);
  const rejected = rejectedEarlier(night);
  const learnings = offerForTasks(night.learnings, tasks, failed, rejected);
  const reflected = await reflect(night.caller, {
    about: "failures",
    items: failures.slice(0, SHOWN_FAILURES).map(describeFailure),
    maxEdits: settings.edit_budget,
    documents,
    learnings,
    rejected,
    preferences: settings.preferences,
  });
  const proposed = reflected.edits.map(({ lesson: _, ...edit }) => edit);
  const edits = settings.evolve_memory ? withLearnings(proposed, learnings) : proposed;
  if (edits.length === 0) return nothingToTry(night, tasks, "The reflection proposed no edit.");

  const all = edits.map(
    (edit): Candidate => ({
      edit: creditEntries(edit, learnings),
      scope: scopeOf(edit),
      quotes: [],
      tasks: [...failed, ...heldOut],
    }),
  );
  const reviewed = await review(night, all);
  const passed = notRefused(all, reviewed.refusals);
  const candidates = passed.slice(0, settings.edit_budget);
  const waiting = passed.slice(settings.edit_budget).map((candidate) => pastEditBudget(night, candidate));
  // With enough held-out tasks, replaying training ones would add nothing.
  const isAmple = heldOut.filter(({ control }) => !control).length >= MIN_HELD_OUT;
  return {
    candidates: candidates.map((candidate) => (isAmple ? { ...candidate, tasks: heldOut } : candidate)),
    refusals: [...reviewed.refusals, ...waiting],
    tasks,
    whyNone: "Every proposed edit was refused.",
    notes: [...notes, ...reflected.notes, ...reviewed.notes],
  };
}

/** Why no further rule is tried on these held-out tasks, once too many have failed on them. */
export function whyUsedUp(night: Night, tasks: Task[]): string | undefined {
  // The mock costs nothing, and has no luck.
  if (night.simulated || night.settings.gate_mode === "off") return undefined;
  const heldOut = toGateTasks(tasks.filter(({ split }) => split === "val"));
  const awaited = sessionsAwaited({ tasks: heldOut, rivals: earlierTests(night) });
  if (awaited === 0) return undefined;
  return `No call was made. Several nights have tried rules on these held-out tasks without verifying them, and one of many tries can win by luck. Add ${count(awaited, "more held-out task")} to go on.`;
}

/** With no edit to try, the held-out tasks are scored once, to show where things stand. */
async function nothingToTry(night: Night, tasks: Task[], whyNone: string): Promise<Drafts> {
  const heldOut = tasks.filter(({ split }) => split === "val");
  const scored = await replayOnce(night, heldOut.slice(0, affordableReplays(night, heldOut)), "baseline");
  const baseline = scored.length > 0 ? mean(scored.map(metricOf(night.settings))) : undefined;
  return { candidates: [], refusals: [], tasks, whyNone, baseline, notes: [] };
}

async function replayOnce(night: Night, tasks: Task[], stage: string): Promise<Attempt[]> {
  const attempts = await night.replayer.replay(
    tasks.map((task, index) => ({
      task,
      instructions: night.instructionsFor(task.host),
      sample: `${night.label}/${stage}/${task.id}/${index - tasks.indexOf(task)}`,
    })),
  );
  return attempts.filter((attempt) => attempt !== undefined);
}

/**
 * A moment takes several calls, so once enough have failed, more are replayed only while the gate still fits in
 * `CLEAR_RULE_CALLS`. Their order changes each night, so a file sorted by topic has all its topics seen.
 */
async function replayTraining(night: Night, tasks: Task[], heldOut: number) {
  const replay = (batch: Task[]) =>
    replayOnce(
      night,
      batch.flatMap((task) => Array<Task>(night.settings.dream_rollouts).fill(task)),
      "train",
    );
  if (night.inRounds || night.simulated) return { attempts: await replay(tasks), skipped: 0 };
  const place = ({ id }: Task) => sha256(night.label + id);
  const moments = tasks.filter(isMoment).sort((one, other) => place(one).localeCompare(place(other)));
  const attempts = await replay(tasks.filter((task) => !isMoment(task)));
  while (moments.length > 0) {
    attempts.push(...(await replay(moments.splice(0, MOMENTS_PER_BATCH))));
    const failed = attempts.filter(({ task, hard }) => isMoment(task) && hard < 1).length;
    const replays = attempts.length + MOMENTS_PER_BATCH + 2 * Math.max(heldOut, 2 * MIN_HELD_OUT);
    if (failed >= ENOUGH_FAILURES && replays * mean(attempts.map(callsOf)) + 2 > CLEAR_RULE_CALLS) break;
  }
  return { attempts, skipped: moments.length };
}

async function findFailures(
  night: Night,
  train: Task[],
  heldOut: number,
): Promise<{ failures: Failure[]; notes: string[] }> {
  const { dream_rollouts: rollouts } = night.settings;
  const maxCalls = night.inRounds ? HANDOFF.trainingPrompts : undefined;
  const room = affordableReplays(night, train, { share: SHARE.training, maxCalls });
  const chosen = train.slice(0, Math.max(1, Math.floor(room / rollouts)));
  night.announce("replay", `${chosen.length} training tasks`);
  const { attempts, skipped } = await replayTraining(night, chosen, heldOut);
  if (attempts.length === 0) {
    const message = ["No training task could be replayed and scored.", ...night.replayer.notes()].join(" ");
    throw new Stop("failed", message, "judge");
  }
  const metric = metricOf(night.settings);
  const failures = chosen.flatMap((task): Failure[] => {
    const [worst, ...others] = attempts
      .filter((attempt) => attempt.task === task)
      .sort((one, other) => one.hard - other.hard || metric(one) - metric(other));
    const best = others.at(-1);
    if (!worst || worst.hard === 1) return [];
    return [{ worst, better: best && metric(best) > metric(worst) ? best : undefined }];
  });
  const replayed = chosen.length - skipped;
  const note = `Replayed ${replayed} of the ${train.length} training tasks, to leave room for the gate.`;
  return { failures, notes: replayed < train.length ? [note] : [] };
}

function describeFailure({ worst, better }: Failure) {
  const { task, failedChecks } = worst;
  const unlessEmpty = <T>(items: T[]) => (items.length > 0 ? items : undefined);
  return {
    id: task.id,
    request: abridge(task.intent, EXCERPT),
    before: isMoment(task) ? task.steps?.slice(-4).map((step) => describeStep(step, 200)) : undefined,
    tags: unlessEmpty(task.tags),
    corrections: unlessEmpty(task.corrections),
    expected: abridge(task.reference, EXCERPT) || undefined,
    failed_checks: unlessEmpty(failedChecks),
    attempt: abridge(describeAttempt(worst), EXCERPT),
    better_attempt: better && abridge(describeAttempt(better), EXCERPT),
  };
}
