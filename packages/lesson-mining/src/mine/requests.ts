// What structure alone can say of a session, with no model: each request, and the words that objected to its answer.
import { words } from "@ochre/prompt-reading/words";
import type { Session } from "@ochre/transcripts";
import { cutBefore } from "../tasks/moment.ts";
import { createTask, requestKey, type Task } from "../tasks/task.ts";
import { sha256 } from "../text.ts";
import { conversationIn, type Feedback, type ReadConversation } from "./ask.ts";
import { familyOf, type Message, messagesOf, saysAny, stepsBefore } from "./messages.ts";

/** Anything shorter, in the middle of a session, is a "yes" or a "go on". */
const LEAST_WORDS = 4;

interface Request {
  request: Message;
  objections: Message[];
  approved: boolean;
}

interface RequestOptions {
  project: string;
  feedback?: Feedback;
  maxTasks?: number;
  /** With it, a request that drew an objection is a moment, cut before the step that the objection answers. */
  readConversation?: ReadConversation;
}

function requestsIn(session: Session, feedback?: Feedback): Request[] {
  const requests: Request[] = [];
  for (const message of messagesOf(session, feedback)) {
    const current = requests.at(-1);
    const { prompt } = message.turn;
    if (current && message.objects) current.objections.push(message);
    else if (current && saysAny(prompt, feedback?.positive)) current.approved = true;
    else if (!current || words(prompt.slice(0, 200)).length >= LEAST_WORDS)
      requests.push({ request: message, objections: [], approved: false });
  }
  return requests.filter(({ request }) => !request.turn.needsImage);
}

async function toTask(repeats: [Request, ...Request[]], options: RequestOptions): Promise<Task> {
  const [{ request, objections, approved }] = repeats;
  const { session, turn } = request;
  const corrections = repeats.flatMap((each) =>
    each.objections.map((objection) => objection.turn.prompt.trim()),
  );
  const outcomes = approved ? (["success", "mixed"] as const) : (["unknown", "fail"] as const);
  const task = createTask({
    id: `task_${sha256(`${options.project}::${requestKey(turn.prompt)}`).slice(0, 12)}`,
    project: options.project,
    intent: turn.prompt.trim(),
    attempted_solution: turn.reply,
    outcome: outcomes[objections.length > 0 ? 1 : 0],
    corrections: [...new Set(corrections)],
    source_sessions: [...new Set(repeats.map((each) => familyOf(each.request.session)))],
  });
  const objection = objections[0]?.turn;
  if (!objection?.answers || !options.readConversation) return task;
  const conversation = await conversationIn(session, options.readConversation, objection.id);
  const cut = cutBefore(
    conversation,
    conversation.findIndex(({ id }) => id === objection.answers),
  );
  if (!cut) return task;
  const { next, ...shown } = cut;
  return { ...task, ...shown, mistake: next, host: session.host, model: session.model };
}

/** The requests in sessions, with their corrections word for word. Corrected ones lead, then those that opened a session. */
export async function mineTasks(
  sessions: Session[],
  options: RequestOptions,
): Promise<{ tasks: Task[]; notes: string[] }> {
  const weight = ({ request, objections }: Request) => (objections.length ? 2 : request.previous ? 0 : 1);
  const requests = sessions
    .flatMap((session) => requestsIn(session, options.feedback))
    .sort(
      (one, other) => weight(other) - weight(one) || other.request.turn.at.localeCompare(one.request.turn.at),
    );
  const { maxTasks = Infinity } = options;
  const byWording = new Map<string, [Request, ...Request[]]>();
  for (const each of requests) {
    const key = requestKey(each.request.turn.prompt);
    const repeats = byWording.get(key);
    if (repeats) repeats.push(each);
    else byWording.set(key, [each]);
  }
  const tasks: Task[] = [];
  for (const repeats of [...byWording.values()].slice(0, maxTasks))
    tasks.push(await toTask(repeats, options));
  const note = `Listed ${tasks.length} of ${byWording.size} requests. --max-tasks raises the cap.`;
  return { tasks, notes: byWording.size > tasks.length ? [note] : [] };
}

/** A refusal is the surest sign, and then stopping a call. Words that are typed meanwhile mostly add to the request. */
function likelihoodOf({ complains, turn: { via, before = [] } }: Message): number {
  if (complains || via === "rejection") return 2;
  return Number(via === "interruption" && "tool" in (before.at(-1) ?? {}));
}

/** The messages that broke in or read like corrections, each with the step that it answers. The likeliest lead. */
export function listCorrections(messages: Message[]) {
  return messages
    .filter(({ objects }) => objects)
    .sort((one, other) => likelihoodOf(other) - likelihoodOf(one) || other.turn.at.localeCompare(one.turn.at))
    .map((message) => ({
      at: message.turn.at,
      text: message.turn.prompt.trim(),
      via: message.turn.via ?? "prompt",
      after: stepsBefore(message, 1, 200).at(-1) ?? "",
    }));
}
