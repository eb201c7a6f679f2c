import { basename, join } from "node:path";
import { likeness } from "@ochre/prompt-reading/words";
import { LearningsError } from "../error.ts";
import { type Block, readBlocks } from "../format/blocks.ts";
import { fieldOf, type StoredEntry, sessionsOf, toEntry, typeNamed } from "../format/entry.ts";
import type { Problem } from "../format/lines.ts";
import { ENTRY_TYPES, type EntryType, TYPES } from "../format/vocabulary.ts";
import { isPrivate, listRoots, ownRoot, type Place, type Root } from "./place.ts";
import { FOLDER, listEntryFiles, listFolder, type ProjectFile, readProjectFile } from "./project-file.ts";

/** Summaries that share less than this are different lessons. */
const REWORDED = 0.3;

export interface EntryFile extends ProjectFile {
  root: Root;
  /** What the user is shown: `path` in this checkout, and the whole path anywhere else. */
  name: string;
  type: EntryType;
  blocks: Block[];
  problems: Problem[];
}

export interface Store {
  roots: Root[];
  /** For each root, the three entry files, whether or not they exist, and then any other Markdown beside them. */
  files: EntryFile[];
  /** Each entry once, from the first root that has it. */
  entries: StoredEntry[];
}

/** The entries of this checkout and of the user, and those that only the repository's other worktrees have. */
export function readStore(place: Place): Store {
  const roots = listRoots(place);
  // Most files are the same in every worktree, and are parsed once.
  const parsed = new Set<string>();
  const files = roots.flatMap((root) => readFiles(root, root.scope === "project" ? parsed : undefined));
  return { roots, files, entries: numberDuplicates(mergeCheckouts(roots, files)) };
}

/** The entries of one root alone. */
export function readRoot(root: Root): Store {
  const files = readFiles(root);
  return { roots: [root], files, entries: numberDuplicates(files.flatMap(entriesIn)) };
}

export const readCheckout = (project: string) => readRoot(ownRoot(project));

export function readChangelog(root: Root): ProjectFile {
  return readProjectFile(root.path, `${FOLDER}/${spelled("CHANGELOG.md", listFolder(root.path, FOLDER))}`);
}

export const nameIn = (root: Root, path: string) =>
  root.role === "own" && !isPrivate(root) ? path : join(root.path, path);

const spelled = (name: string, present: string[]) =>
  present.includes(name)
    ? name
    : (present.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name);

/** Another checkout's file is left out if its text is among the `parsed` ones. */
function readFiles(root: Root, parsed?: Set<string>): EntryFile[] {
  const present = listEntryFiles(root.path);
  const usual = ENTRY_TYPES.map((type) => spelled(`${FOLDER}/${TYPES[type].file}`, present));
  return [...new Set([...usual, ...present])].flatMap((path) => {
    const file = readProjectFile(root.path, path);
    if (root.role !== "own" && parsed?.has(file.text)) return [];
    parsed?.add(file.text);
    const type = typeNamed(basename(path)) ?? "learning";
    return { ...file, ...readBlocks(file.text), root, name: nameIn(root, file.path), type };
  });
}

export const entriesIn = ({ blocks, name, type, root }: EntryFile): StoredEntry[] =>
  blocks.flatMap((block) => (block.id ? [toEntry(block, block.id, name, type, root.scope)] : []));

/** Whether two checkouts hold copies of one entry. Each can also have given one ID to an entry of its own. */
function isSameEntry(one: StoredEntry, other: StoredEntry): boolean {
  if (one.id !== other.id || one.block.key !== other.block.key) return false;
  if (one.block.key) return true;
  const logged = fieldOf(one.block, "Logged");
  if (logged !== fieldOf(other.block, "Logged")) return false;
  // A time that was typed by hand is often only a day or a round hour, which two entries can share.
  const isExact = /:\d\d:(?!00)/.test(logged);
  return isExact || one.summary === other.summary || likeness(one.summary, other.summary) >= REWORDED;
}

