import { isInside, realPath } from "@ochre/instruction-files/project";
import { branchAfter, folderOf } from "./branch.ts";
import type { Action, ReadCall } from "./call.ts";
import { fitsWildcard, type Guard } from "./guard.ts";
import { commandMatcher, exceptionMatcher } from "./match-command.ts";
import { pathMatcher } from "./match-path.ts";
import { fitsTool } from "./match-tool.ts";
import type { ShellCommand } from "./shell/script.ts";
import type { Write } from "./shell/writes.ts";

/** What a guard's answer depends on besides the call: today's disk for a hook, or the record for a test. */
export interface Situation {
  /** The project's folder in each of its work trees. */
  roots: string[];
  home?: string;
  /** The guard is global, so its branch is that of any repository. */
  isGlobal?: boolean;
  branchAt(folder: string): string | undefined;
  /** Whether a guard's `unless` command had succeeded since the last edit, before this call. */
  hasPassed(command: string): boolean;
  /** The files that a write reaches, and whether each exists. */
  locate(write: Write): (Write & { exists: boolean })[];
  /** Whether the agent created this file in this session, so that `existing` lets it go on working there. */
  wasCreated(path: string): boolean;
}

const isInProject = (roots: string[], path: string) => roots.some((root) => isInside(root, realPath(path)));

/** Whether the guard stops the call. */
export function stopsCall(guard: Guard, call: ReadCall, situation: Situation): boolean {
  const isAbout = subjectMatcher(guard, call, situation);
  return call.actions.some((action, index) => {
    if (!isAbout(action)) return false;
    const earlier = call.actions.slice(0, index);
    const folder = folderOf(action);
    // A condition is about this project, and says nothing of a scratch repository elsewhere.
    const isConditional = guard.unless || (guard.branch && !situation.isGlobal);
    if (isConditional && !isInProject(situation.roots, folder)) return false;
    if (guard.branch) {
      const branch = branchAfter(earlier, folder, situation.branchAt(folder));
      if (branch === undefined || !fitsWildcard(guard.branch, branch)) return false;
    }
    if (!guard.unless) return true;
    // The way out is never barred, as it would be by a guard on `make` that waits for `make check`.
    if (action.command && commandMatcher(guard.unless)(action.command)) return false;
    return !hasPassedAfter(guard.unless, earlier, action.command?.after ?? [], situation);
  });
}

function subjectMatcher(guard: Guard, call: ReadCall, situation: Situation) {
  const { command, except, path, tool = "", existing } = guard;
  if (command) {
    const [fits, isExcepted] = [commandMatcher(command, situation.home), exceptionMatcher(command, except)];
    return (action: Action) =>
      action.command !== undefined && fits(action.command) && !isExcepted(action.command);
  }
  if (!path) return (action: Action) => action === call.actions[0] && fitsTool(tool, call.tool);
  const fits = pathMatcher(path, situation.roots, situation.home);
  return ({ writes }: Action) =>
    writes
      .flatMap(situation.locate)
      .some((write) => fits(write) && (!existing || (write.exists && !situation.wasCreated(write.path))));
}

/** The files that a call would create, of those that fit a glob. */
export function filesCreatedBy({ actions }: ReadCall, glob: string, situation: Situation): string[] {
  const fits = pathMatcher(glob, situation.roots, situation.home);
  const writes = actions.flatMap(({ writes }) => writes).flatMap(situation.locate);
  return writes
    .filter((write) => write.kind === "put" && !write.exists && fits(write))
    .map(({ path }) => path);
}

/** Whether `unless` stands as succeeded since the last edit after these actions, of which `proven` succeeded. */
export function hasPassedAfter(
  unless: string,
  actions: Action[],
  proven: ShellCommand[],
  { roots, hasPassed }: Pick<Situation, "roots" | "hasPassed">,
): boolean {
  const fits = commandMatcher(unless);
  let passed = hasPassed(unless);
  for (const { command, writes } of actions) {
    const isEdit = writes.some(({ path }) => isInProject(roots, path));
    if (command && fits(command) && isInProject(roots, command.cwd)) passed = proven.includes(command);
    // `tee` keeps the output of a run, which is no change to what was tested.
    else if (isEdit && command?.words[0]?.value !== "tee") passed = false;
  }
  return passed;
}
