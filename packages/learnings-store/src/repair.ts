import { applySplices, type Splice } from "./format/edit.ts";
import { scanLines } from "./format/lines.ts";
import { sourceOf } from "./format/span.ts";
import { wasCommitted } from "./store/git.ts";
import type { Place } from "./store/place.ts";
import { FOLDER } from "./store/project-file.ts";
import { nameIn, readChangelog, readStore, type Store } from "./store/read.ts";
import { Update, updateStore } from "./store/update.ts";
import { type Write, writeFiles } from "./store/write.ts";

export interface Repairs {
  /** The files whose merge conflicts were resolved by keeping both sides. */
  merged: string[];
  /** The entries of removed worktrees that were brought into this checkout. */
  recovered: string[];
}

/** Mends what needs no judgement. It takes the lock only when there is something to mend. */
export async function repairStore(place: Place): Promise<Repairs> {
  const store = readStore(place);
  const { lost, deleted } = sortSpare(place, store);
  if (lost.length + deleted.length + planMerges(store).length === 0) return { merged: [], recovered: [] };
  return updateStore(
    place,
    async (before) => {
      const merges = planMerges(before.store);
      await writeFiles(merges);
      const update = new Update(before.place);
      const recovered = listSpare(update.store).filter(({ ref }) => lost.includes(ref));
      for (const entry of recovered) {
        const source = sourceOf(update.fileOf(entry), entry.block);
        update.log("add", { ...entry, file: update.insert("project", { ...entry, source }) });
      }
      for (const entry of listSpare(update.store)) if (deleted.includes(entry.ref)) update.remove(entry);
      await update.save();
      return {
        merged: merges.map(({ root, file }) => nameIn(root, file.path)),
        recovered: recovered.map(({ id }) => id),
      };
    },
    { mayCreate: true },
  );
}

function listSpare({ files, entries }: Store) {
  const names = files.filter(({ root }) => root.role === "spare").map(({ name }) => name);
  return entries.filter(({ file }) => names.includes(file));
}

/** An entry that another branch has will come with a merge. One that this branch once had was deleted from it. */
function sortSpare({ project }: Place, store: Store) {
  const [lost, deleted]: [string[], string[]] = [[], []];
  for (const { id, ref, block, summary } of listSpare(store)) {
    // An ID that was typed by hand may be another entry's too.
    const text = (!block.key && summary.split("\n", 1)[0]) || id;
    if (wasCommitted(project, FOLDER, text, "--all") === false) lost.push(ref);
    else if (id === ref && [id, text].every((part) => wasCommitted(project, FOLDER, part, "HEAD")))
      deleted.push(ref);
  }
  return { lost, deleted };
}

function planMerges({ roots, files }: Store): Write[] {
  const root = roots[0] as Store["roots"][number];
  const log = readChangelog(root);
  return [...files.filter((file) => file.root === root), log].flatMap((file) => {
    const text = file.flaw ? file.text : keepBothSides(file.text, file === log);
    return text === file.text ? [] : { root, file, text };
  });
}

/** Does what `merge=union` would have done. In an entry's fence, markers are output that someone recorded. */
function keepBothSides(text: string, isLog: boolean): string {
  if (!text.includes("<<<<<<< ")) return text;
  const { lines } = scanLines(text);
  const cut = (first: number, last: number): Splice => ({
    start: lines[first]?.start ?? 0,
    end: lines[last + 1]?.start ?? text.length,
    text: "",
  });
  const cuts: Splice[] = [];
  let open: { ours: number; base?: number; theirs?: number } | undefined;
  for (const [index, { text: line, within }] of lines.entries()) {
    if (line.startsWith("<<<<<<< ") && (isLog || !within)) open = { ours: index };
    else if (open && open.theirs === undefined && line.startsWith("||||||| ")) open.base ??= index;
    else if (open && line === "=======") open.theirs ??= index;
    else if (open?.theirs !== undefined && line.startsWith(">>>>>>> ")) {
      cuts.push(cut(open.ours, open.ours), cut(open.base ?? open.theirs, open.theirs), cut(index, index));
      open = undefined;
    }
  }
  return applySplices(text, cuts);
}
