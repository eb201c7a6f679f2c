import { readBook } from "@ochre/rulebook";
import { findProject, takeMorningNotice } from "@ochre/session-state";
import type { Host, SessionStart } from "./events.ts";
import type { Contribution } from "./features.ts";

/** The line that a night left for the user. It is given once, so it waits for a session that someone sees. */
export function showMorningNotice({ env }: Host, { session }: SessionStart): Contribution {
  if (session.headless) return {};
  const project = findProject(env, session.cwd);
  const isAnyPending = () => readBook({ project, env }).rules.some(({ status }) => status === "pending");
  return { notice: takeMorningNotice(env, project, isAnyPending) };
}
