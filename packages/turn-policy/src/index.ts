export { type Diagnostics, type HookRecord, readDiagnostics, recordFailure } from "./diagnostics.ts";
export type {
  CallEnd,
  CallStart,
  CommandResult,
  Compaction,
  Host,
  Outcome,
  Prompt,
  Session,
  SessionStart,
  ToolFailure,
  Verdict,
} from "./events.ts";
export { mayCountForGuards, mayStopCall, onToolCall, onToolDone } from "./guards/calls.ts";
export { GUARDS_COMMAND, pauseGuards } from "./guards/pause.ts";
export { needsNoApproval } from "./learnings/approval.ts";
export { mayHideFailure } from "./learnings/piped-failure.ts";
export { onRecorded } from "./learnings/promotion.ts";
export { onRejections } from "./learnings/prompt.ts";
export { LEARNINGS_SKILL } from "./learnings/skill.ts";
export { learningsInForce } from "./learnings/start.ts";
export { keepWorktreeLessons } from "./learnings/worktrees.ts";
export { onCommandResult, onCompaction, onPrompt, onSessionStart, onToolFailure } from "./policy.ts";
export { onUnreadPrompt, quickPrompt, quickRulesPage, quickSessionStart } from "./quick.ts";
export { ACCEPTING_COMMANDS, REVIEW_COMMAND } from "./review-command.ts";
export { rulesPage } from "./rule-book.ts";
export { sleepSkill } from "./sleep-skill.ts";
export { rulesForSubagent, rulesInForce } from "./terse/rules.ts";
