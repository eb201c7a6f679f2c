// Runs before every tool call, so it loads neither the parser nor the book's code. It may say yes in vain, never no.
import { resolve } from "node:path";
import { realPath } from "@ochre/instruction-files/project";
import { subjectOf, type ToolCall, toolKind, writtenPaths } from "@ochre/transcripts/tools";
import type { Pattern } from "./accepted.ts";
import { fitsTool } from "./match-tool.ts";
import { spellingsOf } from "./shell/spellings.ts";

/** A redirection to a file, or a program that shell/writes.ts knows, as far as the end of its command. */
const WRITER =
  /(?:>(?!&\d|\s*\/dev\/)|\b(?:rm|rmdir|unlink|mv|cp|ln|tee|touch|truncate|dd|del|curl|wget|install|checkout|restore)\b|-(?:content|item|file)\b)[^|;&\n]*/g;
const IN_PLACE = /\b(?:g?sed|perl)\b[\s\S]{0,2000}?\s--?\w*i/;
const MAY_REMOVE = /\b(?:rm|rmdir|mv|del)\b|(?:move|rename)-item/;
/** Such words can reach a file without naming it. */
const NAMES_NO_FILE = /[*?{]|\$\(?pwd|\s[./~]+(?:$|[\s;&|)])/;
/** What stands in a glob between its pieces of plain text. */
const GLOB_SYNTAX = /\{[^}]*\}|\[[^\]]*\]|\([^)]*\)|[*?/~]/;

/** What can be said about a call by looking for words in it. */
export function glanceAt(call: ToolCall, cwd: string) {
  const kind = toolKind(call.tool);
  const subject = kind === "shell" ? subjectOf(call) : "";
  const line = subject.replace(/["'\\]/g, "").toLowerCase();
  const paths =
    kind === "write" || line.includes("patch") ? writtenPaths(call).map((path) => resolve(cwd, path)) : [];
  const editsInPlace = (line.includes("sed") || line.includes("perl")) && IN_PLACE.test(line);
  const actsOnFound = line.includes("-delete") || (line.includes("{}") && line.search(WRITER) >= 0);
  const writers = editsInPlace || actsOnFound ? [line] : line ? (line.match(WRITER) ?? []) : [];
  const mayWrite = paths.length > 0 || writers.length > 0;
  let places: string | undefined;
  const mayRun = (command: string) => line !== "" && command.split(" ").every((word) => mayHold(line, word));
  const mayWriteTo = (glob: string) => {
    if (!mayWrite) return false;
    places ??= [line, cwd, call.input.workdir, ...paths, ...paths.map(realPath)].join("\n").toLowerCase();
    const pieces = glob.toLowerCase().split(GLOB_SYNTAX);
    const isNamed = (piece: string) => piece === "." || piece === ".." || places?.includes(piece);
    if (pieces.every(isNamed)) return true;
    // Removing `db` removes `db/old/*.sql`.
    const mayRemoveAbove = () => MAY_REMOVE.test(line) && pieces.some((piece) => piece && isNamed(piece));
    // A variable or a line's continuation can bring words from anywhere.
    const reachesUnnamed = (text: string) =>
      NAMES_NO_FILE.test(/[$]/.test(text) || subject.includes("\\\n") ? line : text);
    return writers.some(reachesUnnamed) || (line !== "" && mayRemoveAbove());
  };
  const mayStop = ({ command, path, tool = "" }: Pattern) => {
    if (command) return mayRun(command);
    return path ? mayWriteTo(path) : fitsTool(tool, call.tool);
  };
  return { line, paths, mayWrite, mayRun, mayStop };
}

/** Whether a line may hold this word of a guard's command, in any spelling. */
function mayHold(line: string, word: string): boolean {
  const [name = ""] = word.split(/[=*]/);
  // Some programs take a flag with one dash or two, and a script's name with or without `run`.
  if (line.includes(name.replace(/^--(?=.)/, "-").toLowerCase()) || name === "run" || !/^[\w:-]+$/.test(name))
    return true;
  const isShort = (text: string) => text[0] === "-" && text[1] !== "-";
  const flags = isShort(name) ? [...name.slice(1)].map((letter) => `-${letter}`) : [name];
  const holds = (spelling: string) => {
    if (!isShort(spelling))
      return /^\w$/.test(spelling) ? line.split(/\b/).includes(spelling) : line.includes(spelling);
    return (line.match(/\s-\w+/g) ?? []).some((cluster) => cluster.includes(spelling.slice(1).toLowerCase()));
  };
  return flags.every((each) => spellingsOf(each).some(holds));
}
