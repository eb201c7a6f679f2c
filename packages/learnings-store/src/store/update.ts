import type { Scope } from "@ochre/rulebook";
import { isReadOnly, LearningsError } from "../error.ts";
import { readBlocks } from "../format/blocks.ts";
import { addRows, type LogRow, withoutRows } from "../format/changelog.ts";
import { applySplices, type Changes, planEdit, type Splice } from "../format/edit.ts";
import type { Entry, StoredEntry } from "../format/entry.ts";
import { KEYS_EXPLAINED } from "../format/keys.ts";
import { type NewEntry, renderEntry } from "../format/render.ts";
import { spanOf } from "../format/span.ts";
import { endingOf, oneLine, shorten, timestamp } from "../format/text.ts";
import { ENTRY_TYPES, type Language, TYPES } from "../format/vocabulary.ts";
import { redactFor } from "../lesson.ts";
import { readCommitted } from "./git.ts";
import { withStoreLock } from "./lock.ts";
import { isPrivate, type Place, type Root, stateFolderOf } from "./place.ts";
import { chooseGap, chooseOffset, idsIn } from "./position.ts";
import { pruneSpareCopies } from "./prune.ts";
import { type EntryFile, entriesIn, readChangelog, readStore, type Store } from "./read.ts";
import { keepSpareCopies } from "./spare.ts";
import { type Write, writeFiles } from "./write.ts";

type Logged = Pick<Entry, "type" | "id" | "summary" | "file">;

/** Runs `action` under the lock, on the store as it is then. With `mayCreate`, the project gets a `.learnings/`. */
export function updateStore<T>(
  place: Place,
  action: (update: Update) => Promise<T>,
  { mayCreate = false } = {},
) {
  return withStoreLock(place, mayCreate, async () => {
    const update = new Update(place);
    const isPruned = await pruneSpareCopies(update.store).catch((error) => {
      if (!isReadOnly(error)) throw error;
    });
    return action(isPruned ? new Update(place) : update);
  });
}

/** Collects edits and their log rows, and writes nothing until all of them can be written. */
export class Update {
  readonly project: string;
  readonly place: Place;
  readonly now: Date;
  readonly store: Store;
  readonly #splices = new Map<EntryFile, Splice[]>();
  readonly #rows: { root: Root; row: LogRow }[] = [];
  readonly #unlogged: { root: Root; id: string }[] = [];
  readonly #committed = new Map<EntryFile, Set<string>>();
  /** One draw places both an entry and its log row, so two branches that collide in one mostly do so in the other. */
  readonly #spot: number;

  constructor(place: Place) {
    const { project, now = new Date(), random = Math.random } = place;
    this.project = project;
    this.place = { ...place, now, stateFolder: stateFolderOf(place) };
    this.now = now;
    this.store = readStore(this.place);
    this.#spot = random();
  }

  fileOf({ file }: Pick<Entry, "file">): EntryFile {
    return this.store.files.find(({ name }) => name === file) as EntryFile;
  }

  isCommitted(entry: Entry): boolean {
    return this.#committedIn(this.fileOf(entry)).has(entry.id);
  }

  /** At most once for each entry. */
  edit(entry: StoredEntry, changes: Changes): void {
    this.#splice(this.fileOf(entry), this.#plan(entry, changes));
  }

