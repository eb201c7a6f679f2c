import { mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import {
  checkWritable,
  isInside,
  missingFolders,
  readTextFile,
  realLocation,
  removeEmptyFolders,
  withLock,
  writeTextFile,
} from "@ochre/instruction-files";
import { listWorktrees } from "@ochre/instruction-files/project";
import { Book } from "./book.ts";
import { applyEdit, type BulletEdit, type FileChange } from "./bullet-edit.ts";
import { foldersOfCopy, planCopies } from "./copies.ts";
import { planSharedGuards } from "./guards/save.ts";
import { sharedGuardsPath } from "./guards/shared-file.ts";
import { noteLosses, readLosses } from "./losses.ts";
import { bookPaths, keptPagesFolder, type Place } from "./place.ts";
import { reconcile } from "./reconcile.ts";
import { listGlobalRules, readStored, type StoredBook, writeStored } from "./stored.ts";

interface ChangeOptions<T> {
  now?: Date;
  /** Runs once the whole change is known to be possible, and before anything is written. */
  beforeWriting?: (files: FileChange[], result: T) => Promise<void>;
}

/** The book as it is now. It takes no lock and writes nothing, so operations on it are lost. */
export function readBook(place: Place): Book {
  return new Book(place, reconcile(place, readStored(place)));
}

/**
 * Runs operations on the book, and saves them to the book and the files: all of them, or none. What the user has
 * reworded or deleted in a file is saved too. After a kill, the next call finishes the files.
 */
export async function changeRules<T>(
  place: Place,
  change: (book: Book) => T,
  options: ChangeOptions<T> = {},
) {
  const { env } = place;
  const paths = bookPaths(place);
  // The user's book is locked for every project, since all of them share the global rules.
  const lock = paths.user ?? paths.project;
  const run = async () => {
    const before = await finishEdits(place);
    const reading = reconcile(place, structuredClone(before));
    const book = new Book(place, reading, options.now);
    const guardsBefore = structuredClone(book.rules.filter(({ guard }) => guard));
    const result = change(book);
    const sharedGuards = planSharedGuards(place, guardsBefore, book.rules);
    const files = await planFiles(place.project, book.edits);
    const rules = [...book.rules, ...reading.dormant];
    const { shadowed } = before;
    const personal = rules.filter(({ scope }) => scope === "personal");
    const copies = await planCopies(place, [...personal, ...listGlobalRules({ rules, shadowed })]);
    await options.beforeWriting?.(files, result);
    for (const { path } of files.filter(({ before }) => before === undefined)) {
      const createdFolders = missingFolders(await realLocation(path));
      for (const rule of rules) if (rule.file === path) rule.createdFolders = createdFolders;
    }
    const written: FileChange[] = [];
    try {
      // First, so that a kill leaves a new guard pending, and never on with no entry in the file.
      if (sharedGuards) written.push(await writeSharedGuards(place.project, sharedGuards.text));
      await writeStored(place, { rules, shadowed, unfinished: book.edits });
      for (const file of files) written.push(await writeEdits(place.project, file.path, book.edits));
      for (const copy of copies) written.push(await writeCopy(copy));
    } catch (error) {
      for (const { path, before } of written) await put(await realLocation(path), before);
      await writeStored(place, before);
      throw error;
    }
    // A file of the same name that appears later is the user's.
    for (const { path } of written.filter(({ after }) => after === undefined)) {
      for (const rule of rules) if (rule.file === path) rule.createdFolders = undefined;
    }
    await writeStored(place, { rules, shadowed, unfinished: [] });
    const isLost = (id: string) => rules.some((rule) => rule.id === id && rule.absence === "wiped");
    noteLosses(place, readLosses(place).filter(isLost));
    // They are stale now, and may hold a text that was erased.
    if (paths.user && env) await rm(keptPagesFolder(env), { recursive: true, force: true });
    return result;
  };
  if (!lock) return run();
  // The lock would make the folder too, but not private. If this fails, the lock says why.
  await mkdir(dirname(lock), { recursive: true, mode: 0o700 }).catch(() => {});
  return withLock(lock, run);
}

/** Saves what the user has reworded or deleted in the files, before a later change to them can hide it. */
export async function saveHandEdits(place: Place): Promise<void> {
  await changeRules(place, () => {}).catch((error) => {
    // The rules can still be listed from a sandbox that keeps the book read-only.
    if (error.code !== "read_only") throw error;
  });
}

/** After a kill the book is ahead of the files. Call this before deciding from `readBook` that nothing is left to do. */
export async function finishKilledChange(place: Place): Promise<void> {
  if (readStored(place).unfinished.length > 0) await changeRules(place, () => {});
}

/** Takes the copies for Codex and Copilot out. The rules stay in the book, and its next change copies them again. */
export async function removeCopies(place: Place): Promise<void> {
  for (const copy of await planCopies(place, [])) await writeCopy(copy);
}

async function finishEdits(place: Place): Promise<StoredBook> {
  const { unfinished, ...records } = readStored(place);
  for (const path of new Set(unfinished.map(({ file }) => file)))
    await writeEdits(place.project, path, unfinished);
  if (unfinished.length > 0) await writeStored(place, { ...records, unfinished: [] });
  return { ...records, unfinished: [] };
}

async function planFiles(project: string, edits: BulletEdit[]): Promise<FileChange[]> {
  const files: FileChange[] = [];
  for (const path of new Set(edits.map(({ file }) => file))) {
    files.push(await plan(path, await writableLocation(project, path), edits));
  }
  const changed = files.filter(({ before, after }) => before !== after);
  for (const { path } of changed) await checkWritable(path);
  return changed;
}

async function plan(path: string, location: string, edits: BulletEdit[]): Promise<FileChange> {
  const before = await readTextFile(location);
  return { path, before, after: edits.filter(({ file }) => file === path).reduce(applyEdit, before) };
}

/** The file is read again under its lock, so an edit that someone made since the plan stays. */
async function writeEdits(project: string, path: string, edits: BulletEdit[]): Promise<FileChange> {
  const location = await writableLocation(project, path);
  const made = missingFolders(location);
  try {
    return await withLock(location, async () => {
      const change = await plan(path, location, edits);
      if (change.after !== change.before) await put(location, change.after);
      return change;
    });
  } finally {
    const recorded = edits.flatMap(({ file, createdFolders = [] }) => (file === path ? createdFolders : []));
    await removeEmptyFolders([...made, ...recorded]);
  }
}

async function writeSharedGuards(project: string, text: string | undefined): Promise<FileChange> {
  const path = sharedGuardsPath(project);
  const location = await writableLocation(project, path);
  const before = await readTextFile(location);
  const after = before?.includes("\r\n") ? text?.replaceAll("\n", "\r\n") : text;
  await put(location, after);
  await removeEmptyFolders([dirname(location)]);
  return { path, before, after };
}

async function writeCopy(copy: FileChange): Promise<FileChange> {
  await put(copy.path, copy.after);
  if (copy.after === undefined) await removeEmptyFolders(foldersOfCopy(copy.path));
  return copy;
}

const put = (location: string, text: string | undefined) =>
  text === undefined ? rm(location, { force: true }) : writeTextFile(location, text);

/** A file of the project or of one of its worktrees may not be a link out of it. */
function writableLocation(project: string, path: string): Promise<string> {
  const root = [project, ...listWorktrees(project)].find((folder) => isInside(folder, path));
  return realLocation(path, root);
}
