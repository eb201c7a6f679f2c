// A subpath of its own, so that a command which only edits files does not load what is known about hosts.

export { removeEmptyFolders } from "../folders.ts";
export { locateInGit, type PathInGit } from "../git.ts";
export { realLocation } from "../location.ts";
export { withLock } from "../lock.ts";
export { checkWritable, readTextFile, writeTextFile } from "../text-file.ts";
