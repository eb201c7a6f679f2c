import { checkBackend, describePayer } from "@ochre/backends";
import { keysFile } from "@ochre/installer/schedule";
import { readStatus } from "@ochre/skillopt-engine";
import { type Context, findStateDir, readContext, sleepHome } from "../sleep/context.ts";
import { backendOptions, rolesOf } from "../sleep/models.ts";
import type { describeSchedule } from "../sleep/schedule/describe.ts";
import { diagnoseKeys } from "../sleep/schedule/keys.ts";
import { thisMachine } from "../sleep/schedule/runner.ts";
import { recentSpending } from "../sleep/schedule/spending.ts";
import type { Section } from "./section.ts";

const WITHOUT_PROGRAM = {
  mock: "none chosen (mock): a night is a free preview, unless you give it --backend",
  handoff: "handoff: you answer its prompts",
};

/** The backend of a night that is started by hand with no flags. A schedule may name another. */
export async function checkBackends(project: string, isScheduled: boolean): Promise<Section> {
  const context = await readContext({ project });
  const checks = await checkRoles(context, process.env);
  const failed = checks.filter(({ ready }) => !ready);
  const label = isScheduled ? "Sleep by hand" : "Sleep backend";
  return {
    json: { name: context.config.backend, ready: failed.length === 0, checks },
    rows: checks.map(({ name, ready, message }) => [label, ready ? message : `${name}: not ready`]),
    problems: [
      ...failed.map(({ message }) => ({
        problem: message,
        fix: `Do that, or choose another backend in ${sleepHome()}.`,
      })),
      ...context.warnings.map((problem) => ({ problem, fix: "Correct or remove that setting." })),
    ],
  };
}

/** Checks the scheduled backend in the environment that its nights get, which is not this shell's. */
export async function checkSchedule({
  summary,
  text,
  night,
}: Awaited<ReturnType<typeof describeSchedule>>): Promise<Section> {
  const rows: Section["rows"] = [["Schedule", text]];
  if (!night) {
    const fix = summary.scheduled
      ? "Correct what it names."
      : "Correct what it names, so that the schedule can be read.";
    return { json: summary, rows, problems: summary.error ? [{ problem: summary.error, fix }] : [] };
  }
  const checks = await checkRoles(night.context, night.env);
  for (const { name, model, payer } of checks)
    if (payer) rows.push([`  ${name}`, `${model}, paid for by ${payer}`]);
  const fix = `Run ochre sleep schedule again from a shell where it works. Keys go in ${keysFile(thisMachine())}.`;
  const failed = checks.filter(({ ready }) => !ready);
  const forKeys = failed.length > 0 && (await diagnoseKeys(night.context, night.env));
  const problems = forKeys
    ? [forKeys]
    : failed.map(({ message }) => ({ problem: `Scheduled nights will fail. ${message}`, fix }));
  return { json: { ...summary, checks }, rows, problems };
}

export async function checkNights(project: string, scheduledBackend?: string): Promise<Section> {
  const stateDir = await findStateDir({ project });
  const { history, lastFailure } = await readStatus({ project, stateDir, env: process.env });
  const spending = recentSpending(history);
  const section: Section = {
    json: { count: history.length, spending: spending.json, last_failure: lastFailure ?? null },
    rows: history.length ? [["Spent", spending.text]] : [],
    problems: [],
  };
  if (!lastFailure) return section;
  const when = `${lastFailure.at.slice(0, 16)}Z`;
  // A night records "backend (model)". A scheduled one that could not start left no record.
  const backend = history.find(({ at }) => at === lastFailure.at)?.backend?.split(" ")[0] ?? scheduledBackend;
  const comparable = history.filter(({ simulated }) => !simulated || backend === "mock");
  if (comparable.some(({ status, at }) => status !== "failed" && at > lastFailure.at)) {
    section.rows.push(["Failed night", `${when}, and a later one ran: ${lastFailure.message}`]);
  } else {
    section.rows.push(["Failed night", when]);
    const problem = `The last night failed: ${lastFailure.message}`;
    section.problems.push({
      problem,
      fix: `Correct that, then: ochre sleep run --backend ${backend ?? "NAME"}`,
    });
  }
  return section;
}

interface RoleCheck {
  name: string;
  ready: boolean;
  message: string;
  model?: string;
  payer?: string;
}

function checkRoles(context: Context, env: NodeJS.ProcessEnv): Promise<RoleCheck[]> {
  const roles = Object.values(rolesOf(context.config, env));
  const distinct = new Map(roles.map((role) => [`${role.name} ${role.model}`, role]));
  return Promise.all(
    [...distinct.values()].map(async ({ name, model }) => {
      if (name === "mock" || name === "handoff") return { name, ready: true, message: WITHOUT_PROGRAM[name] };
      const options = { ...backendOptions(context, { name, model }), env };
      const readiness = await checkBackend(name, options);
      return { name, ...readiness, ...(readiness.ready && (await describePayer(name, options))) };
    }),
  );
}
