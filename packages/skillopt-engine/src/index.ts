export {
  addToBank,
  assignSplits,
  type Bank,
  bankKinds,
  bankSchema,
  createTask,
  emptyBank,
  mineTasks,
  requestKey,
  selectTasks,
  similarTasks,
  type Task,
} from "@ochre/lesson-mining";
export { describeIssues, SleepError, type SleepErrorCode } from "./error.ts";
export { runExperiment } from "./experiment/experiment.ts";
export type { Persona } from "./experiment/personas.ts";
export { deleteLesson } from "./learnings/delete.ts";
export { updateSources } from "./learnings/marks.ts";
export { readObjections } from "./learnings/objections.ts";
export type { LevelsReport, MeasureOptions } from "./measure/measure.ts";
export { estimateNight, measureLevels, runNight } from "./mock/entry-points.ts";
export { createMockBackend } from "./mock/simulation.ts";
export { causeOfFailure } from "./night/build-report.ts";
export { requireReview } from "./night/given-tasks.ts";
export { harvestTasks } from "./night/harvest-tasks.ts";
export type { NightResult } from "./night/night.ts";
export type { GivenTasks, History, NightOptions, ProgressEvent } from "./night/options.ts";
export { readStatus, recordFailure } from "./night/status.ts";
export { readHoldings } from "./night/upkeep/holding.ts";
export { adoptProposal } from "./proposal/adopt.ts";
export { type Adoption, listAdoptions } from "./proposal/adoption.ts";
export { findBook } from "./proposal/book.ts";
export { diffDocument, LEARNED_BLOCK, proposedText, readDocuments } from "./proposal/documents.ts";
export { betweenNights, eraseFromNights } from "./proposal/erase.ts";
export { removeRules } from "./proposal/remove.ts";
export { listStaged, prepareLog, type StagedProposal, stageProposal } from "./proposal/staging.ts";
export { recoverAdoption, undoAdoption } from "./proposal/undo.ts";
export type { Replayer } from "./replay/replayer.ts";
export { ABOUT_HOLDING, describeHolding, describeNextStep } from "./report/holding.ts";
export { writeReportPage } from "./report/html/write.ts";
export { headline, isChoice } from "./report/outline.ts";
export type { NightReport } from "./report/report.ts";
export { listRules, type ManagedRule } from "./report/rules.ts";
export { summariseNight } from "./report/terminal.ts";
export {
  describeCost,
  describeEdit,
  describeEstimate,
  formatScore,
  SIMULATED_NOTICE,
} from "./report/wording.ts";
export { scoreOffline } from "./score/score.ts";
export { type Settings, settingsSchema } from "./settings.ts";
export type { NightRecord } from "./state.ts";
export { exportTasks, readTasksFile } from "./tasks/tasks-file.ts";
export type { Holding } from "./upkeep-state.ts";
