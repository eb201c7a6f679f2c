import { setPastesAside } from "@ochre/prompt-reading";
import { admit, MAX_PROMPT_LENGTH } from "./intake.ts";
import type { Turn } from "./session.ts";
import type { ToolCall } from "./tools/index.ts";
import type { Utterance } from "./typed-text.ts";

/** How many of the agent's records are searched, backwards, for a reply or a call. */
const MAX_LOOK_BACK = 2000;

/** Stands in for the result of a rejected call, which would give away what the user said next. */
export const REJECTED = "The user rejected this call.";

/** The agent's words or one of its calls, as recorded: not yet redacted. */
export type Step = {
  id: string;
  time?: number;
  model?: string;
  /** The session that it was copied from, where only the agent's records say so. */
  copiedFrom?: string;
} & ({ text: string } | (ToolCall & { key: CallKey; cwd?: string; branch?: string }));

/** A step with the position of its record. */
export type PlacedStep = Step & { position: number };

/** How a host names a call in its result. The record tells calls apart whose IDs were scrubbed. */
export interface CallKey {
  call: string;
  record?: string;
}

export interface Result {
  key: CallKey;
  text: string;
  failed: boolean;
}

export interface Words extends Pick<Turn, "id" | "inherited" | "via" | "command"> {
  time: number;
  text: string;
  needsImage?: boolean;
  /** Typed while the host let the agent only read and plan. */
  inPlanMode?: boolean;
  /** The call that the words were typed at. */
  about?: CallKey;
  /** The position at which they were typed, if the agent got them later. */
  typedAt?: number;
}

/** Sets the agent to work, but holds no words of the user's: a re-sent plan, a bare command. */
interface Cue {
  command?: string;
  /** What a replay is shown in its place. */
  request?: { id: string; time: number; text: string };
}

/** The user stopped the agent without a word. What they type next is the reason. */
interface Stop {
  via: "rejection" | "interruption";
  about?: CallKey;
}

type Event =
  | ({ kind: "words" } & Words)
  | ({ kind: "cue" } & Cue)
  | ({ kind: "stop" } & Stop)
  | { kind: "skill"; command: string };

/** `position` counts the agent's records before it, and `order` the marks. */
export type Mark = Event & { position: number; order: number };

const isSameCall = (a: CallKey, b: CallKey) =>
  a.call === b.call && (!a.record || !b.record || a.record === b.record);

/**
 * One session in a form that is the same for every host. What the user did is kept as marks. The agent's
 * records and the tools' results are kept as references, and parsed only when someone asks for them.
 */
export class Timeline<Reference = unknown> {
  readonly marks: Mark[] = [];
  private added = 0;
  private readonly records: Reference[] = [];
  private readonly results: { position: number; reference: Reference }[] = [];
  private readonly parser: Parser<Reference>;

  constructor(parser: Parser<Reference>) {
    this.parser = parser;
  }

  get position(): number {
    return this.records.length;
  }

  addRecord(reference: Reference): void {
    this.records.push(reference);
  }

  addResult(reference: Reference): void {
    this.results.push({ position: this.position, reference });
  }

  addWords(words: Words): Mark {
    return this.add({ kind: "words", ...words, text: admit(setPastesAside(words.text), MAX_PROMPT_LENGTH) });
  }

  /** Adds whatever a message in the user's role turned out to be. */
  addUtterance(utterance: Utterance, where: Omit<Words, "text">): void {
    const { id, time } = where;
    if (utterance.kind === "typed") {
      this.addWords({ text: utterance.text, needsImage: utterance.needsImage, ...where });
    } else if (utterance.kind === "command") {
      const { name: command, text, needsImage } = utterance;
      if (text) this.addWords({ ...where, text, needsImage, command, via: "command" });
      else this.addCue(command ? { command, request: { id, time, text: `/${command}` } } : {});
    } else if (utterance.kind === "stock") this.addCue({ request: { id, time, text: utterance.text } });
    else if (utterance.kind === "interruption") this.addStop("interruption");
    else if (utterance.kind === "replay") this.addCue();
  }

  addCue(cue: Cue = {}): void {
    this.add({ ...cue, kind: "cue" });
  }

  addStop(via: Stop["via"], about?: CallKey): void {
    this.add({ kind: "stop", via, about });
  }

  /** The agent loaded a skill by itself. */
  addSkill(command: string): void {
    this.add({ kind: "skill", command });
  }

  withdraw(mark: Mark): void {
    const index = this.marks.lastIndexOf(mark);
    if (index >= 0) this.marks.splice(index, 1);
  }

  // A literal that opens with a spread and then adds a field gets a hidden class of its own, which only a full
  // collection frees. On a long history that is tens of megabytes, so spreads come last here.
  stepsAt(position: number): PlacedStep[] {
    return this.parser
      .steps(this.records[position] as Reference, position)
      .map((step) => ({ position, ...step }));
  }

  /** The steps from `start` up to `end`, the latest first. */
  *stepsBefore(end: number, start = 0): Generator<PlacedStep> {
    for (let position = end - 1; position >= Math.max(start, end - MAX_LOOK_BACK); position--) {
      yield* this.stepsAt(position).toReversed();
    }
  }

  lastStep(end: number, start = 0): PlacedStep | undefined {
    const [step] = this.stepsBefore(end, start);
    return step;
  }

  /** Whether the agent said and did nothing between two positions. */
  isIdle(start: number, end: number): boolean {
    return this.lastStep(end, start) === undefined;
  }

  findCall(key: CallKey, end = this.position): (PlacedStep & ToolCall) | undefined {
    for (const step of this.stepsBefore(end)) if ("tool" in step && isSameCall(step.key, key)) return step;
    return undefined;
  }

  /** The results that were recorded after the agent's record at `start`, each with its own position. */
  *resultsAfter(start: number): Generator<Result & { position: number }> {
    for (const { position, reference } of this.results) {
      if (position > start) yield* this.parser.results(reference).map((result) => ({ ...result, position }));
    }
  }

  private add(event: Event): Mark {
    const mark = { position: this.position, order: this.added++, ...event };
    this.marks.push(mark);
    return mark;
  }
}

interface Parser<Reference> {
  steps(reference: Reference, position: number): Step[];
  results(reference: Reference): Result[];
}
