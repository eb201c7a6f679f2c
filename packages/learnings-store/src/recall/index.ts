// A subpath of its own for hooks: synchronous, free of locks, and with no write to the project.
export { promotedRuleRecords } from "../promotion/records.ts";
export { hasLinkedWorktree, keepSpareCopies } from "../store/spare.ts";
export { type RecalledFix, recallFix } from "./fix.ts";
export { type NotesOptions, sessionNotes } from "./notes.ts";
export { hasStore, notesSources, notesStamp } from "./presence.ts";
