import { InstructionFileError } from "@ochre/instruction-files";
import {
  demoteEntry,
  followRule,
  LearningsError,
  markPromoted,
  unmarkPromoted,
} from "@ochre/learnings-store";
import { nameOfPlace, type Rule } from "@ochre/rulebook";
import type { ChangedFile, Workspace } from "../proposal/records.ts";

const [MARKED, REOPENED] = ["Marked as promoted", "Reopened"];

/** Marks the entries behind adopted edits as promoted, or takes that back. Gives sentences for the user. */
export async function markSources(
  workspace: Workspace,
  files: ChangedFile[],
  promoted: boolean,
): Promise<string[]> {
  const { project, env } = workspace;
  const notes: string[] = [];
  for (const { path, edits, changes } of files) {
    const target = nameOfPlace(project, path || undefined);
    const mark = (ids: string[]) =>
      describeMarking(ids, MARKED, () => markPromoted({ project, env, ids, target }));
    const ids = edits.flatMap(({ entries }) => entries ?? []);
    const opposites = changes.flatMap(({ reopened }) => reopened ?? []);
    notes.push(
      ...(await (promoted
        ? mark(ids)
        : describeMarking(ids, REOPENED, () => unmarkPromoted({ project, env, ids })))),
      ...(await (promoted ? demoteSources(workspace, opposites) : mark(opposites))),
    );
  }
  return notes;
}

/** Brings the entries behind an active rule up to date, once it has been reworded or given another scope. */
export function updateSources(
  { project, env }: Workspace,
  { entries: ids, status, scope, text, file }: Rule,
): Promise<string[]> {
  const change = { target: nameOfPlace(project, file), rule: scope === "project" ? text : undefined };
  return describeMarking(ids, "Updated", async () =>
    status === "active" ? followRule({ project, env, ids, ...change }) : [],
  );
}

/** Reopens the entries behind a rule that has been removed, so that none of them is promoted again unasked. */
export function demoteSources({ project, env }: Workspace, ids: string[]): Promise<string[]> {
  return describeMarking(ids, REOPENED, async () => {
    const demoted: string[] = [];
    for (const id of ids) {
      try {
        demoted.push((await demoteEntry({ project, env, id })).id);
      } catch (error) {
        // An entry that is not promoted, or that belongs to another project, is left as it is.
        if (!(error instanceof LearningsError && ["usage", "refused"].includes(error.code))) throw error;
      }
    }
    return demoted;
  });
}

async function describeMarking(ids: string[], verb: string, mark: () => Promise<string[]>) {
  try {
    const changed = await mark();
    return changed.length > 0 ? [`${verb} in .learnings/: ${changed.join(", ")}`] : [];
  } catch (error) {
    // The rules matter more than their bookkeeping, and an undo must never be blocked by it.
    if (!(error instanceof LearningsError || error instanceof InstructionFileError)) throw error;
    return [`Could not update ${ids.join(", ")} in .learnings/: ${error.message}`];
  }
}
