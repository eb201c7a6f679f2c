// Turns a command line into the simple commands that it would run. Nothing is executed.
import type { AndOr, Command, SyntaxNode } from "unbash";
import { forEachChild, parse } from "unbash";
import { expand, follow, LIMITS, outputsOf, type Shell, subshell, Unreadable, wordsOf } from "./state.ts";
import { ASSIGNMENT, programOf, scriptOf, unwrap, type Word } from "./wrappers.ts";

export interface ShellCommand {
  /** The program and its arguments. `sudo rm x` gives two commands, `sudo rm x` and `rm x`. */
  words: Word[];
  /** Such as `CI=1`. */
  assignments: string[];
  /** The programs through which it is run, such as `sudo`. */
  wrappers: string[];
  /** The targets of its redirections. */
  outputs: string[];
  cwd: string;
  /** The commands of the same line that have succeeded if this one runs. */
  after: ShellCommand[];
}

export interface Script {
  commands: ShellCommand[];
  /** The commands that have succeeded if the whole line exits with 0. A pipe or a later command hides that. */
  proven: ShellCommand[];
}

/** `undefined` for a line with a syntax error, or one past the limits. */
export function readScript(source: string, cwd: string, home?: string): Script | undefined {
  const reader = new Reader();
  try {
    const proven = reader.source(source, { cwd, variables: new Map(home ? [["HOME", home]] : []) }, []);
    return { commands: reader.commands, proven };
  } catch (error) {
    if (error instanceof Unreadable || error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Each method takes the commands known to have succeeded, and returns those known if its node succeeds too. */
class Reader {
  readonly commands: ShellCommand[] = [];
  #depth = 0;

  source(text: string, shell: Shell, known: ShellCommand[]): ShellCommand[] {
    if (text.length > LIMITS.characters || ++this.#depth > LIMITS.depth) throw new Unreadable();
    const proven = this.#node(parse(text.replaceAll("\r\n", "\n")), shell, known);
    this.#depth--;
    return proven;
  }

  #node(node: SyntaxNode, shell: Shell, known: ShellCommand[]): ShellCommand[] {
    switch (node.type) {
      case "Script":
      case "CompoundList": {
        if (node.type === "Script" && node.errors?.length) throw new Unreadable();
        let [given, proven] = [known, known];
        for (const { command, background } of node.commands) {
          proven = this.#node(command, background ? subshell(shell) : shell, given);
          if (background) proven = given;
          if (endsOnFailure(command, shell)) given = proven;
        }
        return proven;
      }
      case "AndOr":
        return this.#chain(node, shell, known);
      case "Pipeline": {
        const isPiped = node.commands.length > 1;
        const stages = node.commands.map((stage) =>
          this.#node(stage, isPiped ? subshell(shell) : shell, known),
        );
        if (node.prefixes.some(({ type }) => type === "Negation")) return known;
        return shell.pipefail ? [...new Set(stages.flat())] : (stages.at(-1) ?? known);
      }
      case "Subshell":
        return this.#node(node.body, subshell(shell), known);
      case "BraceGroup":
        return this.#node(node.body, shell, known);
      case "Redirected":
        for (const redirect of node.redirects) this.#node(redirect, shell, known);
        this.#add({ outputs: outputsOf(node.redirects, shell) }, shell, known);
        return this.#node(node.command, shell, known);
      case "If":
        this.#node(node.then, shell, this.#node(node.clause, shell, known));
        for (const other of [...node.elif, ...(node.else ? [node.else] : [])])
          this.#node(other, shell, known);
        return known;
      case "For":
        for (const word of node.wordlist ?? []) this.#node(word, shell, known);
        for (const word of node.wordlist?.slice(0, LIMITS.loopValues) ?? [node.name]) {
          shell.variables.set(node.name.value, expand(word, shell));
          this.#node(node.body, shell, known);
        }
        return known;
      case "Command":
        return this.#command(node, shell, known);
      default: {
        const isApart = ["CommandExpansion", "ProcessSubstitution", "Function"].includes(node.type);
        forEachChild(node, (child) => void this.#node(child, isApart ? subshell(shell) : shell, known));
        return known;
      }
    }
  }

  #chain({ commands, operators }: AndOr, shell: Shell, known: ShellCommand[]): ShellCommand[] {
    let proven = known;
    for (const [index, command] of commands.entries()) {
      if (operators[index - 1] !== "||") proven = this.#node(command, shell, proven);
      else {
        this.#node(command, subshell(shell), known);
        if (!isFailingExit(command)) proven = known;
      }
    }
    return proven;
  }

  #command(node: Command, shell: Shell, known: ShellCommand[]): ShellCommand[] {
    forEachChild(node, (child) => void this.#node(child, shell, known));
    const toWord = (item: Command["args"][number]) => wordsOf(item, shell);
    const prefix = node.prefix.flatMap((item) => (item.type === "Assignment" ? toWord(item) : []));
    let words = [...prefix, ...[...(node.name ? [node.name] : []), ...node.args].flatMap(toWord)];
    const [input] = node.redirects.flatMap((each) => {
      if (each.type === "HereDoc") return each.body.text;
      return each.type === "HereString" && each.target ? expand(each.target, shell) : [];
    });
    let outputs = outputsOf(node.redirects, shell);
    let proven = known;
    const assignments: string[] = [];
    do {
      if (proven.length - known.length > LIMITS.depth) throw new Unreadable();
      const start = words.findIndex(({ value }) => !ASSIGNMENT.test(value));
      for (const { value } of words.splice(0, start < 0 ? words.length : start)) assignments.push(value);
      const wrappers = proven.slice(known.length).map((each) => programOf(each.words[0]?.value));
      const command = { words, assignments: [...assignments], wrappers, outputs };
      proven = [...proven, this.#add(command, shell, known)];
      follow(words, assignments, shell);
      const script = scriptOf(words, input);
      if (script) return [...new Set([...proven, ...this.source(script, subshell(shell), known)])];
      [words, outputs] = [unwrap(words), []];
    } while (words.length > 0);
    return proven;
  }

  #add(parts: Partial<ShellCommand>, { cwd }: Shell, after: ShellCommand[]): ShellCommand {
    const command = { words: [], assignments: [], wrappers: [], outputs: [], ...parts, cwd, after };
    if (this.commands.push(command) > LIMITS.commands) throw new Unreadable();
    return command;
  }
}

function isFailingExit(node: SyntaxNode | undefined): boolean {
  if (node?.type === "BraceGroup") return isFailingExit(node.body.commands.at(-1)?.command);
  return node?.type === "Command" && node.name?.value === "exit" && node.args[0]?.text !== "0";
}

/** Whether the lines after this one run only if it succeeded. `set -e` passes over a chain that fails early. */
const endsOnFailure = (node: SyntaxNode, { errexit }: Shell) =>
  node.type === "AndOr" ? node.operators.at(-1) === "||" && isFailingExit(node.commands.at(-1)) : errexit;
