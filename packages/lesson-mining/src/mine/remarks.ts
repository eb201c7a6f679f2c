// The first reading: of all that the user typed, which words may hold beyond the task at hand?
import type { ModelRequest } from "@ochre/backends";
import { containsPhrase } from "@ochre/prompt-reading/words";
import * as z from "zod";
import type { Remark } from "../bank/schema.ts";
import { fitConversation, MOMENT_TOKENS } from "../tasks/moment.ts";
import { abridge, abridgeLine } from "../text.ts";
import { askForList, conversationIn, DATA_ONLY, type Feedback, line, type Miner } from "./ask.ts";
import { familyOf, type Message, stepsBefore } from "./messages.ts";

const BATCH_CHARACTERS = 48_000;
const MESSAGE_LENGTH = 2000;
const QUOTE_LENGTH = 400;
/** The step that was meant may lie well before the remark, and still needs its own lead-up. */
const SCENE_TOKENS = 1.5 * MOMENT_TOKENS;

const SYSTEM = `You read what a developer typed to their coding agent, to find what they should not have to say again.

Each line of the input is one message. "user" is the developer's text, and "before" is what the agent had just done. "via" tells how it was typed: "rejection" (the reason for refusing the last call or plan), "queued" (while the agent was working), "interruption" (after stopping it) or "command" (as a command's arguments).

List each message that shows something which would still be true in another task next week:
- how they want the agent to work: what to do or check unasked, what never to do, when to ask, which tool or command to use, how to handle git, tests, plans or documents
- how they want code or replies written
- a lasting fact about the project or the machine that the agent got wrong

People seldom state these as rules. A pointed question, a sigh, a reminder or a request for a step that the agent should have taken by itself all count, in any language. When unsure whether it would hold again, list it: a later step keeps only what recurs.

Leave out ordinary requests and answers, bug reports and pasted errors, design decisions and facts that concern this one task, changes of mind, and praise.

For each, give:
- "n": the message's number
- "quote": the sentence or two of "user" that show it, copied exactly, typos included
- "wish": what they want in general, as one short sentence in English that makes sense without the conversation
- "standing": true only if their words say that it is to hold in future, as "from now on", "always" or "remember" can
A message that shows two separate wishes gets two entries.

${DATA_ONLY}
{"remarks": [{"n": 12, "quote": "…", "wish": "…", "standing": false}]}`;

const remarkSchema = z.object({
  n: z.coerce.number(),
  quote: z.string(),
  wish: line(300),
  standing: z.boolean().catch(false),
});

/** An objection gets more of its context than an ordinary prompt, so the cost follows the corrections. */
function describe(message: Message) {
  const { via, command, prompt } = message.turn;
  const before = message.objects ? stepsBefore(message, 4, 400) : stepsBefore(message, 1, 200);
  return { before: before.length ? before : undefined, via, command, user: abridge(prompt, MESSAGE_LENGTH) };
}

export function batchMessages(messages: Message[]): Message[][] {
  const batches: Message[][] = [];
  let room = 0;
  for (const message of messages) {
    const size = JSON.stringify(describe(message)).length;
    if (size > room) {
      batches.push([]);
      room = BATCH_CHARACTERS;
    }
    batches.at(-1)?.push(message);
    room -= size;
  }
  return batches;
}

export function readingRequest(batch: Message[], feedback?: Feedback): ModelRequest {
  const cues = feedback?.negative.length
    ? [`This developer's own phrases for a wrong answer: ${JSON.stringify(feedback.negative)}`]
    : [];
  const lines = batch.map((message, index) => JSON.stringify({ n: index + 1, ...describe(message) }));
  return {
    system: SYSTEM,
    prompt: ["Find the lasting remarks in these messages.", ...cues, "", ...lines].join("\n"),
    maxTokens: 8000,
  };
}

/** The passage of the message that the model quoted, or `undefined` when the user never wrote it. */
function findQuote(message: string, quote: string): string | undefined {
  const [text, wanted] = [abridgeLine(message, Infinity), abridgeLine(quote, Infinity)];
  if (wanted !== "" && text.includes(wanted)) return abridge(wanted, QUOTE_LENGTH);
  // A quotation with tidied punctuation or a gap in it is replaced by the message itself.
  const parts = wanted.split(/\[…\]|…|\.{3}/).filter((part) => part.trim() !== "");
  const isThere = parts.length > 0 && parts.every((part) => containsPhrase(text, part));
  return isThere ? abridge(text, QUOTE_LENGTH) : undefined;
}

async function sceneOf({ session, turn }: Message, miner: Miner): Promise<Remark["scene"]> {
  const conversation = await conversationIn(session, miner.readConversation, turn.id);
  const before = conversation.slice(
    0,
    Math.max(
      0,
      conversation.findIndex(({ id }) => id === turn.id),
    ),
  );
  const request = before.findLast((entry) => "user" in entry);
  const needsImage = session.turns.some(({ id, needsImage }) => needsImage && id === request?.id);
  return request && !needsImage ? fitConversation(before, SCENE_TOKENS) : undefined;
}

/** The remarks in a batch, or `undefined` when the model gave no usable answer. */
export async function findRemarks(batch: Message[], miner: Miner): Promise<Remark[] | undefined> {
  const reply = await askForList(miner, readingRequest(batch, miner.feedback), "remarks", remarkSchema);
  if (!reply) return undefined;
  const remarks: Remark[] = [];
  for (const { n, wish, standing, ...given } of reply) {
    const message = batch[n - 1];
    const quote = message && findQuote(message.turn.prompt, given.quote);
    if (!message || !quote) continue;
    const { session, turn, previous } = message;
    const siblings = remarks.filter(({ id }) => id.startsWith(`${turn.id}#`));
    const request = previous?.prompt ? [`User: ${abridgeLine(previous.prompt, 300)}`] : [];
    remarks.push({
      id: `${turn.id}#${siblings.length}`,
      session: session.id,
      family: familyOf(session),
      at: turn.at,
      quote,
      message: abridge(turn.prompt, MESSAGE_LENGTH),
      context: [...request, ...stepsBefore(message, 4, 600)].join("\n"),
      wish,
      standing,
      command: turn.command,
      scene: siblings[0]?.scene ?? (await sceneOf(message, miner)),
      compared: false,
    });
  }
  return remarks;
}
