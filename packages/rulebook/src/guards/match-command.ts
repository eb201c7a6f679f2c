import { isAbsolute, relative } from "node:path";
import { isInside } from "@ochre/instruction-files/project";
import { fitsWildcard } from "./guard.ts";
import { type Operand, readArguments } from "./shell/arguments.ts";
import { readScript, type ShellCommand } from "./shell/script.ts";

/** Programs whose first operand is a file or a target like any other, and no subcommand. */
const TAKES_FILES = /^(?:rm|rmdir|mv|cp|cat|chmod|chown|touch|kill|killall|pkill|make)$/;
const SUBCOMMAND = /^[a-z][\w:*-]*$/i;

/** A test for commands that run the pattern's program with its flags, in any order, and its operands, in order. */
export function commandMatcher(pattern: string, home?: string): (command: ShellCommand) => boolean {
  const [own] = readScript(pattern, "/", home)?.commands ?? [];
  if (!own) return () => false;
  const wanted = readArguments(own.words);
  return ({ words, assignments, cwd }) => {
    const { program, flags, operands } = readArguments(words);
    const hasAll = (patterns: string[], given: string[]) =>
      patterns.every((each) => given.some((word) => fitsWildcard(each, word)));
    const fromCwd = operands.map((each) =>
      isAbsolute(each.value) && isInside(cwd, each.value)
        ? { ...each, value: relative(cwd, each.value) || "." }
        : each,
    );
    return (
      words.length > 0 &&
      fitsWildcard(wanted.program, program) &&
      hasAll(wanted.flags, flags) &&
      hasAll(own.assignments, assignments) &&
      (!flags.includes("--help") || wanted.flags.includes("--help")) &&
      [operands, fromCwd].some((given) => hasOperands(wanted.operands, given, !TAKES_FILES.test(program)))
    );
  };
}

/** A test for commands that have any one of a guard's `except` words: as a flag, an argument or a wrapper. */
export function exceptionMatcher(pattern: string, except = ""): (command: ShellCommand) => boolean {
  const words = except.match(/\S+/g) ?? [];
  const tests = words.map((word) => commandMatcher(`${pattern} ${word}`));
  return (command) =>
    tests.some((test) => test(command)) || words.some((word) => command.wrappers.includes(word));
}

function hasOperands(wanted: Operand[], given: Operand[], hasSubcommands: boolean): boolean {
  // A flag's value may stand anywhere, as the flag may.
  const isLoose = ({ value, followsFlag }: Operand) =>
    followsFlag && given.some((operand) => operand.followsFlag && fits(value, operand.value));
  const missing = wanted.filter((operand) => !isLoose(operand));
  let mustLead = hasSubcommands && missing[0] === wanted[0] && SUBCOMMAND.test(missing[0]?.value ?? "");
  let hasStrayed = false;
  for (const { value, followsFlag } of given) {
    const [next] = missing;
    if (!next) break;
    // In `gh pr create --label merge`, the last word belongs to another subcommand's flag.
    const isValue = hasSubcommands && hasStrayed && followsFlag && SUBCOMMAND.test(value);
    if (!isValue && fits(next.value, value)) {
      missing.shift();
      [mustLead, hasStrayed] = [false, false];
    } else if (!followsFlag) {
      // `git stash push` is no `git push`.
      if (mustLead) return false;
      hasStrayed = true;
    }
  }
  return missing.length === 0;
}

const tidy = (word: string) => word.replace(/^\.\/(?=.)|(?<=[^/])\/$/g, "");

/** A lone `*` is the shell's own, as in `rm -rf *`. */
const fits = (pattern: string, word: string) =>
  pattern === "*" ? word === "*" : fitsWildcard(tidy(pattern), tidy(word));
