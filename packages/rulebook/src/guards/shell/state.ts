// A shell's folder and variables: how commands change them, and what words mean under them.
import { isAbsolute, resolve } from "node:path";
import { findProjectRoot } from "@ochre/instruction-files/project";
import type { Command, Word as ParsedWord, Redirection, WordPart } from "unbash";
import { ASSIGNMENT, programOf, type Word } from "./wrappers.ts";

/** What a shell keeps from one command to the next. A subshell has a copy. */
export interface Shell {
  cwd: string;
  variables: Map<string, string>;
  errexit?: boolean;
  pipefail?: boolean;
}

export const LIMITS = { characters: 1_000_000, commands: 2000, depth: 8, loopValues: 10 };
const WRITING = [">", ">>", ">|", "&>", "&>>", "<>", ">&"];

export class Unreadable extends Error {}

/** A path that begins with a variable of unknown value lies nowhere that a guard names. */
export const resolveWord = (cwd: string, word: string) =>
  resolve(/^[$`]/.test(word) && !isAbsolute(word) ? "/" : cwd, word);

export const subshell = (shell: Shell): Shell => ({ ...shell, variables: new Map(shell.variables) });

/** Applies what a command does to its own shell. */
export function follow(words: Word[], assignments: string[], shell: Shell): void {
  const [name, ...values] = words.map(({ value }) => value);
  if (name === undefined || name === "export" || name === "local") {
    for (const text of [...assignments, ...values].filter((each) => ASSIGNMENT.test(each)))
      shell.variables.set(text.slice(0, text.indexOf("=")), text.slice(text.indexOf("=") + 1));
  } else if (
    ["cd", "pushd", "popd", "set-location", "push-location", "pop-location"].includes(programOf(name))
  ) {
    const previous = shell.variables.get("OLDPWD") ?? "$OLDPWD";
    const target =
      /^pop/i.test(name) || values[0] === "-" ? previous : values.find((value) => value[0] !== "-");
    shell.variables.set("OLDPWD", shell.cwd);
    shell.cwd = resolveWord(shell.cwd, target ?? shell.variables.get("HOME") ?? "$HOME");
  } else if (name === "set" && values[0]?.startsWith("-")) {
    shell.errexit ||= values.some((value) => /^-[a-z]*e|^errexit$/.test(value));
    shell.pipefail ||= values.includes("pipefail");
  }
}

export function outputsOf(redirects: readonly Redirection[], shell: Shell): string[] {
  return redirects.flatMap((each) => {
    if (each.type !== "Redirect" || !each.target || !WRITING.includes(each.operator)) return [];
    const target = expand(each.target, shell);
    return (each.operator === ">&" && /^\d*-?$/.test(target)) || target.startsWith("/dev/") ? [] : target;
  });
}

export function wordsOf(item: Command["args"][number], shell: Shell): Word[] {
  if (item.type !== "Word")
    return [{ value: `${item.name}=${item.value.type === "Word" ? expand(item.value, shell) : ""}` }];
  const value = expand(item, shell);
  // The shell splits a variable that stands unquoted.
  if (/^\$\{?\w+\}?$/.test(item.text)) return (value.match(/\S+/g) ?? []).map((each) => ({ value: each }));
  return [{ value, quoted: /^\$?["']/.test(item.text) }];
}

/** A word's value, with the variables that the line itself has set. Other expansions stay as they were written. */
export function expand(word: ParsedWord, { cwd, variables }: Shell): string {
  const lookUp = (name: string) => (name === "PWD" ? cwd : variables.get(name));
  const valueOfPart = (part: WordPart): string => {
    if (part.type === "DoubleQuoted") return part.parts.map(valueOfPart).join("");
    if (part.type === "SimpleExpansion") return lookUp(part.text.slice(1)) ?? part.text;
    if (part.type === "ParameterExpansion") return lookUp(part.text.slice(2, -1)) ?? part.text;
    if (part.text === "$(git rev-parse --show-toplevel)") return findProjectRoot(cwd, "");
    return part.text === "$(pwd)" ? cwd : "value" in part ? part.value : part.text;
  };
  const value = word.parts?.map(valueOfPart).join("") ?? word.value;
  if (value.length > LIMITS.characters) throw new Unreadable();
  return /^~(?:\/|$)/.test(word.text) ? (lookUp("HOME") ?? "$HOME") + value.slice(1) : value;
}
