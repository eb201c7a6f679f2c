import type { Backend } from "@ochre/backends";
import { groupRelated } from "@ochre/lesson-mining";
import { redact, redactDeep } from "@ochre/redact";
import { Stop, type StopReason } from "../calls/stop.ts";
import { applyEdits } from "../consolidate/candidate.ts";
import type { RejectedEdit } from "../consolidate/edit.ts";
import { MIN_HELD_OUT } from "../gate/run-gate.ts";
import { diffDocument, isDefault, isOffered } from "../proposal/documents.ts";
import type { Estimate, NightReport, RuleReport, Verdict } from "../report/report.ts";
import type { Drafts } from "./drafts.ts";
import type { Gathered } from "./gather.ts";
import type { Night } from "./open.ts";
import type { Previewed } from "./preview.ts";
import { reportLessons, reportRule } from "./rule-reports.ts";
import { isAdoptable, type Tested } from "./test-rules.ts";
import type { Kept } from "./upkeep/upkeep.ts";

/** What a night that ran to its end found out. A preview has no drafts. */
export interface Learned extends Partial<Previewed> {
  drafts?: Drafts;
  tested: Tested[];
  test?: NightReport["test"];
  /** A night on history also looks after the rules in force. */
  kept?: Kept;
  changes?: NightReport["changes"];
}

const STOPPED: Record<StopReason, string> = {
  budget: "The night stopped at its token budget.",
  failed: "The night failed.",
  pending: "The night is not finished.",
  aborted: "The night was stopped.",
};

/** A failed night's reason without its opening, for a sentence that already says that it failed. */
export const causeOfFailure = (reason: string) => reason.replace(`${STOPPED.failed} `, "");

const label = ({ name, model }: Backend) => (model ? `${name} (${model})` : name);

/** The documents as a plain `adopt` would leave them. A personal rule, and one for a skill of the user's, goes elsewhere. */
export function proposedDocuments({ documents }: Night, tested: Tested[]) {
  const candidates = tested.filter(isAdoptable).map(({ candidate }) => candidate);
  return applyEdits(
    documents,
    candidates.filter(({ file, scope }) => !file && scope !== "personal").map(({ edit }) => edit),
  );
}

export function buildReport(
  night: Night,
  gathered: Gathered,
  estimate: Estimate,
  outcome: Learned | Stop,
): NightReport {
  const { options, settings, caller } = night;
  const stop = outcome instanceof Stop ? outcome : undefined;
  const learned: Learned = outcome instanceof Stop ? { tested: [] } : outcome;
  const { drafts, tested, test, preview, listed = [], kept, changes = [] } = learned;
  const rules = tested.map(reportRule);
  const tasks = drafts?.tasks ?? ("tasks" in gathered ? gathered.tasks : listed);
  const heldOut = tasks.filter(({ split }) => split === "val");
  const canVerify = groupRelated(heldOut).length >= MIN_HELD_OUT;
  const { verdict, reason } = stop
    ? { verdict: "inconclusive" as const, reason: `${STOPPED[stop.reason]} ${stop.message}` }
    : conclude(rules, learned, canVerify);
  // With the gate off, a plain `adopt` has rules to take although none is verified.
  const accepted = rules.some(isDefault);
  return {
    version: 2,
    night: night.number,
    project: options.project,
    started_at: night.startedAt.toISOString(),
    ended_at: (options.now?.() ?? new Date()).toISOString(),
    backend: label(options.backend),
    optimizer: label(options.optimizer ?? options.backend),
    simulated: night.simulated,
    approximate: tested.some(({ attempts }) => attempts.some(({ approximate }) => approximate)),
    status: stop?.reason ?? "complete",
    verdict,
    reason,
    accepted,
    gate_action:
      preview || tasks.length + rules.length === 0
        ? ""
        : gateAction(settings.gate_mode === "on", accepted, canVerify),
    no_edits_reason: accepted ? "" : reason,
    gate_metric: settings.gate_metric,
    gate_no_regression: settings.gate_no_regression,
    ...overallScores(rules, drafts),
    n_sessions: "plan" in gathered ? gathered.plan.sessions.length : 0,
    n_tasks: tasks.length,
    n_train: tasks.filter(({ split }) => split === "train").length,
    n_held_out: heldOut.length,
    skipped_records: "harvest" in gathered ? { ...gathered.harvest.skipped } : {},
    rules,
    lessons: drafts?.mined ? reportLessons(drafts.mined) : [],
    ...redactDeep({ repeats: kept?.repeats, held: kept?.held ?? [], changes }),
    edits: rules.filter(isDefault).map(({ edit }) => edit),
    rejected_edits: rejectedEdits(rules, drafts),
    // The lines around a change are the user's own, and may hold a credential.
    diff: redact(proposedDocuments(night, tested).map(diffDocument).join("")),
    gate_trials: rules
      .filter((rule) => rule.tasks.length > 0)
      .map((rule) => toTrial(rule, settings.gate_no_regression)),
    test,
    preview,
    estimate,
    spending: caller.spending,
    tokens_used: caller.spending.input_tokens + caller.spending.output_tokens,
    notes: [
      ...night.notes,
      ...gathered.notes,
      ...(drafts?.notes ?? []),
      ...redactDeep(kept?.notes ?? []),
      ...night.replayer.notes(),
    ],
  };
}

