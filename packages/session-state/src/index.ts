export { type DefaultMode, findDefaultMode } from "./default-mode.ts";
export {
  claudeFolder,
  type Environment,
  findProject,
  mayHaveWorktrees,
  ochreStateFolder,
  projectStateFolder,
  sharingLookUps,
} from "./folders.ts";
export { hookRecordFile, listModeFiles } from "./host-files.ts";
export { findLearningsSettings, type LearningsSettings } from "./learnings-settings.ts";
export type { LastingMode, SessionMode } from "./mode.ts";
export { morningNoticeFile, setMorningNotice, takeMorningNotice } from "./morning-notice.ts";
export { pruneSessions } from "./prune.ts";
export { readSessionMode, type StoredMode, writeSessionMode } from "./session.ts";
export { listSettingsFiles } from "./settings-files.ts";
export { claimStatusLineOffer } from "./status-line-offer.ts";
export { findTerseSubagents } from "./terse-subagents.ts";
