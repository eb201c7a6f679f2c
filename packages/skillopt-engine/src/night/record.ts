import { mkdir, mkdtemp, rmdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Stop } from "../calls/stop.ts";
import { SleepError } from "../error.ts";
import { adoptProposal } from "../proposal/adopt.ts";
import type { ProposedRule } from "../proposal/proposal.ts";
import { discardStaged, stageProposal } from "../proposal/staging.ts";
import { refuseLinks, stagingRoot } from "../proposal/staging-folder.ts";
import { reportFiles } from "../report/files.ts";
import type { NightReport, RuleReport } from "../report/report.ts";
import { type NightRecord, writeBank, writeState } from "../state.ts";
import { type Learned, proposedDocuments } from "./build-report.ts";
import { gainExperience } from "./experience.ts";
import type { Night } from "./open.ts";
import { recordUpkeep } from "./upkeep/propose.ts";

type Outcome = Partial<Learned> & { stop?: Stop };

/** Refuses a night whose result could not be stored, before it has cost anything. */
export async function requireStorage({ options }: Night): Promise<void> {
  const { project, stateDir, dryRun } = options;
  if (dryRun) return;
  await refuseLinks(project, join(stagingRoot(project), ".latest"));
  await refuseLinks(project, join(stagingRoot(project), "..", ".gitignore"));
  for (const folder of [stateDir, stagingRoot(project)]) {
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await rmdir(await mkdtemp(join(folder, ".trial-")));
    } catch (cause) {
      const message = `The night could not store its result in ${folder} (${(cause as NodeJS.ErrnoException).code}), so it made no call. Make that a folder that you can write to.`;
      throw new SleepError("bad_file", message, { cause });
    }
  }
}

/** Stages a night, adds it to the project's state, and adopts its verified rules if the settings say so. */
export async function recordNight(night: Night, built: NightReport, outcome: Outcome) {
  const { options, settings } = night;
  const { stop } = outcome;
  if (stop?.unusable) await night.kept?.forget(stop.unusable);
  // A failed round of a handoff goes on once its faulty answer is mended.
  const isUnfinished = ["pending", "aborted", night.inRounds && "failed"].includes(built.status);
  if (options.dryRun || isUnfinished) return { report: built, adopted: false };

  const wanted = settings.auto_adopt && built.accepted;
  const declined = wanted && whyNotUnattended(night, built);
  const report = declined
    ? { ...built, notes: [...built.notes, `--auto-adopt declined: ${declined}`] }
    : built;
  night.announce("stage", "writing the report");
  const stagingDir = await stage(night, report, outcome);
  if (outcome.kept) await recordUpkeep(night, outcome.kept);
  await store(night, toRecord(night, report, stagingDir), report, outcome);
  if (!stop && report.spending.calls + report.spending.reused_calls > 0) await night.kept?.forget();

  if (!wanted || declined) return { report, stagingDir, adopted: false };
  night.announce("adopt", stagingDir);
  const { project, stateDir, env } = options;
  const { edits, notes } = await adoptProposal({
    project,
    stateDir,
    env,
    staging: stagingDir,
    unattended: true,
    now: options.now?.(),
  });
  return { report: { ...report, notes: [...report.notes, ...notes] }, stagingDir, adopted: edits.length > 0 };
}

function whyNotUnattended({ simulated }: Night, { verdict }: NightReport): string | undefined {
  if (simulated) return "these results are simulated. Use a real backend, or adopt by hand.";
  if (verdict === "accept") return undefined;
  return "it takes only verified rules, and gate_mode is off. `ochre sleep adopt` takes untested ones.";
}

function stage(
  night: Night,
  report: NightReport,
  { drafts, listed = [], tested = [] }: Outcome,
): Promise<string> {
  const { project, stateDir, env, skill } = night.options;
  const { accepted, simulated } = report;
  const documents = proposedDocuments(night, tested);
  return stageProposal({
    project,
    stateDir,
    env,
    skill,
    now: night.startedAt,
    proposal: { night: night.number, accepted, simulated, documents, rules: report.rules.map(toProposed) },
    files: reportFiles(report, {
      settings: night.settings,
      failures: night.caller.failures,
      tasks: drafts?.tasks ?? listed,
    }),
  });
}

function toProposed({
  id,
  edit,
  scope,
  file,
  evidence,
  seen,
  quotes,
  lesson,
  tasks,
}: RuleReport): ProposedRule {
  const shown = tasks.find(({ correction }) => correction) ?? tasks.find(({ role }) => role !== "control");
  const example = shown && {
    // biome-ignore lint/suspicious/noThenProperty: it holds text, and the object is never awaited.
    then: shown.recorded,
    without: shown.baseline_reply,
    with: shown.candidate_reply,
  };
  return { id, edit, scope, file, evidence, seen, quotes, lesson, example };
}

async function store(
  night: Night,
  record: NightRecord,
  report: NightReport,
  outcome: Outcome,
): Promise<void> {
  const { options, state } = night;
  const mined = outcome.drafts?.mined;
  if (mined && !night.simulated) await writeBank(options.stateDir, state, mined.choice, mined.bank);
  await writeState(options.stateDir, {
    ...state,
    history: [...state.history, record],
    cursors: { ...state.cursors, ...(night.simulated ? {} : mined?.cursor) },
    experience: {
      ...state.experience,
      [night.simulated ? "simulated" : "real"]: gainExperience(night, report, outcome),
    },
  });
  // A schedule goes on through holidays and on abandoned projects, so a run of empty nights keeps only its last folder.
  const previous = state.history.at(-1);
  const isEmpty = ({ scheduled, tokens, n_edits }: NightRecord) => scheduled && tokens === 0 && n_edits === 0;
  if (previous && previous.staging !== record.staging && isEmpty(previous) && isEmpty(record))
    await discardStaged(options, basename(previous.staging));
}

function toRecord({ options, settings }: Night, report: NightReport, staging: string): NightRecord {
  return {
    night: report.night,
    at: report.started_at,
    status: report.status === "complete" || report.status === "budget" ? report.status : "failed",
    verdict: report.verdict,
    accepted: report.accepted,
    simulated: report.simulated,
    gated: settings.gate_mode === "on",
    scheduled: options.scheduled ?? false,
    reason: report.reason,
    baseline: report.baseline_score,
    candidate: report.candidate_score,
    n_tasks: report.n_tasks,
    n_edits: new Set(
      [...report.rules.map(({ edit }) => edit), ...report.rejected_edits].map(
        ({ content, anchor }) => content + anchor,
      ),
    ).size,
    tokens: report.tokens_used,
    staging,
    backend: report.backend,
    calls: report.spending.calls,
  };
}
