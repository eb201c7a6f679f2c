// Cheap tests that spare a hook from loading the store when there is none, or when it has not changed.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { bookPaths } from "@ochre/rulebook";
import { listRoots, type Place, spareFolderOf, TRACES, toPlace } from "../store/place.ts";
import { FOLDER, listFolder } from "../store/project-file.ts";
import type { NotesOptions } from "./notes.ts";

export const hasStore = (where: string | Place) =>
  listRoots(toPlace(where)).some(({ path }) => existsSync(join(path, FOLDER)));

/** The files and folders, present or not, that the notes are worked out from. */
export function notesSources(place: Place): string[] {
  const stored = listRoots(place).flatMap(({ path, scope }) => [
    join(path, FOLDER),
    ...listFolder(path, FOLDER).map((name) => join(path, FOLDER, name)),
    ...(scope === "project" ? [] : [join(path, TRACES)]),
  ]);
  return [...stored, spareFolderOf(place), ...Object.values(bookPaths(place))].flatMap((path) => path ?? []);
}

/** Changes whenever `sessionNotes` might give something else. */
export function notesStamp({ budgetTokens, ...place }: NotesOptions): string {
  const states = notesSources(place).map((path) => {
    if (!existsSync(path)) return "";
    const { ino, size, ctimeMs } = statSync(path);
    return `${path} ${ino} ${size} ${ctimeMs}`;
  });
  return `${budgetTokens} ${states}`;
}
