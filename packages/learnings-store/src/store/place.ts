import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { findWorktree, listWorktrees } from "@ochre/instruction-files/project";
import type { Place as BookPlace, Scope } from "@ochre/rulebook";
import { type Environment, ochreStateFolder, projectStateFolder } from "@ochre/session-state";
import { listFolder } from "./project-file.ts";

export const IGNORE_ALL = "# These entries are private, even if the home folder is a repository.\n*\n";
/** The private file that says which lessons were deleted. */
export const TRACES = "deleted-entries.json";

export interface Place {
  project: string;
  /** The user's environment, which leads to their personal and global entries and to their rule book. */
  env?: Environment;
  /** This user's private folder for the project. By default `env` gives it. */
  stateFolder?: string;
  /** Instruction files outside the project that apply to it. A rule that one of them gives is not promoted again. */
  userFiles?: string[];
  now?: Date;
  /** In place of `Math.random`, for IDs and for the position of a new entry. */
  random?: () => number;
}

/** A folder that has, or may get, a `.learnings/` in it. */
export interface Root {
  path: string;
  scope: Scope;
  /** `worktree` is another checkout of the repository. `spare` is the copy of one that was removed. */
  role: "own" | "worktree" | "spare";
}

export const toPlace = (where: string | Place): Place =>
  typeof where === "string" ? { project: where } : where;

const hasHome = (env: Place["env"]): env is Environment => Boolean(env?.HOME || env?.USERPROFILE);

export const stateFolderOf = ({ project, env, stateFolder }: Place): string | undefined =>
  stateFolder ?? (hasHome(env) ? projectStateFolder(env, project) : undefined);

/** The private folder that all of this user's projects share. */
export const userFolderOf = ({ env }: Place) => (hasHome(env) ? ochreStateFolder(env) : undefined);

export const ownRoot = (project: string): Root => ({ path: project, scope: "project", role: "own" });

/** Holds a copy of each linked worktree's entries, under its `spareNameOf`. */
export function spareFolderOf(place: Place): string | undefined {
  const state = stateFolderOf(place);
  return state && join(state, "spare");
}

/** A name that no later worktree at the same path shares. The main worktree cannot be removed, and has none. */
export function spareNameOf(worktree: string): string | undefined {
  const top = findWorktree(worktree);
  if (top === undefined) return undefined;
  const link = join(top, ".git");
  const stats = statSync(link);
  const isLinked = stats.isFile() && /[\\/]worktrees[\\/]/.test(readFileSync(link, "utf8"));
  return isLinked ? `${stats.ino}-${Math.round(stats.mtimeMs)}` : undefined;
}

/** Everywhere that entries of this project can be, this checkout first. */
export function listRoots(place: Place): Root[] {
  const [state, user] = [stateFolderOf(place), userFolderOf(place)];
  const here = existsSync(place.project) ? realpathSync.native(place.project) : place.project;
  const worktrees = listWorktrees(place.project);
  const spare = spareFolderOf({ ...place, stateFolder: state });
  const copied = spare ? listFolder(spare, "") : [];
  const present = copied.length > 0 ? worktrees.map(spareNameOf) : [];
  const removed = copied.filter((name) => !present.includes(name));
  const roots: Partial<Root>[] = [
    ...worktrees.filter((path) => path !== here).map((path) => ({ path, role: "worktree" as const })),
    ...removed.map((name) => ({ path: spare && join(spare, name), role: "spare" as const })),
    { path: state, scope: "personal" },
    { path: user, scope: "global" },
  ];
  return [
    ownRoot(place.project),
    ...roots.flatMap(({ path, ...rest }) => (path ? { ...ownRoot(path), ...rest } : [])),
  ];
}

export const isPrivate = ({ scope, role }: Root) => scope !== "project" || role === "spare";

export const bookOf = ({ project, env, stateFolder, userFiles }: Place): BookPlace => ({
  project,
  env,
  stateDir: stateFolder,
  extraFiles: userFiles,
});
