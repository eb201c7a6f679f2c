import { type Bank, isMoment, mineTasks, selectTasks, type Task, taskKey } from "@ochre/lesson-mining";
import type { Session } from "@ochre/transcripts";
import { isAmong, readLeads } from "../learnings/leads.ts";
import { type Settings, settingsSchema } from "../settings.ts";
import { readBank, readState } from "../state.ts";
import { split, takeGiven } from "./given-tasks.ts";
import type { NightOptions } from "./options.ts";
import { describeHarvest, unreadSpan } from "./window.ts";

/**
 * The bank's moments and the requests in the look-back window, for review. With `repliesOnly`, the requests alone.
 * Calls no model and stores nothing.
 */
export async function harvestTasks(
  options: Pick<NightOptions, "project" | "stateDir" | "settings" | "now" | "input" | "inbox"> & {
    repliesOnly?: boolean;
    /** Cuts each corrected request at the step that was objected to, which takes a reading of its transcript. */
    withSteps?: boolean;
  },
): Promise<{ tasks: Task[]; sessions: number; skipped: Record<string, number>; notes: string[] }> {
  const { project, stateDir, input, repliesOnly, withSteps = !repliesOnly } = options;
  const settings = settingsSchema.parse(options.settings ?? {});
  if ("tasks" in input) return { ...takeGiven(input.tasks, settings), sessions: 0, skipped: {} };
  const now = options.now?.() ?? new Date();
  const leads = readLeads(project, options.inbox, now).sessions;
  const harvest = await input.harvest({
    since: unreadSpan(undefined, settings, now).since,
    maxSessions: settings.max_sessions_per_night ?? Number.POSITIVE_INFINITY,
    wanted: (id) => isAmong(leads, id),
  });
  const bank = await readBank(stateDir, await readState(stateDir, project), input);
  const { tasks, notes } = await listTasks(harvest.sessions, bank, settings, {
    project,
    feedback: input.feedback,
    readConversation: withSteps ? input.readConversation : undefined,
  });
  return {
    tasks: tasks.filter((task) => !(repliesOnly && isMoment(task))),
    sessions: harvest.sessions.length,
    skipped: { ...harvest.skipped },
    notes: [...(input.notes?.([]) ?? []), ...describeHarvest(harvest), ...notes],
  };
}

/** The moments of the bank's lessons, then as many requests as the settings allow, from the sessions and the bank. */
export async function listTasks(
  sessions: Session[],
  bank: Bank,
  settings: Settings,
  options: Parameters<typeof mineTasks>[1],
): Promise<{ tasks: Task[]; notes: string[] }> {
  const maxTasks = settings.max_tasks_per_night;
  const { tasks, notes } = await mineTasks(sessions, { ...options, maxTasks });
  const banked = selectTasks(bank, { maxTasks: Number.POSITIVE_INFINITY });
  const moments = banked.filter(({ lesson }) => lesson);
  const unlessAmong = (others: Task[]) => {
    const taken = new Set(others.flatMap((task) => [task.id, taskKey(task)]));
    return (task: Task) => !taken.has(task.id) && !taken.has(taskKey(task));
  };
  // A lesson's moment has its checks, so it stands in for the request that was cut at the same step.
  const requests = placeRequests(tasks, bank, settings).filter(unlessAmong(moments));
  const older = banked.filter(unlessAmong([...moments, ...requests]));
  return { tasks: [...moments, ...[...requests, ...older].slice(0, maxTasks)], notes };
}

/** A request takes the side that its session has in the bank, if it has one. */
function placeRequests(tasks: Task[], { sides }: Bank, settings: Settings): Task[] {
  return split(tasks, settings).map((task) => ({
    ...task,
    split: task.source_sessions.map((id) => sides[id]).find(Boolean) ?? task.split,
  }));
}
