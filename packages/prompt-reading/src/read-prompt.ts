import { parseModeIntent } from "@ochre/mode-parser";
import { isMachineText } from "@ochre/mode-parser/own-words";
import { readSignal } from "./read-signal.ts";
import type { Signal } from "./signals/detect.ts";

export type PromptKind = "switch" | "machine" | Signal | "request";

/** A cheap hint at what a prompt is. "Stop talking like a caveman" reads like a correction, and is a switch. */
export function readPrompt(text: string): PromptKind {
  if (isMachineText(text)) return "machine";
  if (parseModeIntent(text).kind !== "none") return "switch";
  return readSignal(text) ?? "request";
}
