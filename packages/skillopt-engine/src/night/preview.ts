// What a night on history can say without a model.
import { abridge, listCorrections, type Task } from "@ochre/lesson-mining";
import type { Preview } from "../report/report.ts";
import { type GatheredHistory, whyNothingToRead } from "./gather.ts";
import { listTasks } from "./harvest-tasks.ts";
import type { Night } from "./open.ts";

const CORRECTIONS_SHOWN = 50;

export interface Previewed {
  preview: Preview;
  /** The requests and the bank's moments, with their corrections word for word. */
  listed: Task[];
  whyNone: string;
}

export async function preview({ options, settings }: Night, gathered: GatheredHistory): Promise<Previewed> {
  const { plan, harvest, bank, history } = gathered;
  const corrections = listCorrections(plan.messages);
  const { tasks } = await listTasks(harvest.sessions, bank, settings, {
    project: options.project,
    feedback: history.feedback,
  });
  // What lies before the window includes the sessions that earlier nights have read.
  const inWindow = new Set(harvest.sessions.map(({ id }) => id));
  const readBefore = bank.sessions.filter(({ id }) => !inWindow.has(id)).length;
  const cause = settings.llm_mine ? "A preview asks no model" : "llm_mine is off and no model was asked";
  return {
    preview: {
      messages: plan.messages.length,
      n_corrections: corrections.length,
      corrections: corrections
        .slice(0, CORRECTIONS_SHOWN)
        .map((each) => ({ ...each, text: abridge(each.text, 600) })),
      older_sessions: Math.max(0, (harvest.older ?? 0) - readBefore),
    },
    listed: tasks,
    whyNone:
      plan.sessions.length > 0 ? `${cause}, so nothing is proposed.` : whyNothingToRead(bank, harvest.older),
  };
}
