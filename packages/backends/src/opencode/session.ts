import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import * as z from "zod/mini";
import type { Command, Exit } from "../cli/process-tree.ts";
import { endsCall } from "./events.ts";
import type { Send } from "./server.ts";

const ABORT_TIMEOUT_MS = 5000;
const Session = z.object({ id: z.string() });

/** Sends one message in a new session. The session's events stand in for the lines that a program would print. */
export async function runSession(
  send: Send,
  message: object,
  watch: Command["watch"],
  signal: AbortSignal,
): Promise<Exit> {
  // A session without a title costs a second model call.
  const { id } = Session.parse(await json(await send("/session", signal, { title: "ochre" })));
  const stream = await send("/event", signal);
  const events: string[] = [];
  try {
    const lines = createInterface(stream)
      .on("error", () => {})
      [Symbol.asyncIterator]();
    // The first event says that the subscription stands, so none of the later ones is missed.
    await lines.next();
    const { statusCode } = (await send(`/session/${id}/prompt_async`, signal, message)).resume();
    if (statusCode !== 204) throw new Error(`The server refused the message (${statusCode}).`);
    for await (const line of lines) {
      if (!line.includes(`"sessionID":"${id}"`)) continue;
      const event = line.replace(/^data: /, "");
      events.push(event);
      if (watch?.(event, () => {}) || endsCall(event)) break;
    }
    return { stdout: events.join("\n"), stderr: "" };
  } finally {
    stream.destroy();
    // Left alone, the session would go on trying, at the user's cost. A server that is gone needs no telling.
    await send(`/session/${id}/abort`, AbortSignal.timeout(ABORT_TIMEOUT_MS), {})
      .then(json)
      .catch(() => {});
  }
}
