import { isMachineText, readPrompt } from "@ochre/prompt-reading";
import { fieldsOf, stringOf } from "./lines.ts";

/** Opens every prompt that a night sends, so that a later harvest never takes one for the user's. */
export const REPLAY_MARK = "[ochre-sleep]";

/** Context that a host puts before or after what was typed. */
const WRAPPERS = [
  "system-reminder",
  "ide_opened_file",
  "ide_selection",
  "ide_diagnostics",
  "user-prompt-submit-hook",
  "environment_context",
  "user_instructions",
  "turn_aborted",
];
const OPENING = new RegExp(`^<(${WRAPPERS.join("|")})>`);

/** Starts another exchange, so that the agent's next words do not answer the last prompt. */
const COMMAND =
  /^<(?:command-(?:name|message|args)|bash-input|user_shell_command|user_action|user-memory-input|codex_internal_context source="\w*goal")>/;

/** Put into the conversation by the host, in the user's name, besides what `isMachineText` knows from hooks. */
const INJECTED = new RegExp(
  `^(?:${[
    "<(?:agent-notification|cross-session-message|subagent_notification|hook_prompt)[ >]",
    "<skill>\\s*<name>",
    '\\{"task_id":',
    "# AGENTS\\.md instructions(?: for |\\s*<INSTRUCTIONS>)",
    "Base directory for this skill: ",
    "Operation stopped by hook: ",
    "Unknown skill: \\S+$",
    "Another language model started to solve this problem",
  ].join("|")})`,
);

const EDITOR_CONTEXT = /^# (?:Context from my IDE setup|Files mentioned by the user|Selected text):/;
const EDITOR_REQUEST = /^## My request(?: for Codex)?:/m;
const IMAGE_FRAME = /^<\/?image(?: name=[^>]*)?>$/;

const IMAGE_LABEL = /\[Image #\d+\]/;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]/;
const COMMAND_NAME = /<command-name>\/?([^<]*)<\/command-name>/;
const COMMAND_ARGUMENTS = /<command-args>([\s\S]*)<\/command-args>/;
/** Raw input has no tags around a `!shell` or `/command` line. A path is neither. */
const RAW_COMMAND = /^\s*(?:!|\/(?!(?:bin|dev|etc|home|opt|tmp|usr|var)\s)[\p{L}\p{N}_:-]+(?:\s|$))/u;

export type Utterance =
  | { kind: "typed"; text: string; needsImage?: boolean }
  /** `text` holds its arguments. Without a name, it is something else that begins an exchange. */
  | { kind: "command"; name?: string; text?: string; needsImage?: boolean }
  /** The host asks in the user's name: for an approved plan to be carried out, say. */
  | { kind: "stock"; text: string }
  | { kind: "replay" | "injected" | "interruption" };

export const isRawCommand = (input: string) => RAW_COMMAND.test(input);

export function commandUtterance(name: string | undefined, args = "", needsImage = false): Utterance {
  const text = args.trim();
  // The level in `/caveman ultra` is a setting, and asks nothing of the agent.
  const isSetting = text && readPrompt(`/${name} ${text}`) === "switch";
  return { kind: "command", name, text: isSetting ? "" : text, needsImage };
}

/** The text blocks of a message's content, which is either one string or a list of blocks. */
export function textsOf(content: unknown): string[] {
  if (!Array.isArray(content)) return typeof content === "string" ? [content] : [];
  return content
    .map(fieldsOf)
    .filter((block) => /^(?:input_|output_)?text$/i.test(stringOf(block.type) ?? "text"))
    .flatMap((block) => stringOf(block.text) ?? []);
}

/** Tells what a person typed from what only travels in the user's role. */
export function readUtterance(content: unknown): Utterance {
  const blocks = textsOf(content).map(unwrap);
  const text = blocks
    .map((block) => block.replace(INTERRUPTION, "").trimStart())
    .filter((block) => block && !isInjected(block))
    .join("\n");
  if (!text) return { kind: blocks.some((block) => INTERRUPTION.test(block)) ? "interruption" : "injected" };
  if (text.startsWith(REPLAY_MARK)) return { kind: "replay" };
  const needsImage = IMAGE_LABEL.test(text) || (Array.isArray(content) && content.some(isImage));
  if (!COMMAND.test(text)) return { kind: "typed", text, needsImage };
  const name = text.startsWith("<command-") ? COMMAND_NAME.exec(text)?.[1] : undefined;
  return commandUtterance(name, name && COMMAND_ARGUMENTS.exec(text)?.[1], needsImage);
}

function isInjected(block: string): boolean {
  return INJECTED.test(block) || IMAGE_FRAME.test(block) || (!COMMAND.test(block) && isMachineText(block));
}

const isImage = (block: unknown) => /image$/i.test(stringOf(fieldsOf(block).type) ?? "");

function unwrap(block: string): string {
  const text = dropTrailingWrappers(dropLeadingWrappers(block.trim()));
  const request = EDITOR_CONTEXT.test(text) && EDITOR_REQUEST.exec(text);
  return request ? text.slice(request.index + request[0].length).trim() : text;
}

// Only the edges are stripped: a tag in mid-sentence is a person writing about the tag.
function dropLeadingWrappers(block: string): string {
  let text = block;
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    const closing = `</${opening[1]}>`;
    const at = text.indexOf(closing);
    if (at < 0) break;
    text = text.slice(at + closing.length).trimStart();
  }
  return text;
}

function dropTrailingWrappers(block: string): string {
  let text = block;
  for (;;) {
    const name = WRAPPERS.find((wrapper) => text.endsWith(`</${wrapper}>`));
    const at = name ? text.lastIndexOf(`<${name}>`) : -1;
    if (at < 0) return text;
    text = text.slice(0, at).trimEnd();
  }
}
