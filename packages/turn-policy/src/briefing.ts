// Working out what a session in a folder is told takes longer than starting Node, so it is kept until its files change.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { keptPagesFolder } from "@ochre/rulebook";
import { type DefaultMode, findProject } from "@ochre/session-state";
import type { Host } from "./events.ts";
import type { Contribution } from "./features.ts";

export interface Briefing {
  /** The lines of the rules that the host does not load from a file, by hook. */
  pages: string[][];
  /** How many rules no hook has room for. */
  leftOut: number;
  /** The delivered rules that a generator or git took out of their file. */
  lost: { id: string; file?: string }[];
  defaultMode: DefaultMode;
  /** The standing instruction and the notes. */
  learnings: Contribution;
  /** Where a night leaves its line for the user. */
  noticeFile: string;
  /** The files and folders that all this was worked out from, present or not. */
  sources: string[];
}

const VERSION = 2;
const DAY_MS = 86_400_000;
/** File times are this coarse, so a file that is younger may change again and keep its time. */
const TICK_MS = 20;
/** How the variables start that say which files a host loads, or that stand in for a settings file. */
const SETTINGS = [
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_CODE_DISABLE_",
  "OPENCODE_CONFIG",
  "OPENCODE_DISABLE_",
  "XDG_CONFIG_HOME",
  "OCHRE_LEARNINGS",
  "CAVEMAN_DEFAULT_MODE",
];

const locate = ({ name, env }: Host, cwd: string) =>
  join(keptPagesFolder(env), `${name}${cwd.slice(-120).replace(/\W/g, "-")}.json`);

/** What a briefing depends on besides its sources. */
function keyOf({ env, loadedFiles }: Host, cwd: string): string {
  const project = findProject(env, cwd);
  const variables = Object.keys(env).filter((name) => SETTINGS.some((start) => name.startsWith(start)));
  return JSON.stringify([
    VERSION,
    // The day is part of it so that an update of Ochre, or a deleted branch, reaches files that nobody edits.
    Math.floor(Date.now() / DAY_MS),
    // The inode tells apart a project that has taken the place of another.
    [cwd, project, stamp(project)[1], loadedFiles?.(project, cwd)],
    variables.map((name) => [name, env[name]]),
  ]);
}

/** When a path last changed, and which file it is. */
function stamp(path: string): [changed: number, inode: number] {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? [stats.ctimeMs, stats.ino] : [0, 0];
  } catch {
    return [0, 0];
  }
}

/** The briefing that was kept for `cwd`, if it still holds. */
export function loadBriefing(host: Host, cwd: string): Briefing | undefined {
  try {
    const { key, stamps, briefing } = JSON.parse(readFileSync(locate(host, cwd), "utf8"));
    return key === keyOf(host, cwd) && stamps === briefing.sources.map(stamp).join() ? briefing : undefined;
  } catch {
    return undefined;
  }
}

/** Keeps a briefing, unless one of its sources has changed since the work on it `started`. */
export function keepBriefing(host: Host, cwd: string, briefing: Briefing, started: number): void {
  const stamps = briefing.sources.map(stamp);
  if (stamps.some(([changed]) => changed > started - TICK_MS)) return;
  try {
    const folder = keptPagesFolder(host.env);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const text = JSON.stringify({ key: keyOf(host, cwd), stamps: stamps.join(), briefing });
    writeFileSync(locate(host, cwd), text, { mode: 0o600 });
    for (const other of readdirSync(folder).map((name) => join(folder, name)))
      if (statSync(other).mtimeMs < started - DAY_MS) rmSync(other);
  } catch {
    // The next session works it out again.
  }
}
