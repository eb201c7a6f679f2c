// These run at every tool call. They look for words only, and leave the rest to decide.ts, which a hook loads late.
import { glanceAt, readGuardIndex } from "@ochre/rulebook/guards";
import { recordFailure } from "../diagnostics.ts";
import type { CallEnd, CallStart, Host, Verdict } from "../events.ts";
import { keepWorktreeLessons } from "../learnings/worktrees.ts";
import { decideCall, noteCall } from "./decide.ts";
import { SessionNotes } from "./session-notes.ts";

/** The commands of ours that can change a guard. */
const MAY_SWITCH_GUARDS = /(?:ochre|sleep)\S* (?:guard|rules|review|sleep|adopt|undo)/;
const GUARD_FILES = [".ochre", "rules.json", "guard-index", "guard-sessions"];

/** Whether `onToolCall` has to read the call properly. It may say yes in vain, never no. */
export function mayStopCall({ env }: Host, { call, session }: CallStart): boolean {
  const { line, paths, mayWrite, mayStop } = glanceAt(call, session.cwd);
  const isAboutGuards =
    ((line.includes("ochre") || line.includes("sleep")) && MAY_SWITCH_GUARDS.test(line)) ||
    (mayWrite && GUARD_FILES.some((name) => [line, ...paths].some((text) => text.includes(name))));
  return isAboutGuards || (readGuardIndex(env)?.some(mayStop) ?? true);
}

/** Whether a finished call may be a run that a guard waits for, or an edit that makes such a run stale. */
export function mayCountForGuards({ env }: Host, { call, session }: CallEnd): boolean {
  const awaited = readGuardIndex(env)?.flatMap(({ unless }) => unless ?? []);
  if (awaited?.length === 0) return false;
  const { mayWrite, mayRun } = glanceAt(call, session.cwd);
  return (mayWrite && new SessionNotes(env, session.id).hasPassedAny) || (awaited?.some(mayRun) ?? true);
}

/** Whether a call may run. It never approves one, and on any fault it leaves the call to the host. */
export function onToolCall(host: Host, event: CallStart): Verdict {
  try {
    return mayStopCall(host, event) ? decideCall(host, event) : {};
  } catch (error) {
    recordFailure(host, "tool_call", error);
    return {};
  }
}

/** Call this after a shell command or a file tool has run. Some guards wait for a command to succeed. */
export function onToolDone(host: Host, event: CallEnd): void {
  keepWorktreeLessons(host, event.session);
  try {
    if (mayCountForGuards(host, event)) noteCall(host, event);
  } catch (error) {
    recordFailure(host, "tool_done", error);
  }
}
