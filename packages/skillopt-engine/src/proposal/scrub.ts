import { extname } from "node:path";
import { ERASED } from "@ochre/rulebook";

export type Scrub = (text: string) => string;

/** A shorter text could be any word of a report. */
const MIN_LENGTH = 8;
/** The fields by which records find files and rules. */
const STRUCTURE = /^(?:id|name|file|from|to|cwd|project|staging|\w*path)$/;
/** A status or a kind, which a stored file cannot do without. */
const KEYWORD = /^[a-z_]+$/;
/** What wrapping, a diff, or escaping for Markdown or HTML can put between two words. */
const GAP = String.raw`(?:&#?\w{2,6};|[^\p{L}\p{N}]){0,40}?`;

/** Gives a function that replaces each of these texts, however it is wrapped or escaped. */
export function createScrub(texts: string[]): Scrub {
  const patterns = texts
    .filter((text) => text.length >= MIN_LENGTH)
    .sort((one, other) => other.length - one.length)
    .map((text) => text.match(/[\p{L}\p{N}]+/gu)?.join(GAP))
    .flatMap((source) => (source ? [new RegExp(source, "giu")] : []));
  return (text) => patterns.reduce((rest, pattern) => rest.replace(pattern, ERASED), text);
}

/** Whether the scrub leaves no word of a rule. One that only mentions an erased text is another rule. */
export const isErasedBy = (scrub: Scrub, text = "") =>
  scrub(text) !== text && !/[\p{L}\p{N}]/u.test(scrub(text).replace(ERASED, ""));

/** In JSON only values are changed, so the file stays valid. */
export function scrubFile(path: string, text: string, scrub: Scrub): string {
  try {
    if (extname(path) === ".json") return scrubJson(text, scrub, 2);
    if (extname(path) === ".jsonl") return text.replace(/^.+$/gm, (line) => scrubJson(line, scrub).trimEnd());
  } catch {
    // Damaged JSON is treated as any other text.
  }
  return scrub(text);
}

function scrubJson(text: string, scrub: Scrub, indent?: number): string {
  const value = JSON.parse(text, (key, item) =>
    typeof item === "string" && !STRUCTURE.test(key) && !KEYWORD.test(item) ? scrub(item) : item,
  );
  const isSame = JSON.stringify(value) === JSON.stringify(JSON.parse(text));
  return isSame ? text : `${JSON.stringify(value, null, indent)}\n`;
}
