// What the guards remember of one session. Hooks of parallel calls write at once, so notes are only ever appended.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Environment, ochreStateFolder } from "@ochre/session-state";

const VERSION = 1;
const KEPT_MS = 30 * 86_400_000;

/** `passed` and `stale` are about a guard's `unless` command, `stop` about its ID, and `created` about a file. */
interface Note {
  kind: "paused" | "resumed" | "passed" | "stale" | "stop" | "created";
  about?: string;
}

export class SessionNotes {
  readonly #path: string | undefined;
  readonly #notes: (Note & { time: number })[];

  /** A session with no ID remembers nothing. */
  constructor(env: Environment, id: string | undefined) {
    this.#path = id && join(ochreStateFolder(env), "guard-sessions", `${encodeURIComponent(id)}.jsonl`);
    const text = this.#path && existsSync(this.#path) ? readFileSync(this.#path, "utf8") : "";
    this.#notes = text.split("\n").flatMap((line) => {
      try {
        const note = JSON.parse(line);
        return note.version === VERSION ? note : [];
      } catch {
        return [];
      }
    });
  }

  get isPaused(): boolean {
    return this.#notes.findLast(({ kind }) => kind === "paused" || kind === "resumed")?.kind === "paused";
  }

  hasPassed = (command: string): boolean =>
    this.#notes.findLast(({ kind, about }) => (kind === "passed" || kind === "stale") && about === command)
      ?.kind === "passed";

  wasCreated = (path: string): boolean =>
    this.#notes.some(({ kind, about }) => kind === "created" && about === path);

  get hasPassedAny(): boolean {
    return this.#notes.some(({ kind, about = "" }) => kind === "passed" && this.hasPassed(about));
  }

  /** The stops by a guard after a time, and after the agent last did what the guard asks. */
  countStops(id: string, unless: string | undefined, since: number): number {
    const obeyed = this.#notes.findLastIndex(({ kind, about }) => kind === "passed" && about === unless);
    const recent = this.#notes.slice(obeyed + 1).filter(({ time }) => time >= since);
    return recent.filter(({ kind, about }) => kind === "stop" && about === id).length;
  }

  add(note: Note): void {
    if (!this.#path) return;
    if (this.#notes.length === 0) prepareFolder(dirname(this.#path));
    const stamped = { version: VERSION, ...note, time: Date.now() };
    appendFileSync(this.#path, `${JSON.stringify(stamped)}\n`, { mode: 0o600 });
    this.#notes.push(stamped);
  }
}

function prepareFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (written < Date.now() - KEPT_MS) rmSync(path, { force: true });
  }
}
