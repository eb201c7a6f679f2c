// A subpath of its own, so that a command which only reads does not load the writers and the rule book.
import type { Scope } from "@ochre/rulebook";
import { type Block, textOfBlock } from "../format/blocks.ts";
import { type Entry, type StoredEntry, valuesOf } from "../format/entry.ts";
import { oneLine, shorten } from "../format/text.ts";
import { type EntryType, stateNamed } from "../format/vocabulary.ts";
import { rank } from "../matching/index.ts";
import { assessValue } from "../promotion/value.ts";
import { type Place, toPlace } from "../store/place.ts";
import { type EntryFile, readStore, requireEntries, type Store } from "../store/read.ts";

export { keepSpareCopies } from "../store/spare.ts";

export interface Filter {
  type?: EntryType;
  scope?: Scope;
  /** Matched by meaning: `resolved` also finds `fixed` and `已解决`. */
  status?: string;
}

/** Text that is no entry, found by a search. */
export interface Note {
  id: null;
  type: EntryType;
  file: string;
  line: number;
  summary: string;
}

/** All entries in file order, and a warning for each place that could not be read as written. */
export function listEntries(
  where: string | Place,
  filter: Filter = {},
): { entries: Entry[]; warnings: string[] } {
  const store = readStore(toPlace(where));
  return { entries: select(store, filter).map(valuesOf), warnings: warningsOf(store) };
}

/** Entries and free-form notes, best first. */
export function searchEntries(
  where: string | Place,
  query: string,
  { limit = 20, ...filter }: Filter & { limit?: number } = {},
): { entries: (Entry | Note)[]; total: number; warnings: string[] } {
  const store = readStore(toPlace(where));
  const files = store.files.filter(
    ({ type, root: { role, scope } }) =>
      role === "own" && !filter.status && type === (filter.type ?? type) && scope === (filter.scope ?? scope),
  );
  const notes = files.flatMap((file) =>
    file.blocks.filter((block) => !block.id).map((block) => ({ file, block })),
  );
  const found = rank(query, [...select(store, filter), ...notes], (item) => ({
    title: "id" in item ? `${item.id} ${item.summary}` : item.block.title,
    body: textOfBlock(item.block),
  }));
  const entries = found.slice(0, limit).map((item) => ("id" in item ? valuesOf(item) : toNote(item, query)));
  return { entries, total: found.length, warnings: warningsOf(store) };
}

/** Every entry with this ID, with its Markdown and its value score. */
export function showEntries(where: string | Place, id: string) {
  return requireEntries(readStore(toPlace(where)), id).map((entry) => ({
    ...valuesOf(entry),
    value: assessValue(entry),
    markdown: textOfBlock(entry.block).trimEnd(),
  }));
}

function select({ entries }: Store, { type, status, scope }: Filter): StoredEntry[] {
  return entries.filter(
    (entry) =>
      (!scope || entry.scope === scope) &&
      (!type || entry.type === type) &&
      (!status || entry.state === stateNamed(status) || entry.status === status.toLowerCase()),
  );
}

function toNote({ file, block }: { file: EntryFile; block: Block }, query: string): Note {
  const [best] = rank(query, block.prose, (line) => ({ title: "", body: line.text }));
  const line = best ?? block.prose.find(({ text }) => text.trim());
  const summary = shorten(oneLine([block.title, line?.text].filter(Boolean).join(": ")), 400);
  return {
    id: null,
    type: file.type,
    file: file.name,
    line: block.line + (best ? block.lines.indexOf(best) : 0),
    summary,
  };
}

function warningsOf({ files }: Store): string[] {
  return files
    .filter(({ root }) => root.role === "own")
    .flatMap(({ name, flaw, problems }) =>
      (flaw ? [flaw] : problems.slice(0, 3)).map(({ line, message }) => `${name}:${line}: ${message}`),
    );
}
