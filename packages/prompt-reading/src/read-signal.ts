import { ownLines, setPastesAside } from "@ochre/mode-parser/own-words";
import { detectSignal, type Signal } from "./signals/detect.ts";

/** Only at the start of a sentence, which leaves out "do you remember that" and "I can't remember: ...". */
const REQUEST = /(?:^|[.!?;,。！？；，])\s*(?:(?:and|also|please) )*(?:remember(?: ?[:：]| that\b)|请?记住)/i;

/** Whether the user, in their own words, tells the agent to remember something. */
function asksToRemember(prompt: string): boolean {
  if (!prompt.toLowerCase().includes("remember") && !prompt.includes("记住")) return false;
  return ownLines(setPastesAside(prompt)).some((line) => REQUEST.test(line));
}

/** `readPrompt` for a caller that has already ruled out a switch, and so need not load the mode parser. */
export const readSignal = (text: string): Signal | undefined =>
  detectSignal(text) ?? (asksToRemember(text) ? "correction" : undefined);
