import type { Session, Turn } from "./session.ts";
import type { Sighting } from "./source.ts";

const PRECEDENCE = { original: 0, fork: 1, log: 2 };
/** A prompt log has no record ids. The same words at nearly the same moment are the same turn. */
const SAME_MOMENT_MS = 5000;

/** Gives each turn to the oldest session that holds it, and marks it inherited in the others. */
export function markCopies(sightings: Sighting[]): Session[] {
  const owners = new Map<string, string>();
  const parents = new Map<string, string>();
  const transcribed = new Map<string, number[]>();
  const hasLog = sightings.some(({ kind }) => kind === "log");
  const sessions = sightings.toSorted(oldestFirst).map(({ session, kind }) => {
    const claim = (turn: Turn): boolean => {
      if (owners.has(turn.id)) return false;
      owners.set(turn.id, session.id);
      if (!hasLog) return true;
      const words = `${session.cwd}\0${turn.prompt}`;
      const times = transcribed.get(words) ?? [];
      const time = Date.parse(turn.at);
      if (kind === "log") return times.every((other) => Math.abs(other - time) > SAME_MOMENT_MS);
      times.push(time);
      transcribed.set(words, times);
      return true;
    };
    const turns = session.turns.map((turn) =>
      turn.inherited || claim(turn) ? turn : { inherited: true, ...turn },
    );
    const copiedFrom = turns.map(({ id }) => owners.get(id)).find((owner) => owner && owner !== session.id);
    const parent = copiedFrom ?? session.family;
    if (parent) parents.set(session.id, parent);
    return { ...session, turns };
  });
  return sessions.map((session) =>
    parents.has(session.id) ? { ...session, family: eldestOf(session.id, parents) } : session,
  );
}

function eldestOf(id: string, parents: Map<string, string>): string {
  // A set also visits what is added to it meanwhile, and ends at a cycle.
  const line = new Set([id]);
  for (const each of line) line.add(parents.get(each) ?? each);
  return [...line].at(-1) ?? id;
}

function oldestFirst(a: Sighting, b: Sighting): number {
  return (
    PRECEDENCE[a.kind] - PRECEDENCE[b.kind] ||
    Date.parse(a.session.startedAt) - Date.parse(b.session.startedAt) ||
    a.createdAt - b.createdAt ||
    Date.parse(a.session.endedAt) - Date.parse(b.session.endedAt)
  );
}
