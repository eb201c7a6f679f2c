import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { listWorktrees } from "@ochre/instruction-files/project";
import { type Rule, readBook } from "@ochre/rulebook";
import { offersOfNight } from "./older-records.ts";
import { type Offer, readLedger, readStagedRecords, type StagedRecord, type Workspace } from "./records.ts";
import { MANIFEST, stagingFolder } from "./staging-folder.ts";

export interface StagedProposal {
  dir: string;
  night: number;
  accepted: boolean;
  simulated: boolean;
  /** Of the rules that a plain `adopt` takes. `rejected` means that the night has none. */
  status: "pending" | "adopted" | "undone" | "superseded" | "rejected";
}

export interface Staged extends StagedProposal {
  record: StagedRecord;
  /** With absolute paths. */
  offers: Offer[];
  /** The worktree that holds its folder. */
  root: string;
}

/** A later night, or an edit, can take away the evidence that a rule was staged with. */
export const keepsEvidence = ({ evidence }: Rule) => ["verified", "untested", "simulated"].includes(evidence);

/** The proposals that this user staged and whose folders are still there, newest first. */
export async function listStaged(workspace: Workspace): Promise<StagedProposal[]> {
  return (await readStaged(workspace)).map(({ record, offers, root, ...proposal }) => proposal);
}

export async function readStaged(workspace: Workspace): Promise<Staged[]> {
  const { project, stateDir } = workspace;
  const ledger = (await readLedger(stateDir)).filter(
    ({ state, picked }) => state !== "adopting" && !picked?.length,
  );
  const records = await readStagedRecords(stateDir);
  const rules = records.some(({ offers }) => offers?.length) ? readBook(workspace).rules : [];
  const waiting = rules
    .filter((rule) => rule.status === "pending" && keepsEvidence(rule))
    .map(({ id }) => id);
  const stateOf = ({ name }: StagedRecord) => ledger.findLast((each) => each.name === name)?.state;

  function statusOf(record: StagedRecord, newer: StagedRecord[]): Staged["status"] {
    const offered = record.offers?.filter(({ isDefault }) => isDefault);
    if (!record.accepted || (offered ?? record.documents).length === 0) return "rejected";
    const state = stateOf(record);
    if (state) return state === "adopted" ? "adopted" : "undone";
    if (record.isJudgedSingly)
      return offered?.some(({ rule }) => waiting.includes(rule.id)) ? "pending" : "superseded";
    // Edits that were judged as a whole were judged against files that a later adoption has changed.
    return newer.some((other) => stateOf(other) && (record.simulated || !other.simulated))
      ? "superseded"
      : "pending";
  }

  const locate = ({ rule, ...offer }: Offer) => ({
    ...offer,
    rule: { ...rule, file: rule.file && resolve(project, rule.file) },
  });
  const worktrees = [project, ...listWorktrees(project)];
  const staged: Staged[] = [];
  for (const [index, record] of records.entries()) {
    const { name, night, accepted, simulated } = record;
    const root = worktrees.find((folder) => existsSync(join(stagingFolder(folder, name), MANIFEST)));
    if (!root) continue;
    const status = statusOf(record, records.slice(0, index));
    const offers = record.offers?.map(locate) ?? (await offersOfNight(workspace, record, record.documents));
    staged.push({ dir: stagingFolder(root, name), night, accepted, simulated, status, record, offers, root });
  }
  // A simulation never displaces a measured proposal.
  const isMeasuredWaiting = staged.some(({ status, simulated }) => status === "pending" && !simulated);
  return staged.map((each) =>
    isMeasuredWaiting && each.simulated && each.status === "pending"
      ? { ...each, status: "superseded" }
      : each,
  );
}
