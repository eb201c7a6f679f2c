import { existsSync } from "node:fs";
import { checkBackend } from "@ochre/backends";
import { addSchedule, catchUp, readNightEnvironment, removeSchedules } from "@ochre/installer/schedule";
import { prepareLog, readTasksFile, requireReview } from "@ochre/skillopt-engine";
import { CliError } from "../../failure.ts";
import { type Outcome, paragraphs } from "../../output.ts";
import { absolute, resolveProject } from "../../project.ts";
import { type Context, openContext } from "../context.ts";
import type { SleepFlags } from "../flags.ts";
import { backendOptions, openModels, rolesOf } from "../models.ts";
import { nightVariables, toArguments } from "./command.ts";
import { describeSchedule } from "./describe.ts";
import { diagnoseKeys, missingKeys, whereKeysGo } from "./keys.ts";
import { thisMachine, VERSION } from "./runner.ts";

export interface ScheduleFlags extends SleepFlags {
  hour: number;
  minute: number;
  json?: boolean;
}

export interface UnscheduleFlags extends SleepFlags {
  all?: boolean;
}

export async function schedule({ hour, minute, json: _, ...flags }: ScheduleFlags): Promise<Outcome> {
  const context = await openContext(flags);
  const { project } = context;
  const { backend, optimizer, handoff } = openModels(context);
  if (handoff)
    throw new CliError("usage", "The handoff backend needs someone to answer, so it cannot be scheduled.");
  if (flags.tasksFile) requireReview(await readTasksFile(absolute(flags.tasksFile)), [backend, optimizer]);
  const { project: _given, ...nightFlags } = flags;
  const request = {
    project,
    hour,
    minute,
    args: toArguments(nightFlags),
    env: nightVariables(),
    version: VERSION,
  };
  const log = await prepareLog(project);
  const { schedule, command } = await addSchedule(thisMachine(), request);
  const notes = await findObstacles(context);

  const { scheduler = null, entry = null } = schedule ?? {};
  return {
    json: {
      ok: true,
      scheduled: schedule !== undefined,
      scheduler,
      project,
      hour,
      minute,
      entry,
      command,
      log,
      notes,
    },
    text: paragraphs(
      schedule
        ? [
            `A night will run in ${project} ${(await describeSchedule(project)).text}.`,
            "If the machine is asleep then, the night runs after it wakes. There is never more than one a day.",
            `Its log is ${log}`,
          ]
        : [
            "This system has no cron or launchd, so nothing was scheduled. Have your scheduler run this daily:",
            command,
          ],
      notes,
    ),
  };
}

/** Works with a broken config and for a project that no longer exists: stopping the nights must always be possible. */
export async function unschedule(flags: UnscheduleFlags): Promise<Outcome> {
  const gone = flags.project && !existsSync(absolute(flags.project)) && absolute(flags.project);
  const removed = await removeSchedules(
    thisMachine(),
    flags.all ? undefined : gone || resolveProject(flags.project),
  );
  return {
    json: { ok: true, removed },
    text: removed ? `Removed ${removed} scheduled night(s).` : "Nothing was scheduled.",
  };
}

export async function catchUpOnNights(): Promise<Outcome> {
  const missed = await catchUp(thisMachine());
  return { json: { ok: true, missed }, text: `Missed nights: ${missed}.` };
}

/** What will keep the nights from working as they would in this shell. */
async function findObstacles(context: Context): Promise<string[]> {
  const notes = new Set<string>();
  const env = { HOME: thisMachine().home, ...(await readNightEnvironment(thisMachine(), context.project)) };
  for (const { name, model } of Object.values(rolesOf(context.config))) {
    if (name === "mock" || name === "handoff") {
      notes.add(
        "The mock backend calls no model, so these nights will learn nothing. Add --backend to use one.",
      );
      continue;
    }
    const { ready, message } = await checkBackend(name, { ...backendOptions(context, { name, model }), env });
    if (ready) continue;
    const forKeys = await diagnoseKeys(context, env);
    if (forKeys) return [...notes, `${forKeys.problem} ${forKeys.fix}`];
    notes.add(`Nights will fail until this is fixed: ${message}`);
  }
  for (const key of missingKeys(context, env))
    notes.add(`Scheduled nights will not have ${key}. If the backend needs it, put ${whereKeysGo([key])}.`);
  return [...notes];
}
