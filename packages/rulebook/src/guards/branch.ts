// Which branch an action runs on, given what the same line has done before it.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { findProjectRoot } from "@ochre/instruction-files/project";
import type { Action } from "./call.ts";
import { readGit } from "./shell/writes.ts";

/** The folder whose repository an action is about. */
export function folderOf({ command, writes, cwd }: Action): string {
  const git = command && readGit(command);
  return git?.cwd ?? (writes[0] && !command ? dirname(writes[0].path) : cwd);
}

/** The branch in `folder` after these actions, if it was `start` before them. `undefined` if it cannot be told. */
export function branchAfter(
  actions: Action[],
  folder: string,
  start: string | undefined,
): string | undefined {
  const top = findProjectRoot(folder, "");
  const branches = [start];
  for (const action of actions) {
    const { command, writes } = action;
    const line = command?.words.map(({ value }) => value).join(" ") ?? "";
    const [verb = "", ...words] = (command && readGit(command)?.words) ?? [];
    // The folder is a work tree that this line is about to make.
    if (/^(?:worktree|clone|init)$/.test(verb) && !existsSync(folder)) return undefined;
    if (findProjectRoot(folderOf(action), "") !== top) continue;
    if (line.startsWith("gh pr checkout")) branches.push(undefined);
    if (verb !== "checkout" && verb !== "switch") continue;
    const created = words.find((_, at) => /^(?:-q?[bBcC]|--create|--orphan)$/.test(words[at - 1] ?? ""));
    const [name, ...paths] = words.filter((word) => word === "-" || !word.startsWith("-"));
    const restoresFiles =
      verb === "checkout" && (writes.some(({ kind }) => kind === "change") || paths.length > 0);
    if (created || !restoresFiles) branches.push(created ?? (name === "-" ? branches.at(-2) : name));
  }
  return branches.at(-1);
}
