import { redactDeep } from "@ochre/redact";
import { isFields } from "../lines.ts";
import { commandOf, pathsOf } from "../tools/calls.ts";
import { type Entry, type ToolCall, toolKind, toolName } from "../tools/index.ts";
import { isSecretFile, secretFilesIn } from "./files.ts";
import { LEFT_OUT, withholdOutput, withholdSections } from "./output.ts";

type Call = ToolCall & { result?: string };

/** Signs that a command line holds text for a file: a redirection, a here-document or a program that edits. */
const EDITS =
  /<<|(?<!2)>(?![&>]|\s*\/dev\/null)|\b(?:tee|sed|dd|sponge|(?:Set|Add)-Content|Out-File|apply_patch|set(?! [-+]))\b/i;
const INTERPRETER = /\b(?:python|node|perl|ruby|php|awk|jq|yq|bun|deno)[\d.]*\s/;
const mayWrite = (command: string) =>
  EDITS.test(command) || (INTERPRETER.test(command) && /["']/.test(command));
/** Where such text can begin. The command line is kept up to here. */
const TEXT_BEGINS = /["'`=\n]|<<|(?<=\b(?:echo|printf|sed|set|(?:Set|Add)-Content|Write-Output))\s/i;

/** An entry without credentials, and without the contents of `.env` files, key files and the like. */
export function withholdSecrets<Given extends Entry>(entry: Given): Given {
  return redactDeep("tool" in entry ? withholdFiles(entry as Given & Call) : entry);
}

/** Leaves out what a call wrote to files of secrets, and what it read from them. It does not redact. */
export function withholdFiles<Given extends Call>(call: Given): Given {
  if (call.result === undefined && toolKind(call.tool) === "read") return call;
  const { input, isSecret } = inspect(call);
  if (call.result === undefined) return { ...call, input };
  const isSource = toolName(call.tool) === "Read" || toolKind(call.tool) === "write";
  return {
    ...call,
    input,
    result: isSecret ? LEFT_OUT : isSource ? call.result : withholdOutput(call.result),
  };
}

function inspect(call: ToolCall): { input: ToolCall["input"]; isSecret: boolean } {
  const { input } = call;
  const command = commandOf(call);
  if (command !== undefined) {
    const files = secretFilesIn(command);
    if (files.length === 0 || !mayWrite(command)) return { input, isSecret: files.length > 0 };
    const key = input.command === undefined ? "cmd" : "command";
    const end = command.search(TEXT_BEGINS);
    const kept = end < 0 ? command : withoutText(command.slice(0, end), files);
    return { input: { ...input, [key]: kept }, isSecret: true };
  }
  const kind = toolKind(call.tool);
  if (kind === "read") {
    const { glob, include } = input;
    const named = [...pathsOf(call), glob, include].filter((each) => typeof each === "string");
    const isSecret = named.some((path) =>
      path.includes("{") ? secretFilesIn(path).length > 0 : isSecretFile(path),
    );
    // A list of names holds no contents.
    return { input, isSecret: isSecret && toolName(call.tool) !== "Glob" };
  }
  const paths = kind === "write" ? pathsOf(call) : stringsIn(input);
  if (!paths.some(isSecretFile)) {
    // An MCP server may take a command or a script under any key.
    const isMentioned = kind === "other" && paths.some((text) => secretFilesIn(text).length > 0);
    return { input, isSecret: isMentioned };
  }
  const keep = (text: string) => {
    if (text.trimStart().startsWith("*** Begin Patch")) return withholdSections(text);
    return paths.includes(text) && isSecretFile(text) ? text : LEFT_OUT;
  };
  return { input: mapStrings(input, keep), isSecret: true };
}

function withoutText(opening: string, files: string[]): string {
  // Words of the text can look like such files too. The one that is written comes before the text, or last.
  const target = files.some((file) => opening.includes(file)) ? [] : files.slice(-1);
  return [opening.trimEnd(), LEFT_OUT, ...target].join(" ");
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isFields(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** A copy of JSON-like data with each string value changed. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as Value;
  if (!isFields(value)) return value;
  const changed = Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]);
  return Object.fromEntries(changed) as Value;
}
