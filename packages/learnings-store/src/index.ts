export { type Added, addLesson } from "./add/index.ts";
export { checkStore, type Finding } from "./check.ts";
export { type EditOptions, editEntry } from "./edit.ts";
export { LearningsError } from "./error.ts";
export { type ExtractOptions, extractSkill } from "./extract.ts";
export type { Entry } from "./format/entry.ts";
export type { EntryType } from "./format/vocabulary.ts";
export type { Lesson } from "./lesson.ts";
export { hashSession } from "./occurrences.ts";
export { listOpenLessons, type OpenLesson } from "./open-lessons.ts";
export type { Promotion } from "./promotion/automatic.ts";
export { demoteEntry } from "./promotion/demote.ts";
export { promoteDueEntry } from "./promotion/due.ts";
export { findRuleInForce, listLearnedSkills } from "./promotion/in-force.ts";
export {
  followRule,
  listPromotedRules,
  markPromoted,
  type PromotedRule,
  unmarkPromoted,
} from "./promotion/marks.ts";
export { type PromoteOptions, promoteEntry } from "./promotion/promote.ts";
export { promotedRuleRecords } from "./promotion/records.ts";
export { explainValue, type Scores } from "./promotion/value.ts";
export { type Filter, listEntries, type Note, searchEntries, showEntries } from "./query/index.ts";
export { type Recurrence, recordRecurrence } from "./recurrence.ts";
export { allowDeleted, deleteEntry, listDeleted } from "./refusal/delete.ts";
export { repairStore } from "./repair.ts";
export { resolveEntry } from "./resolve.ts";
export { detectSignal, type Signal } from "./signals/index.ts";
