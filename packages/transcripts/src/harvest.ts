import { setImmediate } from "node:timers/promises";
import { openCache } from "./cache.ts";
import { markCopies } from "./forks.ts";
import { createScope, type Scope } from "./scope.ts";
import type { Session } from "./session.ts";
import {
  countFailure,
  type HistoryFile,
  nothingSkipped,
  type Places,
  type Sighting,
  type Skipped,
} from "./source.ts";
import { sourcesOf } from "./sources/all.ts";
import { CLOCK_SLACK_MS } from "./time.ts";
import type { Host } from "./tools/index.ts";

export interface HarvestOptions extends Places {
  /** `auto` merges the history of every host. */
  source: Host | Host[] | "auto";
  /** Project folders. Sessions begun in their subfolders and git worktrees belong to them. */
  projects: "all" | string[];
  /** Only sessions in which something was typed later than this. They come with their earlier turns. */
  since?: Date;
  /** Claude Code and opencode sessions that are read however old they are, and come first. */
  wanted?: (sessionId: string) => boolean;
  /** Also a person's sessions that hold work but no typed words, such as one that carries out a re-sent plan. */
  untyped?: boolean;
  /** May be `Infinity`. */
  maxSessions: number;
  /** Where to keep redacted digests, so that unchanged files are not read again. */
  cacheFile?: string;
  signal?: AbortSignal;
}

export interface Harvest {
  /** The wanted ones, then the newest. */
  sessions: Session[];
  skipped: Skipped;
  /** More sessions matched than `maxSessions`. */
  capped: boolean;
  /** Sessions left out because a program, not a person, wrote their prompts. */
  headless: number;
  /** About how many more sessions of the projects lie before `since`. Most are counted without being read. */
  older?: number;
}

/** Files are read synchronously, which is faster; signal handlers get their turn this often. */
const BREATHE_EVERY_MS = 50;

/** Reads what people typed to their coding agents, and the answers. Writes nothing but `cacheFile`. */
export async function harvest(options: HarvestOptions): Promise<Harvest> {
  const { maxSessions, signal, wanted = () => false } = options;
  signal?.throwIfAborted();
  const since = options.since?.getTime() ?? Number.NEGATIVE_INFINITY;
  const scope = createScope(options.projects);
  const cache = openCache(options.cacheFile, scope);
  const skipped = nothingSkipped();
  const sightings: Sighting[] = [];
  const endings: number[] = [];
  let headless = 0;
  let older = 0;
  let breathedAt = Date.now();

  /** Whether no file as old as this one could add a session. */
  function isPastLimits({ modifiedAt }: HistoryFile): boolean {
    const latest = modifiedAt + CLOCK_SLACK_MS;
    const overflows = (times: number[]) => times.filter((ending) => ending > latest).length > maxSessions;
    // The plain count comes first because it is cheap; it includes forks that will be dropped.
    const mayBeFull = endings.length > maxSessions && overflows(endings);
    return (
      latest <= since || (mayBeFull && overflows(select(markCopies(sightings), since, wanted).map(endingOf)))
    );
  }

  let onlyWanted = false;
  for (const file of await listNewestFirst(options, scope, skipped)) {
    onlyWanted ||= isPastLimits(file);
    if (onlyWanted && !(file.sessionId && wanted(file.sessionId))) {
      if (file.modifiedAt + CLOCK_SLACK_MS <= since && file.seemsInScope()) older++;
      continue;
    }

    const digest = await cache.digestOf(file).catch((error) => countFailure(error, skipped));
    if (digest) {
      sightings.push(...digest.sightings);
      endings.push(...digest.sightings.map(({ session }) => endingOf(session)));
      headless += digest.headless;
      for (const [reason, count] of Object.entries(digest.skipped)) skipped[reason as keyof Skipped] += count;
    }
    if (Date.now() - breathedAt > BREATHE_EVERY_MS) breathedAt = await setImmediate(Date.now());
    signal?.throwIfAborted();
  }

  cache.save();
  const all = markCopies(sightings);
  const sessions = select(all, since, wanted);
  older += all.filter((session) => typedAfter(Number.NEGATIVE_INFINITY, session)).length - sessions.length;
  if (options.untyped)
    sessions.push(...all.filter((each) => each.turns.length === 0 && endingOf(each) > since));
  return {
    sessions: sessions.slice(0, maxSessions),
    skipped,
    capped: sessions.length > maxSessions,
    headless,
    older,
  };
}

async function listNewestFirst(
  options: HarvestOptions,
  scope: Scope,
  skipped: Skipped,
): Promise<HistoryFile[]> {
  const lists = await Promise.all(sourcesOf(options.source).map(({ list }) => list(options, scope, skipped)));
  return lists.flatMap((files) => [...files]).sort((a, b) => b.modifiedAt - a.modifiedAt);
}

const endingOf = (session: Session) => Date.parse(session.endedAt);

const typedAfter = (time: number, { turns }: Session) =>
  turns.some((turn) => !turn.inherited && Date.parse(turn.at) > time);

function select(all: Session[], since: number, isWanted: (sessionId: string) => boolean): Session[] {
  const sessions = all.toSorted((a, b) => endingOf(b) - endingOf(a) || (a.id < b.id ? -1 : 1));
  const wanted = sessions.filter(
    (session) => isWanted(session.id) && typedAfter(Number.NEGATIVE_INFINITY, session),
  );
  return [...new Set([...wanted, ...sessions.filter((session) => typedAfter(since, session))])];
}
