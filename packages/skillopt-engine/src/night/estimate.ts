import { estimateTokens, isMoment, type Lesson, momentsOf, type Task } from "@ochre/lesson-mining";
import type { Session } from "@ochre/transcripts";
import { Stop } from "../calls/stop.ts";
import { SESSIONS_FIXED_ONCE } from "../gate/plan.ts";
import { MIN_HELD_OUT } from "../gate/run-gate.ts";
import { mean } from "../gate/samples.ts";
import type { Estimate } from "../report/report.ts";
import { formatNumber as figure } from "../report/wording.ts";
import { addCosts, type Cost, replayCost, sizeOf, times, upkeepCalls } from "./cost.ts";
import { whyUsedUp } from "./from-tasks.ts";
import { type Gathered, type GatheredHistory, gather, hostsRead } from "./gather.ts";
import { chooseLessons } from "./lessons.ts";
import {
  CLEAR_RULE_CALLS,
  HANDOFF,
  LESSONS_PER_NIGHT,
  MOMENTS_PER_BATCH,
  QUIET_NIGHT_CALLS,
  SEARCHES_PER_EDIT,
  SHARE,
  stepsPerReplay,
} from "./limits.ts";
import { type Night, openNight } from "./open.ts";
import type { History, NightOptions } from "./options.ts";

/** Rough figures from real histories. What a night finds is not known before it has read the sessions. */
const TYPICAL = {
  messagesPerLesson: 22,
  replaysPerLesson: 16,
  /** Of the remarks that the model writes and then groups. */
  tokensPerMessage: 50,
  /** Of a question's own instructions and its answer. */
  tokensPerQuestion: 800,
  /** A moment from a long session is shortened to about this. */
  longMoment: 6000,
  rules: 2,
};
/** Fewer replays than this cannot verify a rule. */
const LEAST_REPLAYS = 2 * SESSIONS_FIXED_ONCE;
const SESSIONS_SAMPLED = 5;

const NOTHING: Cost = { calls: 0, tokens: 0 };

/** Calls to the optimizer, which are shown `tokens` of the user's text between them. */
const questions = (calls: number, tokens: number): Cost => ({
  calls,
  tokens: calls * TYPICAL.tokensPerQuestion + tokens,
});

/** The reflection on `tokens` of excerpts, and the review of its rules beside the instructions. */
const wording = (night: Night, tokens: number) =>
  questions(2, tokens + estimateTokens(night.instructionsFor()));

const changesNothing = ({ settings }: Night) => !settings.evolve_memory && !settings.evolve_skill;

function costOfTasks(night: Night, tasks: Task[]): Cost {
  const { settings } = night;
  if (changesNothing(night)) return NOTHING;
  const count = (side: Task["split"]) => tasks.filter(({ split }) => split === side).length;
  const replay = replayCost(night, tasks, "typical");
  if (count("train") === 0) return times(count("val"), replay);
  if (whyUsedUp(night, tasks)) return NOTHING;
  // Tasks that are scored alike usually call for one rule.
  const kinds = new Set(tasks.map(({ judge, reference }) => JSON.stringify([judge.checks, reference]))).size;
  const rules = settings.gate_mode === "on" ? Math.min(settings.edit_budget, TYPICAL.rules, kinds) : 0;
  const perRule = Math.max(Math.min(4 * MIN_HELD_OUT, 4 * count("val")), 2 * count("val"));
  const inFull = count("train") * settings.dream_rollouts + rules * perRule;
  // Moments get only as many replays as a clear verdict needs.
  const needed = MOMENTS_PER_BATCH + rules * (count("val") + SESSIONS_FIXED_ONCE);
  const isThrifty = tasks.some(isMoment) && !night.inRounds;
  const most = isThrifty ? Math.max(needed, (rules * CLEAR_RULE_CALLS) / replay.calls) : inFull;
  const replays = Math.min(inFull, most) + 2 * count("test");
  const excerpts = count("train") * Math.min(TYPICAL.tokensPerQuestion, mean(tasks.map(sizeOf)));
  return addCosts(wording(night, excerpts), times(replays, replay));
}

/** The size of a moment that is cut two thirds of the way through a session. */
async function sampleMoment(session: Session, { readConversation }: History): Promise<number> {
  const steps = (await readConversation?.(session)) ?? [];
  const cut = Math.floor((2 * steps.length) / 3);
  const size = (entries: object[]) =>
    estimateTokens(
      JSON.stringify(entries, (key, value) => (key === "id" || key === "at" ? undefined : value)),
    );
  if (size(steps.slice(0, cut)) >= TYPICAL.longMoment) return TYPICAL.longMoment;
  const withResults = await readConversation?.(session, { resultsBefore: steps[cut]?.id });
  return Math.min(TYPICAL.longMoment, size(withResults?.slice(0, cut) ?? session.turns));
}

/** From the moments that the lessons already have, or else from a few of the sessions to be read. */
async function typicalMoment({ bank, plan, history }: GatheredHistory, lessons: Lesson[]): Promise<number> {
  const sizes = lessons.flatMap((lesson) => momentsOf(bank, lesson)).map(sizeOf);
  if (sizes.length > 0) return mean(sizes);
  const stride = Math.ceil(plan.sessions.length / SESSIONS_SAMPLED);
  for (const session of plan.sessions.filter((_, index) => index % stride === 0)) {
    // A session with more turns gives more moments.
    const size = await sampleMoment(session, history);
    sizes.push(...session.turns.map(() => size));
  }
  return sizes.length > 0 ? mean(sizes) : TYPICAL.longMoment;
}

