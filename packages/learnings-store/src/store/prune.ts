import { rm } from "node:fs/promises";
import { applySplices } from "../format/edit.ts";
import type { StoredEntry } from "../format/entry.ts";
import { spanOf } from "../format/span.ts";
import { entriesIn, indexEntries, readRoot, type Store } from "./read.ts";
import { writeFiles } from "./write.ts";

/**
 * Cuts the copies of removed worktrees down to what this checkout lacks, and deletes those that have nothing left.
 * Resolves to whether anything changed.
 */
export async function pruneSpareCopies({ roots, files }: Store): Promise<boolean> {
  const spares = roots.filter(({ role }) => role === "spare");
  if (spares.length === 0) return false;
  const here = indexEntries(files.filter(({ root }) => root === roots[0]).flatMap(entriesIn));
  const addsNothing = (copy: StoredEntry) => {
    const entry = here.find(copy);
    return entry !== undefined && entry.count >= copy.count && (entry.fix !== "" || copy.fix === "");
  };
  let hasChanged = false;
  for (const root of spares) {
    const spare = readRoot(root);
    const writes = spare.files.flatMap((file) => {
      const cuts = entriesIn(file)
        .filter(addsNothing)
        .map(({ block }) => ({ ...spanOf(file, block), text: "" }));
      return cuts.length > 0 ? { root, file, text: applySplices(file.text, cuts) } : [];
    });
    if (spare.entries.every(addsNothing)) await rm(root.path, { recursive: true, force: true });
    else await writeFiles(writes);
    hasChanged ||= writes.length > 0;
  }
  return hasChanged;
}
