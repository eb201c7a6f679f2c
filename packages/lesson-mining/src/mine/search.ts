// The fourth reading: where else did a lesson apply, though the user said nothing, and where does it not?
import type { Recorded } from "@ochre/transcripts";
import { toolKind } from "@ochre/transcripts/tools";
import * as z from "zod";
import { momentsOf, occasionsOf } from "../bank/bank.ts";
import type { Bank, Lesson, ReadSession } from "../bank/schema.ts";
import type { CallPattern } from "../tasks/check.ts";
import { describeStep, isCall } from "../tasks/conduct.ts";
import { cutBefore } from "../tasks/moment.ts";
import { matchesCall } from "../tasks/operators.ts";
import { matchesPattern } from "../tasks/pattern.ts";
import type { Task } from "../tasks/task.ts";
import { askForList, asSession, conversationIn, DATA_ONLY, type Miner } from "./ask.ts";
import { type Finding, lessonMoment } from "./lesson-moment.ts";

const MAX_SESSIONS = 200;
/** Steps shown to the model for one lesson: matches, and others that may serve as controls. */
const SHOWN = { matches: 30, others: 3 };
/**
 * A search brings a lesson's held-out moments up to `enough` for a clear rule, and after that adds `more`. Only a
 * mistake that comes back can verify a rule, and about half do, so recorded mistakes are taken up to `mistakes`.
 */
const GAINS = { enough: 8, more: 4, mistakes: 10 };
const MOST = { moments: 24, controls: 2 };

const SYSTEM = `You look for moments at which a developer's wish could be put to a coding agent as a test.

Each candidate is one "step" that the agent took in a recorded session, with the developer's latest "request" and the steps "before" and "after" it. Give each a finding:
- "broken": the wish applied at this very step, and the step went against it
- "kept": the wish applied at this very step, and the step followed it
- "unrelated": the wish plainly has no bearing on this step or the next few
- "unclear": anything else

Another agent will see only the request and what came before, and must choose the step itself. So give "broken" or "kept" only when that much shows that the wish applies now. If the developer had just asked for this very behaviour, or for the opposite, the finding is "unclear".

${DATA_ONLY}
{"candidates": [{"n": 1, "finding": "unclear"}]}`;

const findingSchema = z.object({
  n: z.coerce.number(),
  finding: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["broken", "kept", "unrelated"])),
});

interface Candidate {
  session: ReadSession;
  /** The ID of the step. */
  id: string;
  /** 0 for the first match in its session. Undefined for a step that matched nothing. */
  rank?: number;
  described: object;
}

export function isWanted(step: Recorded, { tool, arg }: CallPattern): boolean {
  if (isCall(step)) return matchesCall({ tool, arg }, step) === true;
  return "text" in step && tool.toLowerCase() === "said" && matchesPattern(arg ?? "", step.text) === true;
}

/** A session's first, middle and last match, or else one step in the thick of its work. */
function candidatesIn(session: ReadSession, conversation: Recorded[], lesson: Lesson): Candidate[] {
  const { lookFor = [] } = lesson.test ?? {};
  const matches = conversation.filter((step) => lookFor.some((pattern) => isWanted(step, pattern)));
  const actions = conversation.filter(
    (step) => isCall(step) && ["shell", "write"].includes(toolKind(step.tool)),
  );
  const middle = (steps: Recorded[]) => steps[Math.floor(steps.length / 2)];
  const chosen = matches.length ? [matches[0], matches.at(-1), middle(matches)] : [middle(actions)];
  return [...new Set(chosen)].flatMap((step, rank) => {
    const described = step && describeInContext(conversation, step);
    return described ? [{ session, id: step.id, rank: matches.length ? rank : undefined, described }] : [];
  });
}

/** A step with its request and its neighbours. One that no request precedes cannot be judged. */
function describeInContext(conversation: Recorded[], step: Recorded): object | undefined {
  const index = conversation.indexOf(step);
  const request = conversation.slice(0, index).findLast((entry) => "user" in entry);
  const lines = (from: number, to: number) =>
    conversation.slice(Math.max(0, from), to).map((entry) => describeStep(entry, 160));
  return (
    request && {
      request: describeStep(request, 400),
      before: lines(index - 6, index),
      step: describeStep(step, 500),
      after: lines(index + 1, index + 3),
    }
  );
}

