// What the events of opencode's server say about a call.
import * as z from "zod/mini";
import { readEvents, readJson } from "../cli/events.ts";
import type { Setback } from "../cli/exchange.ts";
import { type Attempt, cutShort, fail, kindOfStatus } from "../provider.ts";

const RATE_LIMIT = /\b429\b|rate.?limit|usage limit|too many requests|quota/i;
const NOT_SET_UP = /^Provider\w*Error|model not found/i;

const event = <Properties extends z.core.$ZodShape>(type: string, properties: Properties) =>
  z.object({ type: z.literal(type), properties: z.object(properties) });

const Retry = event("session.status", {
  status: z.object({ type: z.literal("retry"), message: z.string(), next: z.number() }),
});

const Idle = event("session.status", { status: z.object({ type: z.literal("idle") }) });

const Failed = event("session.error", {
  error: z.object({
    name: z.string(),
    data: z.optional(z.object({ message: z.optional(z.string()), statusCode: z.optional(z.number()) })),
  }),
});

/** The user's message is a text part too, but has no time. */
const Text = event("message.part.updated", {
  part: z.object({ type: z.literal("text"), text: z.string(), time: z.object({ end: z.number() }) }),
});

const Step = event("message.part.updated", {
  part: z.object({
    type: z.literal("step-finish"),
    reason: z.string(),
    tokens: z.object({
      input: z.number(),
      output: z.number(),
      reasoning: z.number(),
      cache: z.object({ read: z.number(), write: z.number() }),
    }),
  }),
});

/** The first step is the whole call. After one that ends in a tool call, opencode would ask the model again. */
export const endsCall = (line: string) => readJson(line, z.union([Step, Failed, Idle])) !== undefined;

/** A retry gives the provider's words without the status. */
export function readSetback(line: string): Setback | undefined {
  const retry = readJson(line, Retry)?.properties.status;
  if (!retry) return undefined;
  const { message, next } = retry;
  return { status: RATE_LIMIT.test(message) ? 429 : undefined, detail: message, waitMs: next - Date.now() };
}

export function readResult(events: string): Attempt | undefined {
  const step = readEvents(events, Step)[0]?.properties.part;
  const error = readEvents(events, Failed)[0]?.properties.error;
  if (error) {
    const { message = error.name, statusCode } = error.data ?? {};
    const isNotSetUp = [error.name, message].some((text) => NOT_SET_UP.test(text));
    const kind = isNotSetUp ? "unavailable" : kindOfStatus(statusCode);
    return fail(kind, statusCode ? `The request failed with ${statusCode}. ${message}` : message);
  }
  if (!step) return undefined;
  const { input, output, reasoning, cache } = step.tokens;
  const usage = { inputTokens: input + cache.read + cache.write, outputTokens: output + reasoning };
  if (step.reason !== "stop") return { ...cutShort(step.reason), usage };
  return { ok: true, text: readEvents(events, Text).at(-1)?.properties.part.text ?? "", usage };
}
