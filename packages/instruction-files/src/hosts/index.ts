// A subpath of its own, synchronous and light, because hooks load it.
export { withoutFrontMatter } from "./markdown.ts";
export { findOwnSkill } from "./own-skill.ts";
export { chooseRuleFile, switchedOffBy } from "./rule-file.ts";
export type { LoadedFile, Place } from "./survey.ts";
export {
  HOST_NAMES,
  type HostName,
  hostTitle,
  listInstructionFiles,
  loadedInstructions,
  receivesRule,
  whyNotLoaded,
} from "./table.ts";
export { userFolders } from "./user-folders.ts";
export { noteLook, watchDisk } from "./watch.ts";