  /** The entry as it would be read after these changes. */
  preview(entry: StoredEntry, changes: Changes): StoredEntry {
    const file = this.fileOf(entry);
    const index = file.blocks.filter(({ id }) => id).indexOf(entry.block);
    const { blocks } = readBlocks(applySplices(file.text, this.#plan(entry, changes)));
    const after = entriesIn({ ...file, blocks })[index] as StoredEntry;
    // Its fix may be known only from another worktree.
    return changes.replace?.fix === undefined ? { ...after, fix: after.fix || entry.fix } : after;
  }

  #plan(entry: StoredEntry, changes: Changes): Splice[] {
    const file = this.fileOf(entry);
    return planEdit(entry, changes, endingOf(file.text), languageOf([file]) ?? "en");
  }

  /** Takes an entry and its log rows out. */
  remove(entry: StoredEntry, file = this.fileOf(entry)): void {
    this.#splice(file, [{ ...spanOf(file, entry.block), text: "" }]);
    this.#unlogged.push({ root: file.root, id: entry.id });
  }

  /** Adds a new entry, or the Markdown of one that is moved, and gives the name of its file. */
  insert(scope: Scope, entry: NewEntry | (Pick<Entry, "id" | "type"> & { source: string })): string {
    const files = this.store.files.filter(({ root }) => root.role === "own" && root.scope === scope);
    const file = files[ENTRY_TYPES.indexOf(entry.type)];
    if (!file)
      throw new LearningsError(
        "usage",
        `A ${scope} entry is kept in the home folder, which is unknown: set HOME.`,
      );
    const language = languageOf([file]) ?? languageOf(files) ?? "en";
    const lines = "source" in entry ? entry.source.split(/\r\n|\n|\r/) : renderEntry(entry, language);
    const { text } = file;
    const start = chooseOffset(file, this.#committedIn(file), this.#spot);
    const lead =
      !text.trim() && !this.#splices.has(file)
        ? [`# ${TYPES[entry.type].title[language]}`, KEYS_EXPLAINED, ""]
        : /[\r\n]$/.test(text)
          ? [""]
          : ["", ""];
    const added = start < text.length ? [...lines, "", ""] : [...lead, ...lines, ""];
    this.#splice(file, [{ start, end: start, text: added.join(endingOf(text)) }]);
    return file.name;
  }

  log(action: LogRow["action"], { type, id, summary, file }: Logged, target?: string): void {
    const { root } = this.fileOf({ file });
    const brief = shorten(oneLine(redactFor(root.scope)(summary)), 100);
    const row = { ts: timestamp(this.now), action, type, id, summary: brief, target };
    if (root.role !== "spare") this.#rows.push({ root, row });
  }

  /** `first` writes what the edits describe, once it is known that they can follow. */
  async save(first?: () => Promise<unknown>): Promise<void> {
    const edits = [...this.#splices].map(([file, splices]) => ({
      root: file.root,
      file,
      text: applySplices(file.text, splices),
    }));
    await writeFiles([...edits, ...this.#planLogs()], first);
    keepSpareCopies(this.place);
  }

  #planLogs(): Write[] {
    return this.store.roots.flatMap((root) => {
      const isHere = (item: { root: Root }) => item.root.path === root.path;
      const rows = this.#rows.filter(isHere).map(({ row }) => row);
      const unlogged = this.#unlogged.filter(isHere).map(({ id }) => id);
      if (rows.length + unlogged.length === 0) return [];
      const file = readChangelog(root);
      const committed = new Set(isPrivate(root) ? [] : readCommitted(root.path, file.path).split(/\r?\n/));
      const choose = (lines: string[]) =>
        chooseGap(
          lines.map((line) => committed.has(line)),
          this.#spot,
        );
      const kept = withoutRows(file.text, unlogged);
      const text = rows.length > 0 ? addRows(kept, rows, choose) : kept;
      return text === file.text ? [] : { root, file, text };
    });
  }

  #committedIn(file: EntryFile): Set<string> {
    const { root, path, text } = file;
    const ids =
      this.#committed.get(file) ?? idsIn(isPrivate(root) || !text ? "" : readCommitted(root.path, path));
    this.#committed.set(file, ids);
    return ids;
  }

  #splice(file: EntryFile, splices: Splice[]): void {
    this.#splices.set(file, [...(this.#splices.get(file) ?? []), ...splices]);
  }
}

/** The language of the section headings, or failing those of the text. Empty files have none. */
function languageOf(files: EntryFile[]): Language | undefined {
  const sections = files.flatMap((file) => file.blocks.slice(-50).flatMap((block) => block.sections));
  const headings = sections.flatMap((section) => (section.name ? [section.heading.text] : []));
  const sample = headings.join(" ") || files.map((file) => file.text.slice(0, 4000)).join("");
  const chinese = sample.match(/\p{Script=Han}/gu)?.length ?? 0;
  const english = sample.match(/[a-z]+/gi)?.length ?? 0;
  if (chinese + english === 0) return undefined;
  return chinese > english ? "zh" : "en";
}
