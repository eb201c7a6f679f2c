import { hasStore, recallFix } from "@ochre/learnings-store/recall";
import { findLearningsSettings, findProject } from "@ochre/session-state";
import type { CommandResult, Host } from "../events.ts";
import type { Contribution } from "../features.ts";

/** As in `npm test 2>&1 | tail`, which has the exit code of `tail`. */
const PIPES_ERRORS = /2>&1\s*\|(?!\|)|\|&/;
/** A run that passes shares its progress lines with one that failed, so only these are compared. */
const ERROR_LINE =
  /error|exception|fatal|panic|cannot|not found|no such|denied|refused|错误|失败|找不到|无法/i;

/** A first test, which reads no file. */
export const mayHideFailure = ({ command, output }: CommandResult) =>
  PIPES_ERRORS.test(command) && ERROR_LINE.test(output);

/** The fix for a failure that a pipe hid. With no exit code to confirm it, it is neither captured nor counted. */
export function recallPipedFailure({ env }: Host, { session, command, output }: CommandResult): Contribution {
  const pipe = PIPES_ERRORS.exec(command);
  if (!pipe || /\bochre\s+learn\b|\.learnings\b/.test(command)) return {};
  const errors = output.split("\n").filter((line) => ERROR_LINE.test(line));
  if (errors.length === 0 || !findLearningsSettings(session.cwd, env).enabled) return {};
  const project = findProject(env, session.cwd);
  if (!hasStore({ project, env })) return {};
  const failure = { command: command.slice(0, pipe.index), output: errors.join("\n") };
  return { context: recallFix({ project, env, ...failure })?.text };
}
