import { mkdirSync } from "node:fs";
import { rmdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile, { type LockOptions } from "proper-lockfile";
import { InstructionFileError, ignoreMissing, inFolder } from "./error.ts";
import { realLocation } from "./location.ts";

const HEARTBEAT_MS = 1000;
const DEAD_AFTER_MS = 5000;
const PATIENCE_SECONDS = 60;

type Release = () => Promise<void>;

/**
 * Runs `action` while no other caller holds `path`, which need not exist. Not re-entrant.
 * With `wait: false`, a holder that shows a sign of life gets a `locked` error instead of being waited for.
 */
export async function withLock<T>(
  path: string,
  action: () => T | Promise<T>,
  { wait = true }: { wait?: boolean } = {},
): Promise<T> {
  let lost = false;
  const onLoss = () => {
    lost = true;
  };
  const location = await realLocation(path);
  const release = await inFolder(dirname(location), () => acquire(location, wait, onLoss));
  try {
    const result = await action();
    // Decided before the release: a heartbeat that overlaps it finds the lock gone, and reports that as a loss.
    if (!lost) return result;
  } finally {
    if (!lost) await release();
  }
  throw new InstructionFileError(
    "locked",
    `The lock on ${path} was lost while this process was paused, so another may have worked on it too. Check the result.`,
  );
}

async function acquire(path: string, wait: boolean, onCompromised: () => void): Promise<Release> {
  // Beside the file is the one place that every writer of it can see, whatever its user, sandbox or container.
  // The lock is an empty folder, so git never shows one that a killed process has left.
  const folder = `${path}.ochre-lock`;
  const deadline = process.uptime() + PATIENCE_SECONDS;
  let firstBeat: number | undefined;
  while (process.uptime() < deadline) {
    mkdirSync(dirname(path), { recursive: true });
    const release = await tryLock(folder, { stale: Infinity, update: HEARTBEAT_MS, onCompromised });
    if (release) return release;
    const beat = await lastBeat(folder);
    firstBeat ??= beat;
    if (isDead(beat)) await clearDeadLock(folder);
    else if (!wait && beat !== undefined && beat !== firstBeat) break;
    await sleep(10 + Math.random() * 40);
  }
  throw new InstructionFileError(
    "locked",
    `Another process is using ${path}. Try again when it has finished.`,
  );
}

/** Waiters take turns here: left to proper-lockfile, a slow one can remove the lock that a quick one has just made. */
async function clearDeadLock(folder: string): Promise<void> {
  const release = await tryLock(`${folder}-takeover`, { stale: DEAD_AFTER_MS, onCompromised: () => {} });
  if (!release) return;
  try {
    if (isDead(await lastBeat(folder))) await rmdir(folder).catch(ignoreMissing);
  } finally {
    await release();
  }
}

async function tryLock(folder: string, options: LockOptions): Promise<Release | undefined> {
  try {
    return await lockfile.lock(folder, { ...options, lockfilePath: folder, realpath: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ELOCKED") return undefined;
    throw error;
  }
}

async function lastBeat(folder: string): Promise<number | undefined> {
  return (await stat(folder).catch(ignoreMissing))?.mtimeMs;
}

/** A beat far in the future is left from before the clock was set back. */
function isDead(beat: number | undefined): boolean {
  return beat !== undefined && Math.abs(Date.now() - beat) > DEAD_AFTER_MS;
}