function conclude(
  rules: RuleReport[],
  { drafts, whyNone = "" }: Learned,
  canVerify: boolean,
): { verdict: Verdict; reason: string } {
  if (!drafts) return { verdict: "inconclusive", reason: whyNone };
  if (rules.length === 0)
    return {
      verdict: canVerify && !drafts.mined && !drafts.isUntried ? "reject" : "inconclusive",
      reason: drafts.whyNone,
    };
  const kinds = [...new Set(rules.map(({ evidence }) => evidence))];
  const counts = kinds.map(
    (kind) => `${rules.filter(({ evidence }) => evidence === kind).length} ${kind.replace("_", " ")}`,
  );
  const reason =
    rules.length === 1 ? (rules[0]?.reason ?? "") : `Of ${rules.length} rules: ${counts.join(", ")}.`;
  const isVerified = (rule: RuleReport) => rule.evidence === "verified" && isDefault(rule);
  return {
    verdict: rules.some(isVerified) ? "accept" : rules.some(isOffered) ? "inconclusive" : "reject",
    reason,
  };
}

function gateAction(isGated: boolean, accepted: boolean, canVerify: boolean): NightReport["gate_action"] {
  if (!isGated) return accepted ? "greedy_applied" : "greedy_noop";
  if (accepted) return "accept_new_best";
  return canVerify ? "reject" : "reject_unverified";
}

/**
 * The held-out score over the verified rules, or over all when none is verified. Rules that share a task were added
 * one after another, so the task's score goes from the first one's baseline to the last one's result.
 */
function overallScores(rules: RuleReport[], drafts: Drafts | undefined) {
  const counted = rules.some(isDefault) ? rules.filter(isDefault) : rules;
  const comparisons = counted.flatMap(({ tasks }) => tasks).filter(({ role }) => role === "held_out");
  const average = (inOrder: typeof comparisons, key: "baseline_score" | "candidate_score") => {
    const scores = [...new Map(inOrder.map((each) => [each.task_id, each[key]])).values()];
    return scores.length > 0
      ? scores.reduce((sum, score) => sum + score) / scores.length
      : (drafts?.baseline ?? null);
  };
  return {
    baseline_score: average(comparisons.toReversed(), "baseline_score"),
    candidate_score: average(comparisons, "candidate_score"),
  };
}

function rejectedEdits(rules: RuleReport[], drafts: Drafts | undefined): RejectedEdit[] {
  const failed = rules.filter((rule) => !isOffered(rule));
  // A lesson that is already there, or has to wait, is reported as a lesson.
  const refused = (drafts?.refusals ?? []).filter(
    ({ status, candidate }) => status === "refused" || !candidate.lesson,
  );
  return redactDeep([
    ...failed.map(({ edit, reason }) => ({ ...edit, reason })),
    ...refused.map(({ candidate, status, reason, instruction }) => ({
      ...candidate.edit,
      reason: instruction && status === "refused" ? `${reason} They say: "${instruction}"` : reason,
    })),
  ]);
}

function toTrial(rule: RuleReport, noRegression: boolean): NightReport["gate_trials"][number] {
  const regressed = rule.tasks.some(({ role, status }) => role === "held_out" && status === "regressed");
  return {
    target: rule.edit.target,
    rule: rule.id,
    accepted: isDefault(rule),
    blocked_by_regression: noRegression && regressed && !isDefault(rule),
    baseline_score: rule.baseline_score,
    candidate_score: rule.candidate_score,
    pairs: rule.tasks.reduce((sum, { pairs }) => sum + pairs, 0),
    task_deltas: rule.tasks,
  };
}
