import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isSameRule } from "@ochre/instruction-files";
import { listWorktrees } from "@ochre/instruction-files/project";
import { type Book, changeRules, ERASED } from "@ochre/rulebook";
import { SleepError } from "../error.ts";
import { markSources } from "../learnings/marks.ts";
import { type Adoption, toAdoption } from "./adoption.ts";
import { findBook } from "./book.ts";
import { revertGuards } from "./changed-guards.ts";
import { placeOf } from "./older-records.ts";
import { type AdoptionRecord, readLedger, type Workspace, withRecords, writeLedger } from "./records.ts";
import { isLinked, RECEIPT, stagingFolder } from "./staging-folder.ts";

const isUnfinished = ({ state }: AdoptionRecord) => state === "adopting" || state === "undoing";

/** Takes back the last adoption still in force. After an interruption it finishes that one, and takes no other. */
export function undoAdoption(workspace: Workspace): Promise<Adoption> {
  return withRecords(workspace.stateDir, async () => {
    const ledger = await readLedger(workspace.stateDir);
    const adoption = ledger.find(isUnfinished) ?? ledger.findLast(({ state }) => state === "adopted");
    if (!adoption) throw new SleepError("nothing_pending", "There is no adoption to undo in this project.");
    return takeBack(workspace, ledger, adoption);
  });
}

/**
 * Rolls back an interrupted adoption, or finishes an interrupted undo, and returns a sentence that says so.
 * With nothing to recover it reads one file and writes none.
 */
export async function recoverAdoption(workspace: Workspace): Promise<string | undefined> {
  if (!(await readLedger(workspace.stateDir)).some(isUnfinished)) return undefined;
  return withRecords(workspace.stateDir, () => finishInterrupted(workspace));
}

/** Recovery for a caller that already holds the project's records. */
export async function finishInterrupted(workspace: Workspace): Promise<string | undefined> {
  const ledger = await readLedger(workspace.stateDir);
  const adoption = ledger.find(isUnfinished);
  if (!adoption) return undefined;
  await takeBack(workspace, ledger, adoption);
  const subject = adoption.picked?.join(", ") || `night ${adoption.night}`;
  return adoption.state === "adopting"
    ? `Adopting ${subject} was interrupted, so it has been rolled back. You can adopt it again.`
    : `Undoing ${subject} was interrupted, and has now been finished.`;
}

/** Running it again changes nothing more, so it serves undo, rollback and the recovery of both. */
async function takeBack(
  workspace: Workspace,
  ledger: AdoptionRecord[],
  adoption: AdoptionRecord,
): Promise<Adoption> {
  const { project, stateDir } = workspace;
  const withState = (state: AdoptionRecord["state"]) =>
    ledger.map((each) => (each === adoption ? { ...each, state } : each));
  let updatedPaths: string[] = [];
  const notes = await changeRules(await findBook(workspace), (book) => reverse(book, project, adoption), {
    async beforeWriting(changes) {
      updatedPaths = changes.map(({ path }) => path);
      if (adoption.state === "adopted") await writeLedger(stateDir, withState("undoing"));
    },
  }).catch(async (error) => {
    await writeLedger(stateDir, ledger);
    throw error;
  });
  notes.push(...(await markSources(workspace, adoption.files, false)));
  for (const root of new Set([project, ...listWorktrees(project)])) {
    const receipt = join(stagingFolder(root, adoption.name), RECEIPT);
    if (!(await isLinked(root, receipt))) await rm(receipt, { force: true });
  }
  const neverFinished = adoption.state === "adopting";
  await writeLedger(
    stateDir,
    neverFinished ? ledger.filter((each) => each !== adoption) : withState("undone"),
  );
  return { ...toAdoption(project, adoption, notes), updatedPaths };
}

/** Gives notes for the user. */
function reverse(book: Book, project: string, { files, state, formerGuards }: AdoptionRecord): string[] {
  const notes = revertGuards(book, formerGuards);
  for (const file of files) {
    for (const { from, to, id, position } of file.changes) {
      const old = from === undefined ? undefined : book.find(from);
      const added =
        book.rules.find((rule) => rule.id === id) ?? (to === undefined ? undefined : book.find(to));
      const place = added?.status === "active" ? added.text : position;
      if (old?.status === "rejected") book.restore(old.id, place);
      else if (from !== undefined && !old)
        book.add({ text: from, origin: "file", ...placeOf(project, file) }, place);
      if (!added || added.text === ERASED) continue;
      if (added.ended === "deleted") notes.push(`"${to}" was no longer in ${added.file}.`);
      else if (added.ended === "removed") notes.push(`"${to}" had been removed already.`);
      else if (added.status === "active" && !isSameRule(added.text, to ?? ""))
        notes.push(`"${to}" had been reworded to "${added.text}", which is the rule that was taken back.`);
      if (state === "adopting") book.reopen(added.id);
      else book.remove(added.id, "undone");
    }
  }
  return notes;
}
