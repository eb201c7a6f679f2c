// A project is known by the identity that the file system gives its main work tree. That survives a move, differs
// for a copy or a clone, and needs nothing written into the project.
import { type BigIntStats, existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { mergeState } from "./merge-state.ts";
import { isInside, realPath } from "./paths.ts";
import { folderOf, keepRecord, type ProjectRecord, readRecords } from "./registry.ts";
import { findRepository, listWorktrees } from "./repository.ts";

const KEPT = { ids: 8, places: 200 };

/** What a project is, from whichever of its work trees it is seen. */
interface Identity {
  path: string;
  id: string | undefined;
  origin: string | undefined;
}

/**
 * A project's private folder under a per-user `root`, which this does not create. All work trees of a repository
 * share it, and it stays with a project that is moved or renamed.
 */
export function projectFolder(root: string, project: string): string {
  const here = realPath(resolve(project));
  const identity = identify(here);
  const { path, id, origin } = identity;
  const records = readRecords(root);
  const found = findRecord(records, identity);
  const known = found && isDisplaced(found, identity) ? undefined : found;
  const name = known?.name ?? freeName(records, path);
  const folder = folderOf(root, name);
  const otherIds = (record?: ProjectRecord) => record?.ids.filter((other) => other !== id) ?? [];
  if (!found) gatherWorktreeFolders(root, records, [project, ...listWorktrees(here)], folder);
  else if (!known && existsSync(folderOf(root, found.name))) {
    // Both projects have a claim to what was stored, so each goes on with a copy.
    mergeState(folderOf(root, found.name), folder, "copy");
    keepRecord(root, { ...found, ids: otherIds(found) });
  }

  const ids = [...otherIds(known), ...(id ? [id] : [])].slice(-KEPT.ids);
  const seenAt = [...new Set([...(found?.seenAt ?? []), ...listWorktrees(here), path, here])].slice(
    -KEPT.places,
  );
  const record = { name, path, ids, origin, seenAt };
  if (JSON.stringify(record) !== JSON.stringify(known)) keepRecord(root, record);
  return folder;
}

/** Where the project used to be, given its private folder: before a move, or in a work tree that was removed. */
export function formerLocations({ project, stateDir }: { project: string; stateDir: string }): string[] {
  const record = readRecords(dirname(dirname(stateDir))).find(({ name }) => name === basename(stateDir));
  const present = listWorktrees(project);
  return record?.seenAt.filter((place) => !present.includes(place)) ?? [];
}

/** A stored path as it is today: one under a former location is taken to the main work tree. */
export function relocate(path: string, workspace: { project: string; stateDir: string }): string {
  const present = listWorktrees(workspace.project);
  const [nearest] = [...present, ...formerLocations(workspace)]
    .filter((place) => isInside(place, path))
    .sort((one, other) => other.length - one.length);
  if (nearest === undefined || present.includes(nearest)) return path;
  return join(present[0] ?? workspace.project, relative(nearest, path));
}

function identify(project: string): Identity {
  const repository = findRepository(project);
  if (!repository) return { path: project, id: idOf(project), origin: undefined };
  const inside = relative(repository.top, project);
  const path = join(repository.main ?? repository.common, inside);
  // Git writes this file once, and a move to another disk keeps its time. Whole seconds are too common to tell by.
  const made = statOf(join(repository.common, "description"))?.mtimeNs ?? 0n;
  return { path, id: idOf(path), origin: made % 1_000_000_000n ? `${made}:${inside}` : undefined };
}

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** An inode's number is used again after a deletion, so it counts only together with the time of its creation. */
function idOf(folder: string): string | undefined {
  const stats = statOf(folder);
  return stats?.birthtimeNs ? `${stats.ino}:${stats.birthtimeNs}` : undefined;
}

/** The same folder; else one restored or cloned again in its place; else the repository, moved to another disk. */
function findRecord(records: ProjectRecord[], { path, id, origin }: Identity): ProjectRecord | undefined {
  const hasMovedHere = (record: ProjectRecord) =>
    origin && record.origin === origin && !existsSync(record.path);
  return (
    records.find(({ ids }) => id !== undefined && ids.includes(id)) ??
    records.find((record) => record.path === path && !wasRenamed(record)) ??
    records.find((record) => hasMovedHere(record) && !wasRenamed(record))
  );
}

/** Whether this project was moved unseen, and another has since taken its place and its record. */
function isDisplaced(record: ProjectRecord, { path, id }: Identity): boolean {
  const isEarlierOwner = id !== undefined && record.ids.slice(0, -1).includes(id);
  return isEarlierOwner && record.path !== path && existsSync(record.path);
}

/** Whether the recorded project still lies beside its old place, under another name. */
function wasRenamed({ path, ids }: ProjectRecord): boolean {
  const id = ids.at(-1);
  try {
    return (
      id !== undefined && readdirSync(dirname(path)).some((name) => idOf(join(dirname(path), name)) === id)
    );
  } catch {
    return false;
  }
}

/** The name that a path gives, unless a project that has moved away from there still has it. */
function freeName(records: ProjectRecord[], path: string): string {
  let name = nameOf(path);
  for (let count = 2; records.some((record) => record.name === name); count++)
    name = `${nameOf(path)}-${count}`;
  return name;
}

function nameOf(path: string): string {
  // 64-bit FNV-1a: loading node:crypto would cost a hook more than all its other work.
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(path)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${basename(path)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 40)}-${hash.toString(16)}`;
}

/** Ochre 0.1 kept a folder for each work tree. */
function gatherWorktreeFolders(
  root: string,
  records: ProjectRecord[],
  worktrees: string[],
  shared: string,
): void {
  for (const name of new Set(worktrees.map(nameOf))) {
    const folder = folderOf(root, name);
    const isOwned = folder === shared || records.some((record) => record.name === name);
    if (!isOwned && existsSync(folder)) mergeState(folder, shared, "move");
  }
}
