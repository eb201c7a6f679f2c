// A subpath of its own, with no dependencies, because hooks load it on every turn.
export { formerLocations, projectFolder, relocate } from "./identity.ts";
export { foldersUpFrom, isInside, realPath } from "./paths.ts";
export { listProjects } from "./registry.ts";
export { currentBranch, findWorktree, listWorktrees } from "./repository.ts";
export { findProjectRoot } from "./root.ts";
