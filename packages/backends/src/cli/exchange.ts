import {
  type Attempt,
  type Failure,
  fail,
  isTransient,
  kindOfStatus,
  LONGEST_WAIT_MS,
  limitReached,
} from "../provider.ts";
import type { Command, Exit } from "./process-tree.ts";
import type { Workspace } from "./workspace.ts";

export const LOGGED_OUT =
  /not logged in|no authentication information|run \/login|missing environment variable/i;
const USAGE_LIMIT = /usage limit|spend(?:ing)? limit|insufficient_quota|quota exceeded\. check your plan/i;

/** A request that failed inside the program, which is about to try again. */
export interface Setback {
  status?: number;
  detail: string;
  waitMs?: number;
  /** Set when another try would be wasted: what to report in its place. */
  final?: Failure;
}

/** One run of a program that asks its model once, and how to read what it prints. */
export interface Exchange extends Command {
  readSetback(line: string): Setback | undefined;
  /** Takes the place of starting the program, for one that is already running as a server. */
  run?: Workspace["run"];
  /** `undefined` when the output holds no result at all. */
  readResult(stdout: string, workspace: Workspace): Promise<Attempt | undefined>;
}

/**
 * Only the program sees `Retry-After`, so it does the waiting between tries. Left alone it would go on for
 * minutes, even after a 401, so it is stopped as soon as our own rules would give up.
 */
export async function runExchange(
  exchange: Exchange,
  workspace: Workspace,
  retries: number,
): Promise<Attempt> {
  const setbacks: Setback[] = [];
  let isStopped = false;
  const exit = await (exchange.run ?? workspace.run)({
    ...exchange,
    watch(line, send) {
      if (isStopped) return false;
      const setback = exchange.readSetback(line);
      if (!setback) return exchange.watch?.(line, send) ?? false;
      const isHopeless = setback.final !== undefined || !isTransient(setback.status) || isLimit(setback);
      isStopped = setbacks.push(setback) > retries || isHopeless;
      return isStopped;
    },
  });
  const result = await exchange.readResult(exit.stdout, workspace);
  if (result?.ok) return result;
  const last = setbacks.at(-1);
  if (result && !isStopped) {
    // A program that waits out short pauses gives up with tries to spare only when the pause is long.
    const refusedToWait = result.kind === "rate_limit" && last !== undefined && setbacks.length < retries;
    const isUnnoticedLimit = refusedToWait || (result.kind !== "limit" && USAGE_LIMIT.test(result.detail));
    return isUnnoticedLimit ? { ...limitReached(result.detail), usage: result.usage } : result;
  }
  if (!last) return describeCrash(exit);
  // Some programs do not say how long they pause. One that was still waiting at the time-out paused too long.
  const outlastedUs = workspace.signal.aborted && last.status === 429 && last.waitMs === undefined;
  const failure =
    isLimit(last) || outlastedUs ? describeLimit(last) : fail(kindOfStatus(last.status), last.detail);
  return { ...(last.final ?? failure), usage: result?.usage };
}

const isLongPause = ({ waitMs = 0 }: Setback) => waitMs > LONGEST_WAIT_MS;
const isLimit = (setback: Setback) => isLongPause(setback) || USAGE_LIMIT.test(setback.detail);
const describeLimit = (setback: Setback) =>
  limitReached(setback.detail, isLongPause(setback) ? setback.waitMs : undefined);

/** A program that gives up before printing anything has refused its flags or its configuration. */
export function describeCrash({ exitCode, stdout, stderr }: Exit): Failure {
  if (LOGGED_OUT.test(stderr)) return fail("unavailable", stderr);
  const ending = exitCode === undefined ? "did not finish" : `exited with code ${exitCode}`;
  const detail = `It ${ending} and gave no answer. ${stderr}`;
  const advice = "Check that the program works by itself and is up to date.";
  return fail(exitCode && !stdout.trim() ? "unavailable" : "error", detail, advice);
}
