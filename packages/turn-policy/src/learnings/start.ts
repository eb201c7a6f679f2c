import { findLearningsSettings, type LearningsSettings } from "@ochre/session-state";
import { recordFailure } from "../diagnostics.ts";
import type { Compaction, Host, Session, SessionStart } from "../events.ts";
import { type Contribution, withProblem } from "../features.ts";
import { recallNotes } from "./notes.ts";
import { standingInstruction } from "./wording.ts";
import { keepWorktreeLessons } from "./worktrees.ts";

export function startLearnings(host: Host, { session, keepsContext }: SessionStart): Contribution {
  keepWorktreeLessons(host, session);
  const settings = findLearningsSettings(session.cwd, host.env);
  const contribution = keepsContext || host.rulesPerRequest ? {} : brief(host, session, settings);
  const effect = settings.enabled ? "the default is used" : "learnings are off";
  return withProblem(contribution, settings.problem && `${settings.problem}, so ${effect}.`);
}

export function restoreLearnings(host: Host, { session }: Compaction): Contribution {
  return host.rulesPerRequest ? {} : brief(host, session, findLearningsSettings(session.cwd, host.env));
}

/** The standing instruction and the notes, for a host that builds its system prompt anew for each request. */
export function learningsInForce(host: Host, session: Session): string | undefined {
  const { context, problem } = brief(host, session, findLearningsSettings(session.cwd, host.env));
  if (problem) recordFailure(host, "request", problem);
  return context;
}

function brief(host: Host, { cwd }: Session, { enabled, notesTokens }: LearningsSettings): Contribution {
  if (!enabled) return {};
  const instruction = standingInstruction(host);
  try {
    const notes = recallNotes(host, cwd, notesTokens);
    return { context: notes ? `${instruction}\n\n${notes}` : instruction };
  } catch (error) {
    return { context: instruction, problem: `No notes were recalled: ${(error as Error).message}` };
  }
}
