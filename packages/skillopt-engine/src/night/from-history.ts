// Rules from the user's sessions: find the lessons, then give each its moments and its rule.
import {
  type Bank,
  findLessons,
  findMoments,
  type Lesson,
  type Miner,
  momentsOf,
  occasionsOf,
} from "@ochre/lesson-mining";
import { Stop, sideBySide } from "../calls/stop.ts";
import type { Candidate, Refusal } from "../consolidate/candidate.ts";
import { IN_FORCE } from "../consolidate/plan.ts";
import { hasNewEvidence } from "../gate/run-gate.ts";
import { count } from "../report/wording.ts";
import { type BankChoice, type LessonRecord, writeBank } from "../state.ts";
import { chooseRules } from "./choose-rules.ts";
import { upkeepCalls } from "./cost.ts";
import { type Drafts, notRefused } from "./drafts.ts";
import { toGateRule } from "./gate-rules.ts";
import { type GatheredHistory, whyNothingToRead } from "./gather.ts";
import { chooseLessons, otherProjectOf, ruleFor, testedCandidate, wasRepeated } from "./lessons.ts";
import { SEARCHES_PER_EDIT } from "./limits.ts";
import type { Night } from "./open.ts";
import { surveyRules } from "./upkeep/survey.ts";
import { rulesAsLessons } from "./upkeep/watched.ts";
import { wordRules } from "./word-rules.ts";

export async function draftFromHistory(night: Night, gathered: GatheredHistory): Promise<Drafts> {
  const { history } = gathered;
  const miner: Miner = {
    ask: (request) => night.caller.ask("mine", request),
    readConversation: history.readConversation,
    feedback: history.feedback,
  };
  const read = await readSessions(night, gathered, miner);
  await keepBank(night, history, read.bank);

  const { fresh, known } =
    night.documents.length > 0 ? chooseLessons(night, read.bank) : { fresh: [], known: [] };
  if (fresh.length > 0) night.announce("reflect", `${fresh.length} lessons`);
  const searched = [...fresh.slice(0, SEARCHES_PER_EDIT * night.settings.edit_budget), ...known];
  const [[bank, worded], survey] = await sideBySide(
    sideBySide(
      findMoments(read.bank, [...fresh, ...known], miner, searched),
      wordRules(night, read.bank, fresh),
    ),
    surveyRules(night, read.bank, [...fresh, ...known], upkeepCalls(night, gathered, { fresh, known })),
  );
  await keepBank(night, history, bank);

  const retests = known
    .flatMap((lesson) => testedCandidate(night, bank, lesson) ?? [])
    .filter((candidate) => hasNewEvidence(toGateRule(night, candidate)));
  const passed = notRefused(worded.candidates, worded.refusals).map((candidate) => ({
    ...candidate,
    tasks: bank.tasks.filter(({ lesson }) => lesson === candidate.lesson),
  }));
  const { candidates, waiting } = chooseRules(night, passed, retests);
  const refusals = [...worded.refusals, ...waiting];
  const lessons = recordLessons(night, bank, { fresh, candidates, refusals });
  return {
    candidates,
    refusals,
    tasks: [...fresh, ...known].flatMap((lesson) => momentsOf(bank, lesson)),
    whyNone: whyNoRule(night, gathered, bank, Object.keys(lessons).length),
    onlyRetests: passed.length === 0,
    mined: { choice: history, bank, lessons, survey, cursor: read.isWhole ? gathered.cursor : undefined },
    notes: [...read.notes, ...worded.notes],
  };
}

