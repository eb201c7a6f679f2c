import { toRule } from "@ochre/instruction-files";
import { redact } from "@ochre/redact";
import { RulebookError } from "../error.ts";
import { GUARD_FIELDS, type Guard } from "./guard.ts";

const MAX_LENGTH = { pattern: 300, message: 1000 };
const HIDDEN = /(?!\p{Join_Control})\p{Cf}/gu;
/** What would make a pattern more than the words of one command. */
const SHELL_SYNTAX = /[|&;<>()`]/;
const QUOTED = /'[^']*'|"[^"]*"/g;

/** The fields of a guard, for a prompt that asks a model to write one. */
export const GUARD_FORMAT = `A guard is a JSON object with "message" (what the agent should do instead) and exactly one of: "command" (the words of one shell command, such as "git push --force"; other flags and arguments may come between them, and * stands for any text in a word; a commit message is not searched), "path" (a glob, from the project's root, for files that may not be written) or "tool" (a tool's name). It may add "branch" (it applies only on that branch), "unless" (a command; it does not apply once that has succeeded since the last edit), with "command", "except" (words separated by spaces, any one of which lets the command through: a flag, an argument, or a program that runs it, such as "uv") and, with "path", "existing": true (new files may be created).`;

function refuse(reason: string): never {
  throw new RulebookError("usage", reason);
}

/** A clean guard, from flags, a file or a model's reply. Anything else is refused with the reason. */
export function checkGuard(value: unknown): Guard {
  const given: Record<string, unknown> = Object(value);
  // A condition that is dropped would make the guard stop more than its author meant.
  const unknown = Object.keys(given).find((key) => !GUARD_FIELDS.some((field) => field === key));
  if (unknown) refuse(`A guard has no field ${JSON.stringify(unknown.slice(0, 40))}.`);
  const [command, except, path, tool, branch, unless] = [
    "command",
    "except",
    "path",
    "tool",
    "branch",
    "unless",
  ].map((field) => readText(field, given[field], MAX_LENGTH.pattern));
  if ([command, path, tool].filter(Boolean).length !== 1)
    refuse("A guard needs exactly one of a command, a path and a tool.");
  const message = readText("message", given.message, MAX_LENGTH.message);
  if (!message) refuse("A guard needs a message that tells the agent what to do instead.");
  if (given.existing && (given.existing !== true || !path))
    refuse('"existing" is true, and goes with a path.');
  if (except && !command) refuse('"except" goes with a command.');
  if (path?.startsWith("!")) refuse("A guard's path names the files to protect, so it cannot begin with !.");
  for (const words of [command, except && `${command} ${except}`, unless]) if (words) checkCommand(words);
  const guard = {
    command,
    except: except?.replace(/ ?, ?/g, " ").trim(),
    path: path?.replaceAll("\\", "/"),
    tool,
    existing: given.existing ? true : undefined,
    branch,
    unless,
    message: toRule(message),
  };
  return JSON.parse(JSON.stringify(guard));
}

function readText(field: string, value: unknown, limit: number): string | undefined {
  if (value === undefined || value === null) return undefined;
  const isText = typeof value === "string" && value.length <= limit;
  const text = isText && redact(value.replace(HIDDEN, "").replace(/[\s\p{Cc}]+/gu, " ")).trim();
  return text || refuse(`A guard's ${field} is text of 1 to ${limit} characters.`);
}

function checkCommand(words: string): void {
  const bare = words.replace(QUOTED, "");
  if (SHELL_SYNTAX.test(bare) || /["']/.test(bare) || /^(?:\w+=\S* )*(?:[-#]|\w+=\S*$)/.test(bare)) {
    refuse(
      `"${words}" is not one command. Give a program and its words, such as "git push --force", and add one guard for each command.`,
    );
  }
}
