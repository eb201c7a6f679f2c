// The rules in force, each with what is known about it and the sessions that bear on it.
import { type Bank, type Lesson, type ReadSession, type Remark, turnOf } from "@ochre/lesson-mining";
import { redact } from "@ochre/redact";
import { type Rule, ruleId } from "@ochre/rulebook";
import type { Holding, Watch } from "../../upkeep-state.ts";
import type { Night } from "../open.ts";
import { lessonOf } from "./lesson-of.ts";

export interface Watched {
  rule: Rule;
  watch: Watch;
}

/** A rule that was typed into a file has never been redacted. */
export const textToSend = ({ text }: Rule) => redact(text);

/** The active guards that enforce a rule: itself, or those that were proposed for its lesson. */
export const guardsOf = (rules: Rule[], rule: Rule) =>
  rules.filter((other) => other.guard && other.status === "active" && lessonOf(other) === lessonOf(rule));

/** The pending guard for a rule, or the pending rule that would end it. */
export const proposalFor = (rules: Rule[], rule: Rule) =>
  rules.find(
    (other) =>
      other.status === "pending" &&
      (other.guard ? lessonOf(other) === lessonOf(rule) : other.replaces === rule.text),
  );

/** The texts of the rules that a pending rule would end. */
export const replacedByPending = (rules: Rule[]) =>
  rules.flatMap(({ status, replaces }) => (status === "pending" && replaces) || []);

/** The active rules. A guard that enforces one of the others is counted with that one. */
function inForce(rules: Rule[]): Rule[] {
  const active = rules.filter(({ status }) => status === "active");
  const worded = new Set(active.filter(({ guard }) => !guard).map(lessonOf));
  return active.filter((rule) => !rule.guard || !worded.has(lessonOf(rule)));
}

export const rulesAsLessons = ({ book }: Night): Lesson[] =>
  inForce(book).map((rule) => ({ id: lessonOf(rule), wish: textToSend(rule), scope: rule.scope }));

/** A new wording may ask for something else, so its counts start afresh. */
export function watchRules({ book, upkeep, startedAt }: Night): Watched[] {
  return inForce(book).map((rule) => {
    const [earlier, wording] = [upkeep.watches[rule.id], ruleId(rule.text)];
    if (earlier?.wording === wording) return { rule, watch: earlier };
    const isReworded = earlier !== undefined;
    return {
      rule,
      watch: { wording, seenAt: startedAt.toISOString(), isReworded, sessions: {}, existed: [] },
    };
  });
}

export function startOf({ rule: { activatedAt }, watch }: Watched): Pick<Holding, "since" | "event"> {
  if (watch.isReworded && watch.seenAt > (activatedAt ?? ""))
    return { since: watch.seenAt, event: "reworded" };
  return activatedAt
    ? { since: activatedAt, event: "adopted" }
    : { since: watch.seenAt, event: "first seen" };
}

export const lessonsOf = ({ rule, watch }: Watched) =>
  [lessonOf(rule), watch.description?.lesson ?? []].flat();

/** The user's remarks on these lessons, oldest first, and one for each message. */
export function remarksOn({ remarks }: Bank, lessons: string[]): Remark[] {
  const about = remarks.filter(({ lesson }) => lesson && lessons.includes(lesson));
  return [...new Map(about.map((remark) => [turnOf(remark), remark])).values()].sort((one, other) =>
    one.at.localeCompare(other.at),
  );
}

const isFork = ({ id, family }: ReadSession) => Number(id !== family);

/** The sessions that a rule of this scope bears on, oldest first, and an original before its forks. */
export function sessionsFor({ options }: Night, bank: Bank, scope: Rule["scope"]): ReadSession[] {
  const projectOf = "tasks" in options.input || scope === "global" ? undefined : options.input.projectOf;
  const folders = [...new Set(bank.sessions.map(({ cwd }) => cwd))];
  const own = new Set(folders.filter((cwd) => projectOf?.(cwd) === projectOf?.(options.project)));
  return bank.sessions
    .filter(({ cwd }) => own.has(cwd))
    .sort((one, other) => one.startedAt.localeCompare(other.startedAt) || isFork(one) - isFork(other));
}

/** A session's steps as far as the bank has read it, with each call's outcome. None once its transcript is gone. */
export async function readSteps({ options: { input } }: Night, session: ReadSession) {
  if ("tasks" in input || input.withheld?.includes(session.host)) return undefined;
  const steps = await input.readConversation?.({ ...session, turns: [] }, { circumstances: true });
  // `endedAt` is the time of the last words, and calls may follow them.
  const end = steps?.findIndex((step) => "user" in step && step.at > session.endedAt) ?? -1;
  return end < 0 ? steps : steps?.slice(0, end);
}

/** The latest come first, since they are the ones that show that a rule has not held. */
export const latestQuotes = (remarks: Remark[]) =>
  remarks.map(({ at, quote }) => ({ at, text: quote })).reverse();
