// What replays cost, and how many of them a night can still afford.
import {
  conversationOf,
  estimateTokens,
  isCall,
  isMoment,
  type Lesson,
  MOMENT_TOKENS,
  type Task,
} from "@ochre/lesson-mining";
import type { Replay } from "../replay/play.ts";
import type { Attempt } from "../replay/replayer.ts";
import { CASES_PER_CALL } from "../score/judge.ts";
import { mayNeedJudge } from "../score/score.ts";
import type { GatheredHistory } from "./gather.ts";
import { HANDOFF, QUIET_NIGHT_CALLS, SHARE, stepsFor, stepsPerReplay, UPKEEP } from "./limits.ts";
import type { Night } from "./open.ts";

/** Tokens of a reply to a request, of one step, and of the part of a case that the judge sees at most. */
const TOKENS = {
  typical: { reply: 250, step: 200, judged: 800 },
  most: { reply: 600, step: 400, judged: 1500 },
};
/** Most replays of a moment end after a look and a step. */
const TYPICAL_STEPS = 2;
const LONG_REPLY = 8192;

export interface Cost {
  calls: number;
  tokens: number;
}

export const addCosts = (...costs: Cost[]): Cost => ({
  calls: costs.reduce((sum, { calls }) => sum + calls, 0),
  tokens: costs.reduce((sum, { tokens }) => sum + tokens, 0),
});

export const times = (count: number, { calls, tokens }: Cost): Cost => ({
  calls: count * calls,
  tokens: count * tokens,
});

export const sizeOf = (task: Task) => estimateTokens(task.system + JSON.stringify(conversationOf(task)));

/** One replay with its judging, on average over the tasks. With no tasks, that of a moment of `momentTokens`. */
export function replayCost(
  night: Night,
  tasks: Task[],
  at: "typical" | "most",
  momentTokens = MOMENT_TOKENS,
): Cost {
  const { options, caller } = night;
  const stepOverhead = options.billing?.stepOverheadTokens ?? options.backend.stepOverheadTokens ?? 0;
  const shared = estimateTokens(night.instructionsFor()) + caller.budget.overhead();
  const { reply, step, judged } = TOKENS[at];
  const judging = (size: number) => ({ calls: 1 / CASES_PER_CALL, tokens: Math.min(judged, size + reply) });
  const ofMoment = (size: number, steps: number) =>
    times(at === "most" ? steps : Math.min(steps, TYPICAL_STEPS), {
      calls: 1,
      tokens: shared + stepOverhead + size + (at === "most" ? step : Math.min(step, size)),
    });
  const costs = tasks.map((task) => {
    const size = sizeOf(task);
    const playing = isMoment(task)
      ? ofMoment(size, stepsFor(options, task))
      : {
          calls: 1,
          tokens:
            shared +
            size +
            (at === "typical" && task.attempted_solution ? estimateTokens(task.attempted_solution) : reply),
        };
    return mayNeedJudge(task) ? addCosts(playing, judging(size)) : playing;
  });
  return costs.length > 0
    ? times(1 / costs.length, addCosts(...costs))
    : addCosts(ofMoment(momentTokens, stepsPerReplay(options)), judging(momentTokens));
}

/** What a replay took: about one call for each action or closing reply, and a share of one of the judge's. */
export const callsOf = ({ task, steps }: Attempt) =>
  steps.filter((step) => isCall(step) || step === steps.at(-1)).length +
  Number(mayNeedJudge(task)) / CASES_PER_CALL;

interface Allowance {
  /** Of the tokens that are left. */
  share?: number;
  /** For the whole night. */
  maxCalls?: number;
  at?: "typical" | "most";
}

/** How many more replays of these tasks the night can pay for. */
export function affordableReplays(night: Night, tasks: Task[], allowance: Allowance = {}): number {
  const {
    share = 1,
    maxCalls = night.inRounds ? HANDOFF.prompts : Number.POSITIVE_INFINITY,
    at = "most",
  } = allowance;
  const { budget, spending } = night.caller;
  const each = replayCost(night, tasks, at);
  // Some tokens are held back for replies that are longer than usual, and a call for the judge's last batch.
  const byTokens = (0.9 * share * budget.left() - LONG_REPLY) / each.tokens;
  return Math.max(0, Math.floor(Math.min(byTokens, (maxCalls - spending.calls - 1) / each.calls)));
}

/** How many replays the gate may plan for. A handoff asks for them all at once, so it has to allow for the longest. */
export const replaysForGate = (night: Night, tasks: Task[], maxCalls?: number) =>
  affordableReplays(night, tasks, { maxCalls, at: night.inRounds ? "most" : "typical" });

/** The limits that `replaysForGate` keeps to, for the user. */
export function describeLimit({ inRounds }: Night, maxCalls?: number): string {
  if (inRounds) return `a handoff's ${HANDOFF.prompts} prompts and max_tokens_per_night`;
  return `${maxCalls ? `the ${maxCalls} calls of a night with no new lesson and ` : ""}max_tokens_per_night`;
}

/**
 * Replays pairs for as long as their worst case fits, so that a night which runs short still reaches its verdicts.
 * The list ends where the budget does. A handoff gets one batch, which was planned for the worst case.
 */
export async function replayWithin(
  night: Night,
  replays: Replay[],
  maxCalls?: number,
): Promise<(Attempt | undefined)[]> {
  const attempts: (Attempt | undefined)[] = [];
  while (attempts.length < replays.length) {
    const rest = replays.slice(attempts.length);
    const room = night.inRounds
      ? rest.length
      : affordableReplays(
          night,
          rest.map(({ task }) => task),
          { maxCalls },
        );
    // A pair is never split.
    const count = room >= rest.length ? rest.length : room - (room % 2);
    if (count === 0) break;
    attempts.push(...(await night.replayer.replay(rest.slice(0, count))));
  }
  return attempts;
}

/** How many calls the night may spend on the rules in force. An idle night spends none. */
export function upkeepCalls(
  { settings }: Night,
  { plan }: GatheredHistory,
  { fresh, known }: { fresh: Lesson[]; known: Lesson[] },
): number {
  if (plan.sessions.length + fresh.length === 0) return 0;
  const byTokens = Math.floor((SHARE.upkeep * settings.max_tokens_per_night) / UPKEEP.tokensPerCall);
  const mining = plan.batches.length + 1 + 2 * known.length;
  // Reading a long history passes a quiet night's limit by itself.
  const isBounded = fresh.length === 0 && mining <= QUIET_NIGHT_CALLS;
  return Math.min(UPKEEP.calls, byTokens, isBounded ? QUIET_NIGHT_CALLS - mining : UPKEEP.calls);
}

/** The rounds of a handoff that one batch of replays takes. */
export const roundsPerLook = (night: Night, tasks: Task[]) =>
  (tasks.some(isMoment) ? stepsPerReplay(night.options) : 1) + Number(tasks.some(mayNeedJudge));