async function costOfHistory(night: Night, gathered: GatheredHistory): Promise<Cost> {
  const { bank, plan } = gathered;
  const { settings } = night;
  if (!settings.llm_mine) return NOTHING;
  const unread = plan.batches.flat().length + bank.remarks.filter(({ compared }) => !compared).length;
  const reading = { calls: plan.batches.length, tokens: plan.tokens };
  const finding = unread > 0 ? addCosts(reading, questions(1, unread * TYPICAL.tokensPerMessage)) : NOTHING;
  // With no file to write a rule to, the night only reads.
  if (changesNothing(night)) return finding;
  const { fresh, known } = chooseLessons(night, bank);
  const expected = unread > 0 ? Math.max(1, Math.round(unread / TYPICAL.messagesPerLesson)) : 0;
  const lessons = Math.min(LESSONS_PER_NIGHT.new, fresh.length + expected);
  if (lessons + known.length === 0) return NOTHING;
  const moment = await typicalMoment(gathered, [...fresh, ...known]);
  const replay = replayCost(night, [], "typical", moment);
  if (lessons === 0) return times(QUIET_NIGHT_CALLS / replay.calls / 2, replay);

  // Each new lesson is studied, some are searched for, and the rules in force are looked after.
  const unstudied = Math.min(lessons, expected + fresh.filter(({ test }) => !test).length);
  const active = night.book.filter(({ status }) => status === "active").length;
  const calls =
    unstudied +
    Math.min(lessons, SEARCHES_PER_EDIT * settings.edit_budget) +
    Math.min(upkeepCalls(night, gathered, { fresh, known }), active && 1 + active);
  const before = addCosts(
    finding,
    questions(calls, (calls * moment) / 2),
    wording(night, (lessons * moment) / 10),
  );

  // A lesson has one moment in a session at most, and a handoff keeps room for every step of every replay.
  const sessions = new Set([...bank.sessions, ...plan.sessions].map(({ id }) => id)).size;
  const tested = settings.gate_mode === "on" ? Math.min(settings.edit_budget, lessons) : 0;
  const wanted = tested * Math.min(TYPICAL.replaysPerLesson, 2 * sessions);
  const room = night.inRounds ? (HANDOFF.prompts - before.calls) / stepsPerReplay(night.options) : wanted;
  return addCosts(before, times(Math.min(wanted, room), replay));
}

/** What the night is likely to cost, within its limits. */
export async function estimateCost(opened: Night, gathered: Gathered): Promise<Estimate> {
  const { backend, billingFor, preview } = opened.options;
  const [host] = preview && "plan" in gathered ? hostsRead(gathered.plan) : [];
  const billing = (host && billingFor?.(host)) ?? opened.options.billing;
  const night = { ...opened, options: { ...opened.options, billing } };
  const wanted =
    "tasks" in gathered ? costOfTasks(night, gathered.tasks) : await costOfHistory(night, gathered);
  const maxCalls = night.inRounds ? HANDOFF.prompts : Number.POSITIVE_INFINITY;
  const share = Math.min(1, night.settings.max_tokens_per_night / wanted.tokens, maxCalls / wanted.calls);
  const isFree = night.simulated && !preview;
  const { calls, tokens } = isFree ? NOTHING : times(share, wanted);
  return {
    calls: Math.ceil(calls),
    tokens: Math.min(night.settings.max_tokens_per_night, Math.ceil(tokens / 1000) * 1000),
    backend: billing?.name ?? backend.name,
    // Finding out who pays can start a program, which a night with nothing to do has no need of.
    ...((calls > 0 && (await billing?.describe())) || { model: backend.model ?? "", payer: "" }),
  };
}

/** A refusal, if the budget cannot pay for testing even one rule. */
export function findShortfall(night: Night, gathered: Gathered, { calls }: Estimate): Stop | undefined {
  if (calls === 0 || night.options.preview) return undefined;
  const budget = night.settings.max_tokens_per_night;
  const tasks = "tasks" in gathered ? gathered.tasks : [];
  const heldOut =
    "tasks" in gathered ? tasks.filter(({ split }) => split === "val").length : SESSIONS_FIXED_ONCE;
  const replays = night.settings.gate_mode === "on" ? Math.min(LEAST_REPLAYS, 2 * heldOut) : 0;
  const each = replayCost(night, tasks, "most").tokens;
  const instructions = estimateTokens(night.instructionsFor());
  const needed = Math.ceil((instructions + Math.max(1, replays) * each) / 0.9 / (1 - SHARE.training));
  if (needed <= budget) return undefined;
  return new Stop(
    "budget",
    `No call was made. Testing one rule takes about ${figure(needed)} tokens, and max_tokens_per_night is ${figure(budget)}. ` +
      `A replay takes up to ${figure(each)}, and your instruction files are ${figure(instructions)} of each of its calls. ` +
      "Raise that setting, or shorten those files.",
  );
}

/** What `runNight` would cost with these options, and why it would refuse, if so. Calls no model and stores nothing. */
export async function estimateNight(options: NightOptions): Promise<Estimate & { refusal?: string }> {
  const night = await openNight({ ...options, dryRun: true });
  const gathered = await gather(night);
  const estimate = await estimateCost(night, gathered);
  return { ...estimate, refusal: findShortfall(night, gathered, estimate)?.message };
}
