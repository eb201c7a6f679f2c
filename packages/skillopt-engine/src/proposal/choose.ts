import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { readTextFile, realLocation } from "@ochre/instruction-files";
import { sha256 } from "@ochre/lesson-mining";
import { readBook } from "@ochre/rulebook";
import { SleepError } from "../error.ts";
import type { Workspace } from "./records.ts";
import { readStaged, type Staged } from "./staged.ts";
import { MANIFEST, RECEIPT, stagingFolder, stagingRoot } from "./staging-folder.ts";

/** The proposal to adopt: the one in `staging` (a folder's path or bare name), or else the newest pending one. */
export async function chooseProposal(workspace: Workspace, staging?: string): Promise<Staged> {
  const all = await readStaged(workspace);
  const chosen = staging
    ? await findNamed(workspace.project, all, staging)
    : await findPending(workspace, all);
  const { dir, status, record } = chosen;
  if (status === "adopted") {
    throw new SleepError(
      "refused",
      `${dir} is already adopted. \`ochre sleep undo\` takes an adoption back.`,
    );
  }
  if (status === "rejected") {
    throw new SleepError(
      "refused",
      `Night ${record.night} accepted no change. ${join(dir, "report.md")} says why.${howToPick(workspace)}`,
    );
  }
  for (const [name, hash] of Object.entries(record.hashes)) {
    if (sha256((await readTextFile(join(dir, name))) ?? "") === hash) continue;
    throw new SleepError(
      "refused",
      `${join(dir, name)} was changed or removed after staging, so it is not what was tested. Run the night again; you can edit the rules once they are adopted.`,
    );
  }
  return chosen;
}

async function findNamed(project: string, all: Staged[], staging: string): Promise<Staged> {
  const folder = basename(staging) === staging ? stagingFolder(project, staging) : staging;
  const location = await realLocation(folder);
  const found = all.find(({ record }) => record.name === basename(location));
  if (found && (await realLocation(found.dir)) === location) return found;
  if (existsSync(join(folder, MANIFEST))) throw foreign(folder);
  throw new SleepError(
    "nothing_pending",
    `${folder} holds no staged proposal. \`ochre sleep status\` shows the latest one.`,
  );
}

async function findPending(workspace: Workspace, all: Staged[]): Promise<Staged> {
  const pending = all.find(({ status }) => status === "pending");
  if (pending) return pending;
  const root = stagingRoot(workspace.project);
  const newest = (existsSync(root) ? await readdir(root) : [])
    .filter((name) => existsSync(join(root, name, MANIFEST)))
    .sort()
    .at(-1);
  if (
    newest &&
    !all.some(({ record }) => record.name === newest) &&
    (await awaitsAdoption(join(root, newest)))
  ) {
    throw foreign(join(root, newest));
  }
  const undone = all.find(({ status }) => status === "undone");
  const again = undone ? ` To adopt the undone one again, pass --staging ${undone.record.name}.` : "";
  throw new SleepError(
    "nothing_pending",
    `No accepted proposal is waiting.${again}${howToPick(workspace) || " `ochre sleep run --backend NAME` makes one."}`,
  );
}

/** The pending rules that a plain `adopt` leaves, and the command that takes them. */
export function howToPick(workspace: Workspace): string {
  const pending = readBook(workspace).rules.filter(({ status }) => status === "pending");
  const lines = pending.map(
    ({ id, text, evidence, seen, isRemoval }) =>
      `\n  ${id}  ${isRemoval ? "Remove: " : ""}${text} (${evidence}${seen && `: ${seen}`})`,
  );
  const command = `\nTake the ones that you want with: ochre sleep adopt --only ${pending[0]?.id}\nOr go through them with: ochre review`;
  return pending.length > 0 ? `\nThese rules wait for your choice:${lines.join("")}${command}` : "";
}

async function awaitsAdoption(folder: string): Promise<boolean> {
  const names = await readdir(folder);
  const hasReceipt = names.includes(RECEIPT) || names.includes("adopted_skills.json");
  return !hasReceipt && names.some((name) => name.startsWith("proposed_"));
}

function foreign(folder: string): SleepError {
  return new SleepError(
    "refused",
    `${folder} cannot be adopted, because Ochre did not stage it for this project on this machine: it comes from SkillOpt-Sleep, another project or a copied repository. Run a night for a new proposal, or read its proposed files and copy the rules you want by hand.`,
  );
}
