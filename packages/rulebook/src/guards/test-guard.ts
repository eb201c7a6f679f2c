import { findProjectRoot, listWorktrees } from "@ochre/instruction-files/project";
import { readPrompt } from "@ochre/prompt-reading";
import type { Recorded, Session } from "@ochre/transcripts";
import { subjectOf, type ToolCall, toolKind } from "@ochre/transcripts/tools";
import type { Place } from "../place.ts";
import { readCall } from "./call.ts";
import type { Guard } from "./guard.ts";
import { filesCreatedBy, hasPassedAfter, type Situation, stopsCall } from "./match.ts";

/** A session with its conversation, read with `circumstances`. */
export interface Recording {
  session: Session;
  conversation: Recorded[];
}

interface RecordedStop {
  session: string;
  at: string;
  tool: string;
  subject: string;
  objected: boolean;
  /** What the user said at the call, or else next. */
  reaction?: string;
}

export interface GuardTest {
  sessions: number;
  calls: number;
  /** The calls that are shell lines, and those of them that could not be parsed. */
  commands: number;
  unparsed: number;
  /** Calls that a guard with a branch fits in all else, but whose branch was not recorded. */
  unknownBranch: number;
  /** Stops by a guard with `unless` that came after a run of that command whose exit code was hidden. */
  unproven: number;
  stopped: number;
  /** Those that the user is known to have objected to. There may be more. */
  objected: number;
  stops: RecordedStop[];
}

interface Options extends Pick<Place, "project" | "env"> {
  /** Whether a turn is known to object to a call, which then counts however many steps lie between them. */
  objectsTo?: (turnId: string, call: ToolCall) => boolean;
  /** The sessions are those of many projects, so a path is read from the root of each. */
  everywhere?: boolean;
}

/** A correction is taken to be about one of this many calls before it. */
const CALLS_IN_VIEW = 5;

/** Which recorded calls a guard would have stopped. A call that forks share counts once. */
export function testGuard(guard: Guard, recordings: Iterable<Recording>, options: Options): GuardTest {
  const counts = { sessions: 0, calls: 0, commands: 0, unparsed: 0, unknownBranch: 0, unproven: 0 };
  const stops: RecordedStop[] = [];
  const seen = new Set<string>();
  const home = options.env?.HOME;
  for (const recording of recordings) {
    const { session, conversation } = recording;
    const roots = listWorktrees(
      options.everywhere ? findProjectRoot(session.cwd, home ?? "") : options.project,
    );
    // `ran` is what `passed` would be if no pipe or later command had hidden an exit code.
    let [passed, ran] = [false, false];
    const created = new Set<string>();
    counts.sessions++;
    for (const [index, entry] of conversation.entries()) {
      if (!("tool" in entry)) continue;
      const call = readCall(entry, entry.cwd ?? session.cwd, home);
      const situation: Situation = {
        roots,
        home,
        isGlobal: options.everywhere,
        branchAt: () => entry.branch,
        hasPassed: () => passed,
        locate: (write) => [{ ...write, exists: write.kind !== "put" }],
        wasCreated: (path) => created.has(path),
      };
      const ifRunsCounted = { ...situation, hasPassed: () => ran };
      const key = `${entry.id} ${entry.at}`;
      if (!seen.has(key)) {
        seen.add(key);
        counts.calls++;
        if (toolKind(entry.tool) === "shell") counts.commands++;
        if (call.isUnparsed) counts.unparsed++;
        if (stopsCall(guard, call, situation)) {
          const about = { session: session.id, at: entry.at, tool: entry.tool, subject: subjectOf(entry) };
          stops.push({ ...about, ...findObjection(recording, index, options) });
          if (guard.unless && !stopsCall(guard, call, ifRunsCounted)) counts.unproven++;
        } else if (
          guard.branch &&
          !entry.branch &&
          stopsCall({ ...guard, branch: undefined }, call, situation)
        )
          counts.unknownBranch++;
      }
      const didNothing = entry.rejected || (entry.failed && toolKind(entry.tool) !== "shell");
      if (didNothing) continue;
      if (guard.path && guard.existing)
        for (const path of filesCreatedBy(call, guard.path, situation)) created.add(path);
      if (!guard.unless) continue;
      const commands = call.actions.flatMap(({ command }) => command ?? []);
      passed = hasPassedAfter(guard.unless, call.actions, entry.failed ? [] : call.proven, situation);
      ran = hasPassedAfter(guard.unless, call.actions, entry.failed ? [] : commands, ifRunsCounted);
    }
  }
  return { ...counts, stopped: stops.length, objected: stops.filter((stop) => stop.objected).length, stops };
}

function findObjection({ session, conversation }: Recording, index: number, { objectsTo }: Options) {
  const call = conversation[index] as Recorded;
  const end = conversation.findIndex((entry, at) => at > index && "user" in entry);
  const next = session.turns.find(({ id }) => id === conversation[end]?.id);
  const direct = session.turns.find(
    ({ via, answers }) => answers === call.id && (via === "rejection" || via === "interruption"),
  );
  const isInView = conversation.slice(index, end).filter((entry) => "tool" in entry).length <= CALLS_IN_VIEW;
  const isCorrection = next && readPrompt(next.prompt) === "correction";
  const isKnown = next && "tool" in call && objectsTo?.(next.id, call);
  return {
    objected: Boolean(direct || call.rejected || isKnown || (isInView && isCorrection)),
    reaction: (direct ?? next)?.prompt,
  };
}

export function describeGuardTest({
  sessions,
  calls,
  stopped,
  objected,
}: Pick<GuardTest, "sessions" | "calls" | "stopped" | "objected">): string {
  const count = (number: number, noun: string) =>
    `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const found = `It would have stopped ${stopped} of ${count(calls, "recorded call")} in ${count(sessions, "session")}.`;
  if (stopped === 0) return found;
  if (objected === 0) return `${found} No objection of yours to them was recognised.`;
  return `${found} You had objected to ${objected < stopped ? "at least " : ""}${objected} of them.`;
}