async function readSessions(night: Night, { bank, plan, history }: GatheredHistory, miner: Miner) {
  night.announce("mine", `${plan.messages.length} messages in ${plan.sessions.length} sessions`);
  const options = {
    valFraction: night.settings.val_fraction,
    projectOf: history.projectOf,
    rules: rulesAsLessons(night),
    maxCalls: night.inRounds ? 1 : undefined,
  };
  const { bank: next, unread } = await findLessons(bank, plan, miner, options);
  const asked = new Set(plan.batches.flat().map(({ session }) => session));
  if (unread.length > 0 && unread.length === asked.size) {
    const cause = night.caller.failures.at(-1) ?? "Its answers were not the JSON that was asked for.";
    throw new Stop("failed", `The model gave no usable reading of the sessions. ${cause}`, "mine");
  }
  const uncompared = next.remarks.filter(({ compared }) => !compared).length;
  const notes = [
    unread.length > 0 &&
      `The model gave no usable answer for ${unread.length} session(s). The next night reads them again.`,
    uncompared > 0 &&
      `${night.inRounds ? "This handoff had no room, or no usable answer, for the" : "The model gave no usable"} grouping of ${uncompared} remark(s). The next night asks again.`,
  ].filter((note) => note !== false);
  return { bank: next, isWhole: unread.length + plan.postponed.length === 0, notes };
}

/** What mining has paid for is stored at once. A handoff stores it at the end, since its rounds must all start alike. */
async function keepBank(night: Night, choice: BankChoice, bank: Bank): Promise<void> {
  const { options, state, inRounds, simulated } = night;
  if (options.dryRun || inRounds || simulated) return;
  await writeBank(options.stateDir, state, choice, bank);
  await night.kept?.forget("mine");
}

/** What has come of each lesson that came up or was worked on tonight. */
function recordLessons(
  night: Night,
  bank: Bank,
  { fresh, candidates, refusals }: { fresh: Lesson[]; candidates: Candidate[]; refusals: Refusal[] },
): Record<string, LessonRecord> {
  const outcomeOf = (lesson: Lesson): Omit<LessonRecord, "occasions"> | undefined => {
    const earlier = night.experience.lessons[lesson.id];
    const tested = candidates.find((candidate) => candidate.lesson === lesson.id);
    if (tested) return { edit: tested.edit, status: "tested" };
    const { candidate, ...refusal } = refusals.find((each) => each.candidate.lesson === lesson.id) ?? {};
    if ("status" in refusal) return { edit: candidate?.edit, ...refusal };
    if (fresh.includes(lesson)) return { status: "refused", reason: "The reflection found no rule in it." };
    const rule = ruleFor(night, lesson);
    if (!wasRepeated(night, bank, lesson) || rule?.status === "rejected") return undefined;
    if (rule?.status === "active") {
      const isIgnored = occasionsOf(bank, lesson).some(({ at }) => at > (rule.activatedAt ?? ""));
      return isIgnored ? { status: "already_there", reason: IN_FORCE, instruction: rule.text } : undefined;
    }
    if (earlier?.status === "tested") return earlier;
    const other = otherProjectOf(night, bank, lesson);
    const reason = other ? `It came up only in ${other}. Run a night there.` : "A later night takes it up.";
    return { status: "waiting", reason };
  };
  return Object.fromEntries(
    bank.lessons.flatMap((lesson) => {
      const outcome = outcomeOf(lesson);
      return outcome ? [[lesson.id, { ...outcome, occasions: occasionsOf(bank, lesson).length }]] : [];
    }),
  );
}

function whyNoRule(
  { documents, rules }: Night,
  gathered: GatheredHistory,
  bank: Bank,
  lessons: number,
): string {
  const sessions = gathered.plan.sessions.length;
  const pending = rules.filter(({ status }) => status === "pending").length;
  const waiting =
    pending > 0 ? ` ${pending} rule(s) from earlier nights are waiting for \`ochre review\`.` : "";
  if (documents.length === 0) return "evolve_skill and evolve_memory are both off.";
  if (lessons > 0) return `${count(lessons, "lesson")} came up, with no new rule to test.${waiting}`;
  if (sessions > 0) {
    const singles = bank.remarks.filter(({ lesson }) => !lesson).length;
    return `No new lesson in ${count(sessions, "session")}. The bank keeps ${count(singles, "single remark")}, in case of a repeat.${waiting}`;
  }
  return whyNothingToRead(bank, gathered.harvest.older) + waiting;
}
