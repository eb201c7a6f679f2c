// `git worktree remove --force` discards what was not committed, and no hook hears of it. So the entry files of each
// linked worktree are copied to a private folder, which is read once that worktree is gone. Hooks do this on every
// turn, so nothing here parses a file or takes a lock.
import { mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listWorktrees } from "@ochre/instruction-files/project";
import { isReadOnly } from "../error.ts";
import { IGNORE_ALL, type Place, spareFolderOf, spareNameOf } from "./place.ts";
import { FOLDER, listEntryFiles, readProjectFile } from "./project-file.ts";

export const hasLinkedWorktree = (project: string) => listWorktrees(project).some(spareNameOf);

/** Brings the spare copies up to date with the linked worktrees, whoever has written to them. */
export function keepSpareCopies(place: Place): void {
  for (const worktree of listWorktrees(place.project)) {
    const name = spareNameOf(worktree);
    const spare = name && spareFolderOf(place);
    try {
      if (spare) mirror(worktree, join(spare, name));
    } catch (error) {
      // A sandbox may keep a command out of the home folder. The next hook makes the copy.
      if (!isReadOnly(error)) throw error;
    }
  }
}

function mirror(worktree: string, spare: string): void {
  const paths = listEntryFiles(worktree);
  for (const path of listEntryFiles(spare))
    if (!paths.includes(path)) rmSync(join(spare, path), { force: true });
  for (const path of paths) {
    const [changed, copied] = [worktree, spare].map((root) => changedAt(join(root, path)));
    if (changed === undefined || changed === copied) continue;
    mkdirSync(join(spare, FOLDER), { recursive: true, mode: 0o700 });
    writeFileSync(join(spare, FOLDER, ".gitignore"), IGNORE_ALL, { mode: 0o600 });
    const draft = join(spare, FOLDER, `draft-${process.pid}`);
    // A copy that is not plain text could never be pruned or erased.
    writeFileSync(draft, readProjectFile(worktree, path).text.replaceAll("\0", ""), { mode: 0o600 });
    utimesSync(draft, changed / 1000, changed / 1000);
    renameSync(draft, join(spare, path));
  }
}

function changedAt(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && Math.round(stats.mtimeMs);
}
