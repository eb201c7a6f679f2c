import * as z from "zod/mini";
import { type Attempt, cutShort, type Failure, fail } from "../provider.ts";
import { withoutReasoning } from "../reasoning.ts";
import { readInput } from "../step/host-tools.ts";
import type { Chat } from "./chat.ts";

/** No context window is smaller. A lower count comes from a server that counts only what it had not cached. */
const SMALLEST_CONTEXT_TOKENS = 500;
/** Every tokenizer spends about a token on each of these, or more: a word, a number, two Chinese or Japanese signs. */
const TOKEN_AT_LEAST = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{M}]+|\p{N}+/gu;
const SAFETY_FACTOR = 0.8;

const ToolCall = z.object({ function: z.object({ name: z.string(), arguments: z.string() }) });

const Completion = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.nullish(z.string()),
      message: z.nullish(
        z.object({
          content: z.nullish(z.string()),
          tool_calls: z.nullish(z.array(ToolCall)),
          reasoning: z.optional(z.unknown()),
          reasoning_content: z.optional(z.unknown()),
        }),
      ),
    }),
  ),
  usage: z.nullish(
    z.object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      completion_tokens_details: z.nullish(z.object({ reasoning_tokens: z.nullish(z.number()) })),
    }),
  ),
});

/** `ranOutThinking` marks a reply that reached the length limit after the model had spent tokens on reasoning. */
export function readCompletion(body: unknown): Attempt & { ranOutThinking?: boolean } {
  const completion = Completion.safeParse(body).data;
  const choice = completion?.choices[0];
  if (!choice) return fail("error", "The answer is not a chat completion.", "Check the endpoint.");
  const counts = completion.usage ?? undefined;
  const usage = counts && { inputTokens: counts.prompt_tokens, outputTokens: counts.completion_tokens };
  const { finish_reason, message } = choice;
  const text = message?.content ?? "";
  if (finish_reason !== "length" && finish_reason !== "content_filter") {
    const calls = message?.tool_calls?.map((call) => ({
      tool: call.function.name,
      input: readInput(call.function.arguments),
    }));
    return { ok: true, text, calls, usage };
  }
  const hasThought =
    counts?.completion_tokens_details?.reasoning_tokens ||
    message?.reasoning ||
    message?.reasoning_content ||
    withoutReasoning(text) !== text;
  return {
    ...cutShort(finish_reason),
    usage,
    ranOutThinking: finish_reason === "length" && Boolean(hasThought),
  };
}

/** The code in an edit is in the call's arguments, and can be most of a conversation. */
function textsOf(message: Chat["messages"][number]): string[] {
  const calls = ("tool_calls" in message && message.tool_calls) || [];
  const inputs = calls.flatMap((call) =>
    "function" in call ? call.function.arguments.replaceAll("\\n", " ") : [],
  );
  return [`${message.content ?? ""}`, ...inputs];
}

/** Some local servers drop what does not fit their context window, and only their count of tokens shows it. */
export function findTruncation({ messages }: Chat, { usage }: Attempt): Failure | undefined {
  if (!usage || usage.inputTokens < SMALLEST_CONTEXT_TOKENS) return undefined;
  const sent = messages.flatMap(textsOf).join(" ");
  const least = Math.floor((sent.match(TOKEN_AT_LEAST)?.length ?? 0) * SAFETY_FACTOR);
  if (usage.inputTokens >= least) return undefined;
  const detail = `The server truncated the prompt: it read ${usage.inputTokens} tokens of more than ${least}.`;
  const advice = "Give the model a larger context window (for Ollama, set OLLAMA_CONTEXT_LENGTH).";
  return { ...fail("unavailable", detail, advice), usage };
}
