import { formatScore, type NightRecord, readStatus } from "@ochre/skillopt-engine";
import { type Outcome, paragraphs } from "../output.ts";
import { openContext } from "./context.ts";
import type { SleepFlags } from "./flags.ts";
import { describeSchedule } from "./schedule/describe.ts";
import { describeUse, recentSpending } from "./schedule/spending.ts";

const SHOWN_NIGHTS = 5;

export async function status(flags: SleepFlags): Promise<Outcome> {
  const context = await openContext(flags);
  const { project } = context;
  const { history, latest, pending, lastFailure, bankedTasks, path } = await readStatus(context);
  const schedule = await describeSchedule(project);
  const spending = recentSpending(history);
  const nights = history.slice(-SHOWN_NIGHTS);
  return {
    json: {
      night: history.at(-1)?.night ?? 0,
      state_path: path,
      project,
      history_tail: nights,
      latest_staging: latest?.dir ?? null,
      pending_staging: pending?.dir ?? null,
      has_managed_proposal: pending !== undefined,
      banked_tasks: bankedTasks,
      schedule: schedule.summary,
      spending: spending.json,
      last_failure: lastFailure ?? null,
      slow_memory_chars: 0,
      staged_skills: [],
      adopted_skills: [],
    },
    text: paragraphs(
      [`Project: ${project}`, `Tasks in the bank: ${bankedTasks}`],
      nights.length ? nights.map(describeNight) : ["No night has run yet. Preview one with: ochre sleep run"],
      [
        pending
          ? `Pending: night ${pending.night}${pending.simulated ? " (simulated)" : ""}, in ${pending.dir}\n  Read its report.md, then: ochre sleep adopt`
          : "Pending: nothing",
        `Schedule: ${schedule.text}`,
        schedule.summary.error && `  ${schedule.summary.error}`,
        `Spent: ${spending.text}`,
        `Last failure: ${lastFailure ? `${lastFailure.at}: ${lastFailure.message}` : "none"}`,
      ],
    ),
  };
}

function describeNight(record: NightRecord): string {
  const { night, at, status, verdict, simulated, baseline, candidate, n_tasks, backend } = record;
  const outcome = verdict === "inconclusive" ? "no rule verified" : verdict;
  const result = { complete: outcome, budget: "stopped at the token budget", failed: "failed" }[status];
  const scores = baseline === null ? "" : `, ${formatScore(baseline)} -> ${formatScore(candidate)}`;
  const use = simulated ? "" : `, ${describeUse(record)}${backend ? ` on ${backend}` : ""}`;
  return `Night ${night}  ${at.slice(0, 16)}Z  ${result}${simulated ? " (simulated)" : ""}, ${n_tasks} tasks${scores}${use}`;
}
