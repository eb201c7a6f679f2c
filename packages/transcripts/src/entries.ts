import { redact } from "@ochre/redact";
import { admit, cut, openingOf } from "./intake.ts";
import { wordsOf } from "./said.ts";
import { LEFT_OUT } from "./secrets/output.ts";
import { mapStrings, withholdSecrets } from "./secrets/withhold.ts";
import type { Recorded } from "./session.ts";
import { REJECTED, type Result, type Step, type Timeline } from "./timeline.ts";
import type { Entry } from "./tools/index.ts";

const CALLS_WITH_RESULTS = 40;
/** Redacting results is most of the work, and a replay has room for few long ones: those of the latest calls. */
const LONG_RESULTS = { count: 6, length: 8000 };
const EARLIER_RESULT_LENGTH = 1200;
/** For each text, and each string of an input. */
const MAX_LENGTH = 20_000;
const CUT_NOTE = "\n[cut]";
/** Without it, a replay would edit files where the recorded agent could not. */
const PLAN_MODE_NOTE =
  "\n\n(Sent in plan mode: until the user approves a plan through ExitPlanMode, change nothing but the plan file.)";

export interface ConversationOptions {
  /** The ID of an entry. The 40 calls before it come with their results. */
  resultsBefore?: string;
  /** Every call says where it ran, and whether it failed or was rejected. */
  circumstances?: boolean;
}

export const needsResults = ({ resultsBefore, circumstances = false }: ConversationOptions) =>
  resultsBefore !== undefined || circumstances;

type Request = { id: string; time?: number; user: string };
type Placed = (Step | Request) & { position: number };
type Call = Extract<Placed, { tool: string }>;

/** The whole conversation in order, redacted, without the contents of files that hold secrets. */
export function entriesOf(
  timeline: Timeline,
  { resultsBefore, circumstances }: ConversationOptions,
): Recorded[] {
  const steps = Array.from({ length: timeline.position }, (_, position) => timeline.stepsAt(position)).flat();
  // The sort is stable, so a request stays ahead of the steps at its position.
  const all: Placed[] = [...requestsOf(timeline), ...steps].sort((a, b) => a.position - b.position);
  const end = all.findIndex(({ id }) => id === resultsBefore);
  const calls = all.slice(0, Math.max(end, 0)).filter((entry) => "tool" in entry);
  const results = findResults(timeline, calls.slice(-CALLS_WITH_RESULTS));
  const latest: Placed[] = calls.slice(-LONG_RESULTS.count);
  const failures = circumstances ? findFailures(timeline) : undefined;

  let time = all.find((entry) => entry.time)?.time ?? 0;
  return all.map((entry) => {
    time = entry.time ?? time;
    const about = { id: entry.id, at: new Date(time).toISOString() };
    if ("user" in entry) return { ...about, user: entry.user };
    if ("text" in entry) return { ...about, text: capped(redact(entry.text)) };
    const limit = latest.includes(entry) ? LONG_RESULTS.length : EARLIER_RESULT_LENGTH;
    const where = failures && { cwd: entry.cwd, branch: entry.branch, ...failures.get(entry.id) };
    return { ...about, ...where, ...admitCall(entry, results.get(entry), limit) };
  });
}

function admitCall({ tool, input }: Call, result: Result | undefined, limit: number): Entry {
  const opening = result && openingOf(result.text, limit);
  const safe = withholdSecrets({ tool, input, result: opening });
  const call = { tool: safe.tool, input: mapStrings(safe.input, (text) => capped(text)) };
  if (!result || safe.result === undefined) return call;
  const wasCut = opening !== result.text && safe.result !== LEFT_OUT;
  const text = wasCut ? cut(safe.result, limit) + CUT_NOTE : capped(safe.result, limit);
  return { ...call, result: text, ...(result.failed && { failed: true }) };
}

function requestsOf(timeline: Timeline): (Request & { position: number })[] {
  const cues = timeline.marks.filter((mark) => mark.kind === "cue");
  const marks = [...wordsOf(timeline), ...cues].sort((a, b) => a.order - b.order);
  return marks.flatMap((mark) => {
    const { position } = mark;
    if (mark.kind === "words") {
      const typed =
        mark.via === "command" && mark.command ? `/${admit(mark.command, 200)} ${mark.text}` : mark.text;
      const user = mark.inPlanMode ? typed + PLAN_MODE_NOTE : typed;
      return [{ id: mark.id, time: mark.time, user, position }];
    }
    if (!mark.request) return [];
    const { id, time, text } = mark.request;
    return [{ id, time, user: admit(text, MAX_LENGTH), position }];
  });
}

function findResults(timeline: Timeline, calls: Call[]): Map<Placed, Result> {
  const found = new Map<Placed, Result>();
  const last = calls.at(-1);
  if (!calls[0] || !last) return found;
  for (const result of timeline.resultsAfter(calls[0].position)) {
    // Pairing backwards finds the very call, so a file's contents never land on another call.
    const owner = timeline.findCall(result.key, result.position);
    const call = calls.find(({ id }) => id === owner?.id);
    if (call && !found.has(call)) found.set(call, result);
    if (found.size === calls.length || result.position > last.position + CALLS_WITH_RESULTS) break;
  }
  return found;
}

/** By the ID of the call. */
function findFailures(timeline: Timeline): Map<string | undefined, { failed: true; rejected: boolean }> {
  return new Map(
    [...timeline.resultsAfter(-1)]
      .filter(({ failed }) => failed)
      .map(({ key, position, text }) => [
        timeline.findCall(key, position)?.id,
        { failed: true, rejected: text === REJECTED },
      ]),
  );
}

function capped(text: string, limit = MAX_LENGTH): string {
  return text.length > limit ? cut(text, limit) + CUT_NOTE : text;
}
