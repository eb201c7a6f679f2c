import { abridge } from "@ochre/prompt-reading/words";
import { redact } from "@ochre/redact";
import { admit, cut } from "./intake.ts";
import { stepsLeadingTo, summariseCall } from "./lead-up.ts";
import { type Said, wordsOf } from "./said.ts";
import type { Session, Turn } from "./session.ts";
import type { Step, Timeline } from "./timeline.ts";

export const MAX_TURNS = 500;
const MAX_REPLY_LENGTH = 4000;
const MAX_COMMAND_LENGTH = 200;
/** Of the agent's words in what led up to a turn. */
const MAX_WORDS_LENGTH = 400;

type About = Pick<Session, "id" | "host" | "cwd" | "family" | "file">;
type Text = Step & { text: string };

/** Pairs what the user said with what the agent did before and after, parsing only the end of each turn. */
export function sessionOf(about: About, timeline: Timeline): Session | undefined {
  const all = wordsOf(timeline).slice(-MAX_TURNS);
  const last = timeline.lastStep(timeline.position);
  if (all.length === 0 && !last?.time) return undefined;
  const { id, host, cwd, file } = about;
  const cues = timeline.marks.filter(({ kind }) => kind === "cue");
  const turns: Turn[] = [];
  let { family } = about;
  let lastReply = all.length === 0 ? (last?.time ?? 0) : 0;
  // A turn's reply is usually the end of the next one's lead-up, and redacting is most of a harvest's work.
  let redacted: Pick<Text, "id" | "text"> | undefined;
  const safeText = (step: Text) => {
    if (redacted?.id !== step.id) redacted = { id: step.id, text: redact(step.text) };
    return redacted.text;
  };

  for (const [index, said] of all.entries()) {
    const turn = turnOf(said);
    const steps = stepsLeadingTo(said, timeline);
    const answered = steps.at(-1);
    if (answered) {
      const brokeIn = said.via !== undefined && said.via !== "command";
      turn.answers = answered.id;
      turn.before = steps.map((step) =>
        "text" in step
          ? { text: abridge(safeText(step), MAX_WORDS_LENGTH) }
          : summariseCall(step, cwd, brokeIn && step === answered),
      );
    }
    // The agent's words after a cue answer the cue.
    const cue = cues.find((each) => each.order > said.order);
    const end = Math.min(all[index + 1]?.position ?? timeline.position, cue?.position ?? Infinity);
    const { reply, copiedFrom } = findReply(timeline, said.position, end);
    if (reply) turn.reply = safeText(reply);
    if (turn.reply.length > MAX_REPLY_LENGTH) turn.reply = cut(turn.reply, MAX_REPLY_LENGTH);
    lastReply = Math.max(lastReply, reply?.time ?? 0);
    turns.push(turn);
    if (copiedFrom) {
      family ??= copiedFrom;
      for (const each of turns) each.inherited = true;
    }
  }
  const session = toSession({ id, host, cwd, file }, turns, lastReply);
  if (last?.model) session.model = last.model;
  if (family) session.family = family;
  return session;
}

export function toSession(about: About, turns: Turn[], lastReply = 0): Session {
  const times = turns.map((turn) => Date.parse(turn.at));
  const end = Math.max(lastReply, ...times);
  const startedAt = new Date(Math.min(end, ...times)).toISOString();
  return { startedAt, endedAt: new Date(end).toISOString(), turns, ...about };
}

function turnOf({ id, time, text, inherited, via, command, needsImage }: Said): Turn {
  const turn: Turn = { id, at: new Date(time).toISOString(), prompt: text, reply: "" };
  if (inherited) turn.inherited = true;
  if (via) turn.via = via;
  if (command) turn.command = admit(command, MAX_COMMAND_LENGTH);
  if (needsImage) turn.needsImage = true;
  return turn;
}

/** The agent's last words between two positions, and the session that they were copied from, if any. */
function findReply(timeline: Timeline, start: number, end: number): { reply?: Text; copiedFrom?: string } {
  let copiedFrom: string | undefined;
  for (const step of timeline.stepsBefore(end, start)) {
    copiedFrom ??= step.copiedFrom;
    if ("text" in step) return { reply: step, copiedFrom };
  }
  return { copiedFrom };
}
