import { type ConversationOptions, entriesOf, needsResults } from "./entries.ts";
import { type Fields, Lines, type Place } from "./lines.ts";
import { createScope, type Scope } from "./scope.ts";
import type { Recorded } from "./session.ts";
import { type Digest, type FileFacts, findFile, nothingSkipped } from "./source.ts";
import { type Result, type Step, Timeline } from "./timeline.ts";
import type { Host } from "./tools/index.ts";
import { sessionOf } from "./turns.ts";

/** What a line's bytes show it to be. Only an `unsure` one is parsed at once. */
export type Glance = "irrelevant" | "assistant" | "result" | "hook" | "unsure";

const RECORDS_KEPT = 64;

type Reader = new (file: FileFacts, lines: Lines) => Scan;

export function scanDigest(Reader: Reader, file: FileFacts, scope: Scope): Digest {
  return Lines.scan(file.path, (lines) => new Reader(file, lines).digest(scope));
}

export function scanConversation(Reader: Reader, path: string, options: ConversationOptions) {
  const [file] = findFile(path, nothingSkipped());
  return file && Lines.scan(path, (lines) => new Reader(file, lines).conversation(options));
}

/** One pass over a JSONL file that holds one session. A host's reader says what the records mean. */
export abstract class Scan {
  /** Where the session began. Later records follow the agent's `cd`. */
  protected cwd: string | undefined;
  /** Of the latest record that had one. */
  protected time: number;
  /** A program wrote the whole session, so the rest need not be read. */
  protected isHeadless = false;
  protected hasHeadlessPrompt = false;
  protected unknown = 0;
  protected readonly file: FileFacts;
  protected readonly lines: Lines;
  protected readonly timeline: Timeline<Place>;
  private keepsResults = false;

  constructor(file: FileFacts, lines: Lines) {
    this.file = file;
    this.lines = lines;
    this.time = file.modifiedAt;
    // The latest records are often asked for twice: as the end of a turn, and as what the next one answers.
    const parsed = new Map<number, Step[]>();
    this.timeline = new Timeline({
      steps: (place, position) => {
        const steps = parsed.get(position) ?? this.stepsOf(lines.parseAt(place) ?? {}, position);
        if (parsed.size > RECORDS_KEPT) parsed.clear();
        parsed.set(position, steps);
        return steps;
      },
      results: (place) => this.resultsOf(lines.parseAt(place) ?? {}),
    });
  }

  protected abstract glance(): Glance;
  protected abstract take(record: Fields): void;
  protected abstract stepsOf(record: Fields, position: number): Step[];
  protected abstract resultsOf(record: Fields): Result[];
  protected abstract describe(): { id: string; host: Host; family?: string; createdAt: number };

  /** Called after the last line. */
  protected finish(): void {}

  /** Notes that the current line is the agent's. */
  protected addRecord(): void {
    this.timeline.addRecord(this.lines.place());
  }

  protected addResult(): void {
    if (this.keepsResults) this.timeline.addResult(this.lines.place());
  }

  digest(scope: Scope): Digest {
    const { lines } = this;
    this.read(scope);
    const cwd = this.cwd ?? "";
    if (cwd && !scope.includes(cwd)) return { sightings: [], headless: 0, skipped: {} };
    if (this.isHeadless) return { sightings: [], headless: 1, skipped: {} };
    const { createdAt, ...about } = this.describe();
    const session = sessionOf({ cwd, file: this.file.path, ...about }, this.timeline);
    const skipped = { malformed: lines.malformed, oversized: lines.oversized, unknown: this.unknown };
    if (!scope.includes(cwd)) return { sightings: [], headless: 0, skipped };
    if (!session || (session.turns.length === 0 && this.hasHeadlessPrompt))
      return { sightings: [], headless: Number(this.hasHeadlessPrompt), skipped };
    const isFork = session.family || session.turns.some((turn) => turn.inherited);
    return { sightings: [{ session, kind: isFork ? "fork" : "original", createdAt }], headless: 0, skipped };
  }

  conversation(options: ConversationOptions): Recorded[] {
    this.keepsResults = needsResults(options);
    this.read(createScope("all"));
    return entriesOf(this.timeline, options);
  }

  private read(scope: Scope): void {
    while (this.lines.next()) {
      const kind = this.glance();
      if (kind === "assistant") this.addRecord();
      if (kind === "result") this.addResult();
      if (kind !== "unsure") continue;
      const record = this.lines.parse();
      if (record) this.take(record);
      if (this.isHeadless || (this.cwd && !scope.includes(this.cwd))) return;
    }
    this.finish();
  }
}