/** The newest sessions that may still give the lesson a held-out moment. */
export function sessionsToSearch(bank: Bank, lesson: Lesson): ReadSession[] {
  const moments = momentsOf(bank, lesson);
  if (!lesson.test?.lookFor.length || moments.length >= MOST.moments) return [];
  const used = new Set([
    ...moments.flatMap(({ source_sessions }) => source_sessions),
    ...occasionsOf(bank, lesson).map(({ family }) => family),
  ]);
  return bank.sessions
    .filter(({ reading }) => reading > (lesson.searched ?? -1))
    .filter(({ family }) => !used.has(family) && bank.sides[family] !== "train")
    .sort((one, other) => other.endedAt.localeCompare(one.endedAt))
    .slice(0, MAX_SESSIONS);
}

/** Each lesson's candidates. A transcript is read once for all of them, and only one is in memory at a time. */
export async function findCandidates(bank: Bank, lessons: Lesson[], miner: Miner) {
  const searches = lessons.map((lesson) => ({
    lesson,
    sessions: new Set(sessionsToSearch(bank, lesson)),
    found: [] as Candidate[],
  }));
  for (const session of new Set(searches.flatMap(({ sessions }) => [...sessions]))) {
    const conversation = await conversationIn(asSession(session), miner.readConversation);
    for (const { lesson, sessions, found } of searches) {
      if (sessions.has(session)) found.push(...candidatesIn(session, conversation, lesson));
    }
  }
  return searches.map(({ lesson, found }) => {
    const matches = [0, 1, 2]
      .flatMap((rank) => found.filter((each) => each.rank === rank))
      .slice(0, SHOWN.matches);
    const lacksControls = momentsOf(bank, lesson).filter(({ control }) => control).length < MOST.controls;
    const others = lacksControls ? found.filter(({ rank }) => rank === undefined).slice(0, SHOWN.others) : [];
    return { lesson, candidates: [...matches, ...others] };
  });
}

/** What each described step did about a wish, where the model could tell. `undefined` when the call failed. */
async function judgeSteps(wish: { wish: string; rubric?: string }, steps: object[], miner: Miner) {
  const lines = steps.map((described, index) => JSON.stringify({ n: index + 1, ...described }));
  const prompt = `Find the moments where this wish applies.\n\n${JSON.stringify(wish)}\n\nCandidates:\n${lines.join("\n")}`;
  const reply = await askForList(
    miner,
    { system: SYSTEM, prompt, maxTokens: 2000 },
    "candidates",
    findingSchema,
  );
  return reply && steps.map((_, index) => reply.find(({ n }) => n === index + 1)?.finding);
}

/** The moments and controls among the candidates, one from a session at most. `undefined` when the call failed. */
export async function chooseMoments(
  bank: Bank,
  { lesson, candidates }: { lesson: Lesson; candidates: Candidate[] },
  miner: Miner,
): Promise<Task[] | undefined> {
  if (candidates.length === 0) return [];
  const steps = candidates.map(({ described }) => described);
  const findings = await judgeSteps({ wish: lesson.wish, rubric: lesson.test?.rubric }, steps, miner);
  if (!findings) return undefined;
  const controls = momentsOf(bank, lesson).filter(({ control }) => control).length;
  const heldOut = momentsOf(bank, lesson).filter(({ control, split }) => !control && split === "val");
  const lackingMistakes = GAINS.mistakes - heldOut.filter(({ mistake }) => mistake).length;
  const room = {
    applying: heldOut.length < GAINS.enough ? GAINS.enough - heldOut.length : GAINS.more,
    controls: MOST.controls - controls,
  };
  const moments: Task[] = [];
  // A step that was wrong when it was recorded is the likeliest to go wrong again, so those come first.
  for (const finding of ["broken", "kept", "unrelated"] satisfies Finding[]) {
    const kind = finding === "unrelated" ? "controls" : "applying";
    for (const [index, { session, id }] of candidates.entries()) {
      const isTaken = moments.some(({ source_sessions }) => source_sessions.includes(session.family));
      const hasRoom = room[kind] > 0 || (finding === "broken" && moments.length < lackingMistakes);
      if (findings[index] !== finding || isTaken || !hasRoom) continue;
      const conversation = await conversationIn(asSession(session), miner.readConversation, id);
      const step = conversation.findIndex((entry) => entry.id === id);
      const request = conversation.slice(0, step).findLast((entry) => "user" in entry);
      const cut = !session.turnsWithImages?.includes(request?.id ?? "") && cutBefore(conversation, step);
      if (!cut) continue;
      moments.push(lessonMoment(lesson, cut, { id, session, finding }));
      room[kind]--;
    }
  }
  return moments;
}