/** Finds the entry that one from another checkout is a copy of. */
export function indexEntries(entries: StoredEntry[]) {
  const byId = new Map<string, StoredEntry[]>();
  const add = (entry: StoredEntry) => byId.set(entry.id, [...(byId.get(entry.id) ?? []), entry]);
  entries.forEach(add);
  return { add, find: (copy: StoredEntry) => byId.get(copy.id)?.find((entry) => isSameEntry(entry, copy)) };
}

/** These entries in every worktree that has them, and among the spare copies. */
export function listCopies(
  { roots, files }: Store,
  entries: StoredEntry[],
): { entry: StoredEntry; file: EntryFile }[] {
  // Where an ID is a duplicate, two entries of one file can be alike in all that `isSameEntry` looks at.
  const isCopy = (copy: StoredEntry) =>
    entries.some((entry) => {
      const { id, ref, block, file, summary } = entry;
      const isTold = id === ref || block === copy.block || (file !== copy.file && summary === copy.summary);
      return isTold && isSameEntry(entry, copy);
    });
  return roots
    .flatMap((root) => readFiles(root))
    .map((fresh) => files.find(({ name }) => name === fresh.name) ?? fresh)
    .flatMap((file) =>
      entriesIn(file)
        .filter(isCopy)
        .map((entry) => ({ entry, file })),
    );
}

function mergeCheckouts(roots: Root[], files: EntryFile[]): StoredEntry[] {
  const entriesOf = (root: Root) => files.filter((file) => file.root === root).flatMap(entriesIn);
  const entries = roots.filter(({ role }) => role === "own").flatMap(entriesOf);
  if (files.every(({ root }) => root.role === "own")) return entries;
  const known = indexEntries(entries);
  const checkouts = roots.filter((root) => !isPrivate(root));
  const present = new Set(entries.map(({ id }) => id));
  for (const root of roots.filter(({ role }) => role !== "own")) {
    let logs: string | undefined;
    for (const entry of entriesOf(root)) {
      const first = known.find(entry);
      if (first) {
        addFromCopy(first, entry);
        continue;
      }
      // A checkout that has logged an entry and no longer has it has deleted it.
      const witnesses = root.role === "spare" ? checkouts : checkouts.slice(0, 1);
      logs ??= witnesses.map((other) => readChangelog(other).text).join("");
      if (!present.has(entry.id) && logs.includes(`"${entry.id}"`)) continue;
      known.add(entry);
      entries.push(entry);
    }
  }
  return entries;
}

/** What another checkout has learned about the same entry counts here too. */
function addFromCopy(entry: StoredEntry, copy: StoredEntry): void {
  entry.sessionsElsewhere = [...new Set([...sessionsOf(entry), ...sessionsOf(copy)])];
  entry.count = Math.max(entry.count, copy.count, entry.sessionsElsewhere.length);
  entry.fix ||= copy.fix;
}

function numberDuplicates(entries: StoredEntry[]): StoredEntry[] {
  const seen = new Map<string, StoredEntry[]>();
  for (const entry of entries) {
    const id = entry.id.toUpperCase();
    if (!seen.get(id)?.push(entry)) seen.set(id, [entry]);
  }
  for (const group of seen.values()) {
    if (group.length > 1) for (const [index, entry] of group.entries()) entry.ref += `#${index + 1}`;
  }
  return entries;
}

/** The entries that an ID, or `ID#n`, names. */
export function entriesNamed({ entries }: Store, name: string): StoredEntry[] {
  const wanted = name.trim().toUpperCase();
  return entries.filter(({ id, ref }) => id.toUpperCase() === wanted || ref.toUpperCase() === wanted);
}

export function requireEntries(store: Store, name: string): [StoredEntry, ...StoredEntry[]] {
  const [first, ...others] = entriesNamed(store, name);
  if (!first) throw new LearningsError("usage", `No entry has the ID ${name}. See \`ochre learn list\`.`);
  return [first, ...others];
}

export function requireEntry(store: Store, name: string): StoredEntry {
  const found = requireEntries(store, name);
  if (found.length === 1) return found[0];
  const choices = found.map(({ ref, file, line }) => `${ref} (${file}:${line})`).join(" or ");
  throw new LearningsError(
    "refused",
    `${name} is ambiguous: ${found.length} entries share it. Name ${choices}.`,
  );
}
