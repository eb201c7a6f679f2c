import { type PromptKind, readPrompt } from "@ochre/prompt-reading";
import type { Session, Turn } from "@ochre/transcripts";
import { toolName } from "@ochre/transcripts/tools";
import { abridgeLine } from "../text.ts";
import type { Feedback } from "./ask.ts";

/** Something that the user typed to the agent. */
export interface Message {
  session: Session;
  turn: Turn;
  previous?: Turn;
  /** It stopped or interrupted the agent, or reads like a correction. This is a hint; the miner decides. */
  objects: boolean;
  /** It reads like a correction. */
  complains: boolean;
}

const SENT_AGAIN_MS = 10 * 60_000;
/** A preview goes through the messages twice, and reading them is its largest cost after the harvest. */
const kinds = new WeakMap<Turn, PromptKind>();

export const familyOf = (session: Session) => session.family ?? session.id;

export const saysAny = (text: string, phrases: string[] = []) =>
  phrases.some((phrase) => text.toLowerCase().includes(phrase));

/** A session's own messages after `since`. A switch of terse mode is meant for Ochre, so it is none. */
export function messagesOf(session: Session, feedback?: Feedback, since = ""): Message[] {
  return session.turns.flatMap((turn, index) => {
    if (turn.inherited || turn.at <= since || turn.prompt.trim() === "") return [];
    const kind = kinds.get(turn) ?? readPrompt(turn.prompt);
    kinds.set(turn, kind);
    if (kind === "switch" || kind === "machine") return [];
    const previous = session.turns[index - 1];
    const brokeIn = turn.via !== undefined && turn.via !== "command";
    const complains = kind === "correction" || saysAny(turn.prompt, feedback?.negative);
    const answersSomething = previous !== undefined || turn.answers !== undefined;
    return [{ session, turn, previous, complains, objects: brokeIn || (answersSomething && complains) }];
  });
}

/** The agent's latest words and its last `calls` before a message, a line each. The step that it answers comes last. */
export function stepsBefore({ previous, turn }: Message, calls: number, length: number): string[] {
  const steps = turn.before ?? (previous?.reply ? [{ text: previous.reply }] : []);
  const leftOut = steps.filter((step) => "tool" in step).slice(0, -calls);
  return steps
    .filter((step) => !leftOut.some((other) => other === step))
    .map((step) =>
      "text" in step
        ? `Said: ${abridgeLine(step.text, length)}`
        : `${toolName(step.tool)}: ${abridgeLine(step.subject, step === steps.at(-1) ? length : length / 2)}`,
    );
}

/** Whether a message opens its session with the words that closed another just before, as people do after `/clear`. */
export function wasSentAgain({ session, turn, previous }: Message, sessions: Session[]): boolean {
  if (previous) return false;
  return sessions.some((other) => {
    const last = other.turns.at(-1);
    if (other === session || other.turns.length < 2 || last?.prompt !== turn.prompt) return false;
    const pause = Date.parse(turn.at) - Date.parse(last.at);
    return pause > 0 && pause < SENT_AGAIN_MS;
  });
}
