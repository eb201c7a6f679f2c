import { accessSync, constants, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { realLocation, removeEmptyFolders, withLock } from "@ochre/instruction-files/files";
import { isReadOnly } from "../error.ts";
import { type Place, stateFolderOf, userFolderOf } from "./place.ts";
import { FOLDER } from "./project-file.ts";

/**
 * Runs `action` under the user's lock, which covers their private entries and all worktrees, and then under that
 * of this checkout. Taking the second makes `.learnings/`, so a project that has none gets it only if `mayCreate`.
 */
export async function withStoreLock<T>(
  place: Place,
  mayCreate: boolean,
  action: () => Promise<T>,
): Promise<T> {
  const shared = join(place.project, FOLDER);
  const inCheckout = async () => {
    const isNew = !lstatSync(shared, { throwIfNoEntry: false });
    if (isNew && !mayCreate) return action();
    const lock = await realLocation(join(shared, "store"), place.project);
    if (!isNew && !isWritable(shared)) return action();
    try {
      return await withLock(lock, action);
    } finally {
      if (isNew) await removeEmptyFolders([shared]);
    }
  };
  const own = userFolderOf(place) ?? stateFolderOf(place);
  return own && isWritable(own) ? withLock(join(own, "learnings"), inCheckout) : inCheckout();
}

/** A folder that a sandbox keeps read-only can take no lock, and needs none. */
function isWritable(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    if (isReadOnly(error)) return false;
    throw error;
  }
}
