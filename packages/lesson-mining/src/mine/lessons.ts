import type { ModelRequest } from "@ochre/backends";
import type { Session } from "@ochre/transcripts";
import { lastReading, withinLimits } from "../bank/bank.ts";
import { turnOf } from "../bank/repeats.ts";
import type { Bank, ReadSession } from "../bank/schema.ts";
import { estimateTokens, latest } from "../text.ts";
import type { Feedback, Miner } from "./ask.ts";
import { type GroupingOptions, groupRemarks } from "./group.ts";
import { familyOf, type Message, messagesOf, wasSentAgain } from "./messages.ts";
import { batchMessages, findRemarks, readingRequest } from "./remarks.ts";

/** What a night will read of its sessions. Working it out calls no model. */
export interface ReadingPlan {
  /** The sessions with something unread, oldest first. */
  sessions: Session[];
  messages: Message[];
  /** One model call each. */
  batches: Message[][];
  /** The input of those calls. */
  tokens: number;
  /** Sessions that do not fit within the limits, and wait for the next night. */
  postponed: Session[];
}

const sizeOf = ({ system, prompt }: ModelRequest) => estimateTokens(system + prompt);

/** A fork names only its parent, and an old one not even that. The bank may know the original from an earlier night. */
function withKnownFamily({ sessions, remarks }: Bank, session: Session): Session {
  const turns = new Set(session.turns.map(({ id }) => id));
  const relative =
    sessions.find(({ id }) => id === session.family) ?? remarks.find((remark) => turns.has(turnOf(remark)));
  return relative ? { ...session, family: relative.family } : session;
}

/** Plans to read every message that the bank has not seen, oldest first, as far as the limits allow. */
export function planReading(
  bank: Bank,
  harvested: Session[],
  options: { feedback?: Feedback; maxCalls?: number; maxTokens?: number } = {},
): ReadingPlan {
  const { feedback, maxCalls = Infinity, maxTokens = Infinity } = options;
  const readUntil = new Map(bank.sessions.map(({ id, readUntil }) => [id, readUntil]));
  const unread = harvested
    .filter(({ id, turns }) => turns.some(({ at }) => at > (readUntil.get(id) ?? "")))
    .map((session) => withKnownFamily(bank, session))
    .sort((one, other) => (one.startedAt + one.id < other.startedAt + other.id ? -1 : 1));
  const messages = unread
    .flatMap((session) => messagesOf(session, feedback, readUntil.get(session.id)))
    .filter((message) => !wasSentAgain(message, harvested));
  const all = batchMessages(messages);
  const batches: Message[][] = [];
  let tokens = 0;
  for (const batch of all.slice(0, maxCalls)) {
    const size = sizeOf(readingRequest(batch, feedback));
    if (tokens + size > maxTokens) break;
    batches.push(batch);
    tokens += size;
  }
  const postponed = new Set(
    all.slice(batches.length).flatMap((batch) => batch.map(({ session }) => session)),
  );
  return { sessions: unread, messages, batches, tokens, postponed: [...postponed] };
}

function markRead(session: Session, reading: number): ReadSession {
  const { id, host, cwd, file, model, startedAt, endedAt, turns } = session;
  const promptsByDay: Record<string, number> = {};
  for (const { at, inherited, prompt } of turns) {
    const day = at.slice(0, 10);
    if (!inherited && prompt) promptsByDay[day] = (promptsByDay[day] ?? 0) + 1;
  }
  const readUntil = latest(turns.map(({ at }) => at));
  const images = turns.filter(({ needsImage }) => needsImage).map((turn) => turn.id);
  const where = { id, family: familyOf(session), host, cwd, file, model, startedAt, endedAt };
  return { ...where, reading, readUntil, promptsByDay, turnsWithImages: images.length ? images : undefined };
}

/**
 * Has the model pick the lasting remarks out of the planned messages, and group them with those in the bank.
 * `unread` are the sessions for which it gave no usable answer. They are read again next time.
 */
export async function findLessons(
  bank: Bank,
  plan: ReadingPlan,
  miner: Miner,
  options: GroupingOptions,
): Promise<{ bank: Bank; unread: Session[] }> {
  if (plan.sessions.length === 0) return { bank: await groupRemarks(bank, miner, options), unread: [] };
  const answers = await Promise.all(plan.batches.map((batch) => findRemarks(batch, miner)));
  const failed = plan.batches.filter((_, index) => !answers[index]).flat();
  const unread = new Set(failed.map(({ session }) => session));
  const read = plan.sessions.filter((session) => !unread.has(session) && !plan.postponed.includes(session));
  const known = new Set(bank.remarks.map(({ id }) => id));
  const renewed = new Set(read.map(({ id }) => id));
  const withRemarks = {
    ...bank,
    remarks: [
      ...bank.remarks,
      ...answers.flatMap((remarks) => remarks ?? []).filter(({ id }) => !known.has(id)),
    ],
    sessions: [
      ...bank.sessions.filter(({ id }) => !renewed.has(id)),
      ...read.map((session) => markRead(session, lastReading(bank) + 1)),
    ],
  };
  return { bank: withinLimits(await groupRemarks(withRemarks, miner, options)), unread: [...unread] };
}
