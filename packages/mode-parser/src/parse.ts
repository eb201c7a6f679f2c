import { parseCommand, parseEnvelope } from "./command.ts";
import type { ModeIntent } from "./intent.ts";
import { isMachineText, setPastesAside } from "./own-words/host-text.ts";
import { parseSpeech } from "./speech.ts";
import { hasTrigger } from "./trigger.ts";

/** A path such as `/src/app.ts` can open an ordinary prompt. */
function isCommand(text: string): boolean {
  if (text[0] !== "/" && text[0] !== "／") return false;
  return !/^\/[\w.@-]*[./]\w/.test(text.slice(0, 200));
}

/** opencode wraps an argument that has spaces in double quotes, and escapes the ones inside. */
function unwrap(text: string): string {
  if (text[0] !== '"' || !text.endsWith('"') || !text.includes(" ")) return text;
  const inner = text.slice(1, -1);
  return /(?<!\\)"/.test(inner) ? text : inner.replaceAll('\\"', '"').trim();
}

/** A cheap test that needs no grammar. Where it is false, `parseModeIntent` finds nothing. */
export const mayAskForMode = (submitted: string) => hasTrigger(setPastesAside(submitted));

/** What a prompt asks of terse mode, by command or in words. */
export function parseModeIntent(submitted: string): ModeIntent {
  const prompt = setPastesAside(submitted);
  if (!hasTrigger(prompt) || isMachineText(prompt)) return { kind: "none" };
  const text = unwrap(prompt.trim());
  if (text.startsWith("<command-")) return parseEnvelope(text);
  if (isCommand(text)) return parseCommand(text);
  // The first line's indentation tells a block of code from a sentence.
  return parseSpeech(text.includes("\n") && text.length === prompt.trim().length ? prompt.trimEnd() : text);
}
