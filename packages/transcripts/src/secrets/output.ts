import { isSecretFile, secretFilesIn } from "./files.ts";

export const LEFT_OUT = "[left out: may hold secrets]";

/** Opens one file's part of a diff, a patch, or the output of `head` or `tail`. */
const SECTION = /^(?:diff -|Index: |\+\+\+ |==> |\*\*\* (?:(?:Add|Update|Delete) File:|End Patch))/;
/** The places where the path may end in a search's `path:12:text`, or `path-12-text` for context. */
const AFTER_PATH = /:(?!$)|-\d+-/g;
const MAX_PATH_LENGTH = 300;
/** A match under a heading that names its file. */
const NUMBERED = /^\s*(?:Line )?\d+[:-]|^--$/;
/** A line of an environment file, printed by something that does not say which file it read. */
const VARIABLE = /^([ \t]*(?:\d+[: \t→-][ \t]*)?(?:[+-]|[<>] )?(?:export |declare -x )?[A-Z][A-Z\d_]+=).+/gm;

const OPENS_JSON = /^\s*(?:\{\s*"|\[\s*[{"])/;

/** Leaves out the parts of a diff or a patch that belong to files of secrets. */
export function withholdSections(text: string): string {
  let isSecret = false;
  const lines = text.split("\n").flatMap((line) => {
    if (!SECTION.test(line)) return isSecret ? [] : [line];
    // In a git diff, `+++ /dev/null` follows the heading of a deleted file.
    if (isSecret && line.startsWith("+++ /dev/null")) return [];
    isSecret = secretFilesIn(line).length > 0;
    return isSecret ? [line, LEFT_OUT] : [line];
  });
  return lines.join("\n");
}

/** Leaves out what a search, a diff or a script printed from files of secrets that its call did not name. */
export function withholdOutput(text: string): string {
  if (OPENS_JSON.test(text) && quotesSecretFile(text)) return LEFT_OUT;
  return withholdLines(text).replace(VARIABLE, `$1${LEFT_OUT}`);
}

/** JSON, as from an MCP server, keeps a file's name apart from its text. It may have been cut, so it is not parsed. */
function quotesSecretFile(json: string): boolean {
  const lines = json.replace(/\\[nr]|\\?"/g, "\n");
  return (
    lines.split("\n").some((line) => !line.includes(" ") && isSecretFile(line)) ||
    withholdLines(lines) !== lines
  );
}

function withholdLines(text: string): string {
  const lines = withholdSections(text).split("\n");
  const sources = lines.map(secretSourceOf);
  const searched = new Set(sources);
  let isUnderHeading = false;
  const kept = lines.map((line, index) => {
    if (isUnderHeading && NUMBERED.test(line)) return LEFT_OUT;
    const source = contextSourceOf(line, searched) ?? sources[index];
    isUnderHeading = !source && isSecretFile(line.trimEnd().replace(/:$/, ""));
    return source ? `${source}:${LEFT_OUT}` : line;
  });
  return kept.join("\n");
}

/** The path that a search put before a line, if it is that of a file of secrets. */
function secretSourceOf(line: string): string | undefined {
  let start = 0;
  for (const { 0: separator, index } of line.slice(0, MAX_PATH_LENGTH).trimEnd().matchAll(AFTER_PATH)) {
    // `git grep` puts a revision and a colon before the path.
    if (isSecretFile(line.slice(start, index))) return line.slice(0, index);
    if (separator === ":") start = index + 1;
  }
  return undefined;
}

/** Without line numbers, only a dash follows the path on the lines around a match. */
function contextSourceOf(line: string, searched: Set<string | undefined>): string | undefined {
  const dashes = line.slice(0, MAX_PATH_LENGTH).matchAll(/-/g);
  return Array.from(dashes, ({ index }) => line.slice(0, index)).find((path) => searched.has(path));
}
