import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProjectRoot, foldersUpFrom, projectFolder } from "@ochre/instruction-files/project";

/** The variables of a process, passed in by the app. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** Loading `node:os` for `homedir()` would cost a hook more than reading its state. */
function homeFolder(env: Environment): string {
  const home = process.platform === "win32" ? env.USERPROFILE : env.HOME;
  if (!home) throw new Error("The home folder is unknown: set HOME.");
  return home;
}

export function userConfigFile(env: Environment, program: "caveman" | "ochre"): string {
  const root =
    env.XDG_CONFIG_HOME || (process.platform === "win32" && env.APPDATA) || join(homeFolder(env), ".config");
  return join(root, program, "config.json");
}

/** Claude Code's configuration folder, which also holds the modes of its sessions. */
export function claudeFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeFolder(env), ".claude");
}

/** Where Ochre keeps private state that belongs to no host. */
export function ochreStateFolder(env: Environment): string {
  return join(env.XDG_STATE_HOME || join(homeFolder(env), ".local", "state"), "ochre");
}

/** This user's private folder for a project: its inbox, caches and notices. */
export function projectStateFolder(env: Environment, project: string): string {
  const root = ochreStateFolder(env);
  return lookUp(["folder", root, project], () => projectFolder(root, project));
}

/** The root of the project around `cwd`, as the `ochre` command finds it. */
export function findProject(env: Environment, cwd: string): string {
  const home = homeFolder(env);
  return lookUp(["root", home, cwd], () => findProjectRoot(cwd, home));
}

/** A cheap test, false only if the repository around `cwd` has no linked work tree. In one, `.git` is a file. */
export function mayHaveWorktrees(cwd: string): boolean {
  const top = foldersUpFrom(cwd).find((folder) => existsSync(`${folder}/.git`));
  return top !== undefined && (existsSync(`${top}/.git/worktrees`) || !existsSync(`${top}/.git/`));
}

let found: Map<string, string> | undefined;

/** Runs a synchronous action in which each project and its folder are looked up once, however often they are asked for. */
export function sharingLookUps<T>(action: () => T): T {
  found = new Map();
  try {
    return action();
  } finally {
    found = undefined;
  }
}

function lookUp(question: string[], find: () => string): string {
  const key = question.join("\0");
  const answer = found?.get(key) ?? find();
  found?.set(key, answer);
  return answer;
}
