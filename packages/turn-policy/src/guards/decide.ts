import {
  filesCreatedBy,
  type Guard,
  type GuardRule,
  hasPassedAfter,
  readAcceptedGuards,
  readCall,
  readEnforcedGuards,
  recordGuardEvent,
  situationOnDisk,
  stopsCall,
} from "@ochre/rulebook/guards";
import { findProject } from "@ochre/session-state";
import { recordFailure } from "../diagnostics.ts";
import type { CallEnd, CallStart, Host, Session, Verdict } from "../events.ts";
import { SessionNotes } from "./session-notes.ts";
import { switchesGuards } from "./switching.ts";

const placeOf = ({ env }: Host, { cwd }: Session) => ({ project: findProject(env, cwd), env });

/** A guard stops this many calls within the time. The next one is for the user to decide. */
const PATIENCE = { stops: 2, milliseconds: 10 * 60_000 };

export function decideCall(host: Host, { session, call: given }: CallStart): Verdict {
  const place = placeOf(host, session);
  const canAsk = host.asksUser && !session.headless;
  const call = readCall(given, session.cwd, place.env.HOME);
  if (switchesGuards(call, place)) {
    return canAsk
      ? { ask: "Ochre: this would change your guards. Allow it only if you asked for that." }
      : {
          stop: "Ochre stopped this call: only the user switches guards on or off, or pauses them. If they want that, give them the command to run themselves. Typing /guards pause pauses all guards for this session.",
        };
  }
  const notes = new SessionNotes(place.env, session.id);
  if (notes.isPaused) return {};
  const situation = situationOnDisk(place, notes);
  const accepted = readAcceptedGuards(place);
  // Reading the whole book is the slowest step, so it waits for a match.
  const isMatch = accepted.some((guard) => stopsCall(guard, call, { ...situation, isGlobal: true }));
  const { guards = [], problem } = isMatch ? readEnforcedGuards(place) : {};
  if (problem) recordFailure(host, "tool_call", problem);
  const rules = guards.filter(({ guard, scope }) =>
    stopsCall(guard, call, { ...situation, isGlobal: scope === "global" }),
  );
  const since = Date.now() - PATIENCE.milliseconds;
  const isStuck = rules.some(({ id, guard }) => notes.countStops(id, guard.unless, since) >= PATIENCE.stops);
  const newFiles = ({ path }: Guard) => (path ? filesCreatedBy(call, path, situation) : []);
  try {
    for (const about of accepted.filter(({ existing }) => existing).flatMap(newFiles))
      notes.add({ kind: "created", about });
    const event = { at: new Date().toISOString(), session: session.id ?? "" };
    if (call.isUnparsed && accepted.length > 0) recordGuardEvent(place, event);
    for (const { id } of rules) {
      // A call that is put to the user may well run.
      if (!(isStuck && canAsk)) recordGuardEvent(place, { id, ...event });
      notes.add({ kind: "stop", about: id });
    }
  } catch (error) {
    // The guard holds even where its stop cannot be counted.
    recordFailure(host, "tool_call", error);
  }
  if (rules.length === 0) return {};
  if (isStuck) return handOver(rules, canAsk);
  const onNewFile = rules.find(({ guard }) => !guard.existing && newFiles(guard).length > 0);
  return onNewFile ? stopNewFile(rules, onNewFile) : { stop: explain(rules) };
}

/** The guard's message may ask for the very file that it stops, as "Add a new migration" does. */
function stopNewFile(rules: GuardRule[], { id, guard }: GuardRule): Verdict {
  const remedy =
    "To allow new files there, add the guard again with --existing. /guards pause pauses guards for this session.";
  return {
    stop: `${explain(rules)}\nIt covers new files too. If the rule itself calls for this file, do not try again, but tell the user: "${remedy}"`,
    notice: `Ochre: your guard ${id} stopped the agent from creating a file in ${guard.path}. ${remedy}`,
  };
}

function explain(rules: GuardRule[]): string {
  const lines = rules.map(({ id, text, guard }) => {
    const how = ` Run \`${guard.unless}\` alone or before &&, since a pipe or a later command hides its exit code.`;
    return `Ochre guard ${id} stopped this call, and nothing of it ran. ${text}${guard.unless ? how : ""}`;
  });
  return `${lines.join("\n")}\nThis is the user's rule, so do not work around it.`;
}

function handOver(rules: GuardRule[], canAsk: boolean | undefined): Verdict {
  const which = rules.map(({ id, text }) => `${id} (${text})`).join(" and ");
  const told = `Ochre: the agent keeps running into your guard ${which}. Type /guards pause to pause guards for this session.`;
  if (canAsk) return { ask: told };
  return {
    stop: `${explain(rules)}\nIt has stopped you several times. Do not try again: end your turn and ask the user how to go on. They can type /guards pause to let such calls through.`,
    notice: told,
  };
}

/** Keeps whether each awaited command stands as succeeded since the last edit. */
export function noteCall(host: Host, { session, call: given, failed }: CallEnd): void {
  const place = placeOf(host, session);
  const awaited = new Set(readAcceptedGuards(place).flatMap(({ unless }) => unless ?? []));
  const { actions, proven } = readCall(given, session.cwd, place.env.HOME);
  const notes = new SessionNotes(place.env, session.id);
  const situation = situationOnDisk(place, notes);
  for (const about of awaited) {
    const passed = hasPassedAfter(about, actions, failed ? [] : proven, situation);
    if (passed !== notes.hasPassed(about)) notes.add({ kind: passed ? "passed" : "stale", about });
  }
}
