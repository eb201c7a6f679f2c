import { hasLinkedWorktree, keepSpareCopies } from "@ochre/learnings-store/recall";
import { findLearningsSettings, findProject } from "@ochre/session-state";
import { recordFailure } from "../diagnostics.ts";
import type { Host, Session } from "../events.ts";

/** Saves what the user or the agent has typed into a worktree's `.learnings/`, before that worktree is removed. */
export function keepWorktreeLessons(host: Host, { cwd }: Session): void {
  const { env } = host;
  try {
    const project = findProject(env, cwd);
    if (hasLinkedWorktree(project) && findLearningsSettings(cwd, env).enabled)
      keepSpareCopies({ project, env });
  } catch (error) {
    recordFailure(host, "worktrees", error);
  }
}
