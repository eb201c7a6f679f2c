import type { Scope } from "@ochre/rulebook";
import { type Block, readBlocks } from "./blocks.ts";
import type { Line } from "./lines.ts";
import {
  type EntryType,
  type FieldName,
  type Priority,
  priorityNamed,
  type SectionName,
  type State,
  stateNamed,
} from "./vocabulary.ts";

/** An entry's values. A text that the entry lacks is empty. */
export interface Entry {
  id: string;
  /** What addresses this entry alone: its ID, or `ID#2` for the second of several with that ID. */
  ref: string;
  type: EntryType;
  scope: Scope;
  /** From the project's root, with forward slashes. The whole path for a file outside this checkout. */
  file: string;
  line: number;
  title: string;
  /** As written, in lower case. `state` and `urgency` are what they mean. */
  status: string | null;
  priority: string | null;
  state: State;
  urgency: Priority;
  summary: string;
  details: string;
  context: string;
  command: string;
  output: string;
  fix: string;
  rule: string;
  count: number;
}

export interface StoredEntry extends Entry {
  block: Block;
  /** The sessions that copies of it in other worktrees name. */
  sessionsElsewhere?: string[];
}

const BOOKKEEPING = /^[\s*+-]{0,12}(?:resolved|status|commit|commit\/pr|pr|date|解决时间|状态)\**[:：]/i;

