import type { Bank, Task } from "@ochre/lesson-mining";
import { ERASED, findRefused } from "@ochre/rulebook";
import type { Candidate, Refusal } from "../consolidate/candidate.ts";
import type { RejectedEdit } from "../consolidate/edit.ts";
import { REJECTED_BEFORE } from "../consolidate/plan.ts";
import { screen } from "../consolidate/screen.ts";
import type { BankChoice, Cursor, LessonRecord } from "../state.ts";
import type { Night } from "./open.ts";
import type { Survey } from "./upkeep/survey.ts";

/** The rules that a night has worded and reviewed, before any is tested. */
export interface Drafts {
  /** To be tested, the most important first. */
  candidates: Candidate[];
  refusals: Refusal[];
  /** The tasks in play. */
  tasks: Task[];
  /** Why there is no candidate, if there is none. */
  whyNone: string;
  /** Every candidate has been tested on an earlier night. */
  onlyRetests?: boolean;
  /** Nothing was tried, because the held-out tasks are used up. */
  isUntried?: boolean;
  /** The held-out score of a night with nothing to try. */
  baseline?: number;
  /** What a night on history leaves for the next. The cursor is absent while some sessions are unread. */
  mined?: {
    choice: BankChoice;
    bank: Bank;
    lessons: Record<string, LessonRecord>;
    survey: Survey;
    cursor?: Record<string, Cursor>;
  };
  notes: string[];
}

const saidNoTo = ({ rules }: Night) =>
  rules.filter(({ status, text }) => status === "rejected" && text !== ERASED).map(({ text }) => text);

/** The edits that a reflection should not propose again. */
export const rejectedEarlier = (night: Night): RejectedEdit[] => [
  ...night.experience.rejected,
  ...saidNoTo(night).map(
    (content): RejectedEdit => ({
      target: "memory",
      op: "add",
      content,
      anchor: "",
      rationale: "",
      reason: REJECTED_BEFORE,
    }),
  ),
];

export const surroundingsOf = (night: Night) => ({
  documents: night.documents,
  instructions: night.instructionsFor(),
  rejected: saidNoTo(night),
  editBudget: night.settings.edit_budget,
});

/** No model can be shown what the user erased, so the book's hashes are compared with the rule and its quotations. */
function wasErased({ rules }: Night, { edit, quotes }: Candidate): boolean {
  const erased = rules.filter(({ text }) => text === ERASED);
  if (edit.op === "delete" || erased.length === 0) return false;
  const texts = [edit.content, ...quotes.map(({ text }) => text)];
  return edit.content.includes(ERASED) || texts.some((text) => findRefused(erased, text));
}

export async function review(night: Night, candidates: Candidate[]) {
  const erased = candidates.filter((each) => wasErased(night, each));
  const others = candidates.filter((each) => !erased.includes(each));
  const { refusals, notes } = await screen(night.caller, others, surroundingsOf(night));
  const refuse = (candidate: Candidate): Refusal => ({
    candidate,
    status: "refused",
    reason: REJECTED_BEFORE,
  });
  return { refusals: [...erased.map(refuse), ...refusals], notes };
}

export const notRefused = (all: Candidate[], refusals: Refusal[]) =>
  all.filter((each) => !refusals.some(({ candidate }) => candidate === each));

export const pastEditBudget = ({ settings }: Night, candidate: Candidate): Refusal => ({
  candidate,
  status: "waiting",
  reason: `It is past the night's edit budget of ${settings.edit_budget}, which --edit-budget raises.`,
});
