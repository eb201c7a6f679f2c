export { isMachineText, isScheduledTask, isTaskResult, setPastesAside } from "@ochre/mode-parser/own-words";
export { type PromptKind, readPrompt } from "./read-prompt.ts";
export { readSignal } from "./read-signal.ts";
export { detectSignal, type Signal } from "./signals/detect.ts";