export function toEntry(
  block: Block,
  id: string,
  file: string,
  fileType: EntryType,
  scope: Scope,
): StoredEntry {
  const source = unfold(block);
  const text = (section: SectionName, field: FieldName) =>
    sectionText(source, section) || fieldOf(source, field);
  const status = wordOf(fieldOf(block, "Status") || fieldOf(source, "Status"));
  const priority = wordOf(fieldOf(source, "Priority"));
  const title = source.title || fieldOf(source, "Category");
  return {
    id,
    ref: id,
    type: typeNamed(id) ?? fileType,
    scope,
    file,
    line: block.line,
    title,
    status,
    priority,
    state: meaningOf(status, stateNamed) ?? "pending",
    urgency: meaningOf(priority, priorityNamed) ?? "medium",
    summary: text("summary", "Summary") || improviseSummary(source, title),
    details: text("details", "Details"),
    context: text("context", "Context"),
    command: sectionText(source, "command") || fieldOf(source, "Command").replace(/^`([^`]+)`$/, "$1"),
    output: text("output", "Error"),
    fix: fieldOf(block, "Resolution") || fixOf(source, text("fix", "Fix")),
    rule: text("rule", "Rule"),
    count: countOf(block),
    block,
  };
}

/** A resolution's notes say what worked, or only point to a commit, so they go before the suggestion and keep it. */
function fixOf(block: Block, suggested: string): string {
  const body = block.firstSections.resolution?.body;
  if (!body) return suggested || fieldOf(block, "Notes");
  const notes =
    block.fields.find(({ name, line }) => name === "Notes" && body.includes(line))?.value ??
    bodyText(body.filter(({ text, within }) => within || !BOOKKEEPING.test(text)));
  return notes && suggested ? `${notes} (Suggested at first: ${suggested})` : notes || suggested;
}

/** The fix without the notes of a resolution, which in a learning only tell what was done that time. */
export const adviceOf = ({ block, fix }: StoredEntry) =>
  block.firstSections.resolution && !fieldOf(block, "Resolution")
    ? sectionText(block, "fix") || fieldOf(block, "Fix")
    : fix;

/** A demoted lesson is one that the user did not want in the agent's context. */
export const isOpen = ({ state, summary, type, block }: StoredEntry) =>
  (state === "pending" || state === "in_progress") &&
  type !== "feature" &&
  summary !== "" &&
  !fieldOf(block, "Demoted");

/** A promotion replaces the status, and keeps the earlier one in a field. */
export const isResolved = ({ state, block }: StoredEntry) =>
  (state.startsWith("promoted") ? meaningOf(wordOf(fieldOf(block, "Promoted-From")), stateNamed) : state) ===
  "resolved";

export const valuesOf = ({ block: _, sessionsElsewhere: __, ...entry }: StoredEntry): Entry => entry;

export const sessionsOf = ({ block, sessionsElsewhere = [] }: StoredEntry) => [
  ...new Set([...listOf(block, "Sessions"), ...sessionsElsewhere]),
];

/** For sorting. A new entry can stand anywhere in its file. */
export const byNewest = (one: StoredEntry, other: StoredEntry) =>
  (Date.parse(fieldOf(other.block, "Logged")) || 0) - (Date.parse(fieldOf(one.block, "Logged")) || 0);

/** A merge keeps both branches' lines: the highest count holds, unless they name more sessions between them. */
function countOf(block: Block): number {
  let count = 1;
  for (const field of block.fields) {
    const { name, value } = field;
    if (name === "Sessions" && field !== block.firstFields.Sessions)
      count = Math.max(count, listOf(block, name).length);
    if (name === "Recurrence-Count") count = Math.max(count, Number(/\d{1,9}/.exec(value)?.[0] ?? 0));
  }
  return count;
}

/** The type that an ID or a file name starts with. */
export function typeNamed(name: string): EntryType | undefined {
  if (/^(?:LRN|learning)/i.test(name)) return "learning";
  if (/^ERR/i.test(name)) return "error";
  return /^FEAT/i.test(name) ? "feature" : undefined;
}

/** The first value of a field. */
export function fieldOf(block: Block, name: FieldName): string {
  const field = block.firstFields[name];
  if (!field || !block.isYaml) return field?.value ?? "";
  if (field.value.startsWith("'")) return field.value.replace(/^'(.*)'$/, "$1").replaceAll("''", "'");
  if (!/^[|>][+-]?$/.test(field.value)) return field.value.replace(/^"(.*)"$/, "$1");
  const indent = field.line.text.search(/\S/);
  const below = block.lines.slice(block.lines.indexOf(field.line) + 1).filter((line) => line.text.trim());
  const end = below.findIndex((line) => line.text.search(/\S/) <= indent);
  return below
    .slice(0, end < 0 ? undefined : end)
    .map((line) => line.text.trim())
    .join(" ");
}

/** The items of every line of a field. */
function listOf(block: Block, name: FieldName): string[] {
  const fields = block.fields.filter((field) => field.name === name);
  return [...new Set(fields.flatMap((field) => field.value.match(/[\w#-]+/g) ?? []))];
}

export const linksOf = (block: Block) =>
  listOf(block, "See Also").filter((word) => /^[a-z]+-?\d{3}/i.test(word));

export function sectionText(block: Block, name: SectionName): string {
  const section = block.firstSections[name];
  return section ? bodyText(section.body) : "";
}

/** The text up to a rule. A body that is one fence gives what is inside, less the margin that Ochre wrote. */
function bodyText(body: Line[]): string {
  const only = body.length === 1 ? body[0] : undefined;
  if (only && !only.within && !only.text.startsWith("---")) return only.text.trim();
  const rule = body.findIndex((line) => !line.within && /^-{3,}\s*$/.test(line.text));
  const lines = (rule < 0 ? body : body.slice(0, rule)).filter((line) => line.within || line.text.trim());
  const isFence = lines.length > 0 && lines.every((line) => line.within);
  const texts = (isFence ? lines : rule < 0 ? body : body.slice(0, rule)).map((line) => line.text);
  if (!isFence) return texts.join("\n").trim();
  const key = /^```text (\w+)\s*$/.exec(texts[0] ?? "")?.[1];
  const margin = key && new RegExp(`^${key}\\| ?`);
  return texts
    .slice(1, /^\s*(?:`{3,}|~{3,})\s*$/.test(texts.at(-1) ?? "") ? -1 : undefined)
    .map((text) => (margin ? text.replace(margin, "") : text))
    .join("\n")
    .trim();
}

function improviseSummary(block: Block, title: string): string {
  const prose = bodyText(block.prose) || bodyText(block.sections.find(({ name }) => !name)?.body ?? []);
  const [paragraph = ""] = prose.split(/\n\s*\n/, 1);
  const isCategory = /^\w*$/.test(title);
  return isCategory || !paragraph ? paragraph || title : `${title}: ${paragraph}`;
}

/** An entry that `echo` wrote on one line, with `\n` where its line breaks should be. */
function unfold(block: Block): Block {
  if (block.key) return block;
  const folded = block.lines.slice(0, 3).findIndex(({ text, within }) => !within && text.includes("\\n**"));
  if (folded < 0) return block;
  const lines = block.lines.map(({ text }, index) =>
    index === folded ? `${text.replaceAll("\\n", "\n")}\n---` : text,
  );
  return readBlocks(lines.join("\n")).blocks[1] ?? block;
}

const wordOf = (value: string) => value.replace(/[`*]/g, "").trim().toLowerCase() || null;

/** People decorate a value, as in `✅ resolved today`. */
function meaningOf<T>(value: string | null, named: (word: string) => T | undefined): T | undefined {
  return value ? (named(value) ?? named(/[\p{L}\p{N}_]+/u.exec(value)?.[0] ?? "")) : undefined;
}

/** The entry's See Also field with these IDs added, or `undefined` if it has them all. */
export function withLinks({ block }: StoredEntry, ids: string[]): string | undefined {
  const added = ids.filter((id) => !linksOf(block).includes(id));
  if (added.length === 0) return undefined;
  return [fieldOf(block, "See Also").replace(/^\(?(?:n\/a|none|-|无)\)?$/i, ""), ...added]
    .filter(Boolean)
    .join(", ");
}
