import {
  type Bank,
  planReading,
  type ReadingPlan,
  similarTasks,
  type Task,
  taskKey,
} from "@ochre/lesson-mining";
import { SOURCES } from "@ochre/transcripts";
import { isAmong } from "../learnings/leads.ts";
import { count } from "../report/wording.ts";
import { type Cursor, readBank } from "../state.ts";
import { takeGiven } from "./given-tasks.ts";
import { HANDOFF, SHARE } from "./limits.ts";
import type { Night } from "./open.ts";
import type { Harvest, History } from "./options.ts";
import { describeHarvest, unreadSpan } from "./window.ts";

interface GatheredTasks {
  /** Recalled tasks, which train, come last. */
  tasks: Task[];
  notes: string[];
}

export interface GatheredHistory {
  history: History;
  harvest: Harvest;
  bank: Bank;
  plan: ReadingPlan;
  /** Where the cursors go once every session of the plan has been read. */
  cursor: Record<string, Cursor>;
  notes: string[];
}

/** What a night has to work from. Gathering it calls no model. */
export type Gathered = GatheredTasks | GatheredHistory;

export function gather(night: Night): Gathered | Promise<Gathered> {
  const { input } = night.options;
  return "tasks" in input ? gatherTasks(night, input.tasks) : gatherHistory(night, input);
}

function gatherTasks({ settings, experience }: Night, given: Task[]): GatheredTasks {
  const { tasks, notes } = takeGiven(given, settings);
  const train = tasks.filter(({ split }) => split === "train");
  const trained = new Set(train.flatMap((task) => [taskKey(task), ...task.source_sessions]));
  const overlaps = (task: Task) =>
    task.split !== "train" && [taskKey(task), ...task.source_sessions].some((key) => trained.has(key));
  const kept = tasks.filter((task) => !overlaps(task));
  const pool = [...experience.archive, ...tasks.filter(({ split }) => split !== "train")];
  const recalled = similarTasks(pool, train, settings.recall_k);
  const setAside = tasks.length - kept.length;
  return {
    tasks: [...kept, ...recalled],
    notes: [
      ...notes,
      setAside > 0 &&
        `Set aside ${setAside} held-out task(s) that share a request or a session with training.`,
      recalled.length > 0 && `Recalled ${recalled.length} earlier task(s) into training.`,
    ].filter((note) => note !== false),
  };
}

async function gatherHistory(night: Night, history: History): Promise<GatheredHistory> {
  const { options, settings, state, leads } = night;
  const maxSessions = settings.max_sessions_per_night ?? Number.POSITIVE_INFINITY;
  const spans = [history.source].flat().map((source) => {
    const key = `${source} ${history.scope}`;
    const cursor = state.cursors[key];
    return { key, followed: new Set(cursor?.followed), ...unreadSpan(cursor, settings, night.startedAt) };
  });
  const since = spans.toSorted((one, other) => Number(one.since ?? 0) - Number(other.since ?? 0))[0]?.since;
  const unfollowed = new Set([...leads].filter((hash) => spans.some(({ followed }) => !followed.has(hash))));

  night.announce("harvest", since ? `sessions since ${since.toISOString()}` : "all sessions");
  const harvest = await history.harvest({ since, maxSessions, wanted: (id) => isAmong(unfollowed, id) });
  const bank = await readBank(options.stateDir, state, history);
  const plan = planReading(bank, harvest.sessions, {
    feedback: history.feedback,
    maxCalls: night.inRounds ? HANDOFF.readingPrompts : undefined,
    maxTokens: SHARE.reading * settings.max_tokens_per_night,
  });
  const cursors = spans.map(({ key, from, cappedAt }) => [
    key,
    { from, to: harvest.at, followed: [...leads], cappedAt: harvest.capped ? maxSessions : cappedAt },
  ]);
  const postponed = `${plan.postponed.length} session(s) do not fit in one night. The next night goes on with them.`;
  const notes = [
    ...(history.notes?.(hostsRead(plan)) ?? []),
    ...describeHarvest(harvest),
    plan.postponed.length > 0 && postponed,
    !settings.llm_mine &&
      "llm_mine is off, so no model reads your sessions. `ochre sleep harvest --output FILE` writes them as tasks that you can review and pass to --tasks-file.",
  ].filter((note) => note !== false);
  return { history, harvest, bank, plan, cursor: Object.fromEntries(cursors), notes };
}

/** The hosts of the sessions that a night reads, with Claude Code first. */
export const hostsRead = ({ sessions }: GatheredHistory["plan"]) =>
  SOURCES.map(({ name }) => name).filter((name) => sessions.some(({ host }) => host === name));

export function whyNothingToRead({ sessions }: Bank, older = 0): string {
  if (sessions.length > 0) return "Nothing is new since the last night.";
  return older > 0
    ? `No session was found in the look-back window. The history holds about ${count(older, "older session")}, which --lookback-hours 0 reads.`
    : "No session was found in this project. --project or --scope all looks elsewhere, and --lookback-hours 0 further back.";
}
