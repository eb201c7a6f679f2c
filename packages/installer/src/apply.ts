import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import {
  isInside,
  missingFolders,
  readTextFile,
  realLocation,
  removeEmptyFolders,
  withLock,
  writeTextFile,
} from "@ochre/instruction-files";
import { removeCopies } from "@ochre/rulebook";
import type { Environment } from "@ochre/session-state";
import { InstallError } from "./error.ts";
import { type Ledger, readLedger } from "./ledger.ts";
import type { Change, Plan } from "./plan.ts";
import { runClaude } from "./run-claude.ts";
import { removeRunner } from "./schedule/runner.ts";
import { removeSchedules } from "./schedule/schedules.ts";

/** Carries a plan out. After an interruption, planning and applying again finishes the work. */
export async function applyPlan(plan: Plan, env: Environment): Promise<void> {
  const { action, changes, claude, schedules, state = [] } = plan;
  const { path, id, receipt } = plan.ledger;
  const written = changes.filter(({ after }) => after !== undefined).map((change) => change.path);
  const made = (receipt ? [path, ...written] : []).flatMap(missingFolders);
  if (made.length) await updateLedger(path, (ledger) => ledger.folders.push(...made));

  // First, since a failure further on must not leave nights running.
  if (schedules) {
    const machine = { ...schedules.machine, env };
    await removeRunner(machine);
    if (schedules.count !== undefined) await removeSchedules(machine);
  }
  if (claude && action === "uninstall") await runClaude(claude, env);
  // The setting or file that enables a plugin comes last, so that a host never loads half of one.
  for (const change of action === "install" ? changes : [...changes].reverse()) await applyChange(change);
  for (const entry of state) await rm(entry, { recursive: true, force: true });
  for (const project of plan.copies?.projects ?? []) await removeCopies({ project, env });
  if (receipt || existsSync(path)) await record(path, id, receipt, changes);
  if (claude && action === "install") await runClaude(claude, env);
}

async function applyChange({ path, before, after, within, executable }: Change): Promise<void> {
  const location = await realLocation(path, within);
  await withLock(location, async () => {
    const now = await readTextFile(location);
    if (now === after) return;
    if (now !== before) throw new InstallError("changed", `${path} changed in the meantime. Try again.`);
    if (after === undefined) await rm(location);
    else await writeTextFile(location, after, { mode: executable ? 0o755 : undefined });
  });
}

async function record(path: string, id: string, receipt: Plan["ledger"]["receipt"], changes: Change[]) {
  const removed = changes.filter(({ after }) => after === undefined).map((change) => change.path);
  const { receipts, folders } = await updateLedger(path, async (ledger) => {
    if (receipt) ledger.receipts[id] = receipt;
    else {
      removed.push(...(ledger.receipts[id]?.entries.map((entry) => entry.path) ?? []));
      delete ledger.receipts[id];
    }
    await removeEmptied(ledger.folders, removed);
  });
  if (Object.keys(receipts).length === 0) await removeEmptied(folders, [path]);
}

function updateLedger(path: string, change: (ledger: Ledger) => unknown): Promise<Ledger> {
  return withLock(path, async () => {
    const ledger = await readLedger(path);
    const count = ledger.folders.length;
    await change(ledger);
    const isAddingFolders = ledger.folders.length > count;
    ledger.folders = [...new Set(ledger.folders)].filter((folder) => isAddingFolders || existsSync(folder));
    const text = `${JSON.stringify(ledger, null, 2)}\n`;
    if (!isAddingFolders && Object.keys(ledger.receipts).length === 0) await rm(path, { force: true });
    else if (text !== (await readTextFile(path))) await writeTextFile(path, text, { mode: 0o600 });
    return ledger;
  });
}

async function removeEmptied(folders: string[], removed: string[]): Promise<void> {
  const above = folders.filter((folder) => removed.some((path) => isInside(folder, path)));
  await removeEmptyFolders(above.sort((a, b) => b.length - a.length));
}
