// Version 0.1 had no rule book. Its records of proposals and adoptions are read here as rules for the book.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { isInside, isSameRule } from "@ochre/instruction-files";
import { type NewRule, ruleId } from "@ochre/rulebook";
import { type Edit, matchesAnchor } from "../consolidate/edit.ts";
import { formatScore } from "../report/wording.ts";
import { readState } from "../state.ts";
import { inLearnedBlock, ruleOf } from "./offers.ts";
import { type ChangedFile, type Offer, readLedger, type Workspace } from "./records.ts";

/** The changes of a night, which judged them as a whole, each with that night's one score. */
export async function offersOfNight(
  { project, stateDir }: Workspace,
  { night, simulated }: { night: number; simulated: boolean },
  files: ChangedFile[],
): Promise<Offer[]> {
  const record = (await readState(stateDir, project)).history.find((past) => past.night === night);
  const company = record && record.n_edits > 1 ? ", for the night's edits together" : "";
  const about: Partial<NewRule> = {
    origin: "sleep",
    source: `sleep night ${night}`,
    evidence: simulated ? "simulated" : record?.gated ? "verified" : "untested",
    seen: record?.gated
      ? `held-out score ${formatScore(record.baseline)} -> ${formatScore(record.candidate)}${company}`
      : "the gate was off",
  };
  return files.flatMap((file) =>
    file.changes.map(({ from, to }) => {
      const { target, edits, existed, template, createdFolders } = file;
      const edit: Edit = edits.find(({ content, anchor }) =>
        to ? isSameRule(content, to) : matchesAnchor(from ?? "", anchor),
      ) ?? { target, op: "add", content: to ?? "", anchor: "", rationale: "" };
      const place = { ...placeOf(project, file), ...(!existed && { template, createdFolders }) };
      return {
        rule: { ...about, entries: edit.entries, ...place, ...ruleOf({ from, to }) },
        edit,
        isDefault: true,
      };
    }),
  );
}

/** Where a recorded file is today. The folder may have been moved since, or this may be another worktree. */
export function placeOf(project: string, { target, path }: ChangedFile) {
  const isMoved = target === "memory" && !isInside(project, path);
  const name = /(?:\.claude[\\/])?[^\\/]*$/.exec(path)?.[0] ?? "";
  return inLearnedBlock(project, isMoved ? resolve(project, name) : path);
}

/** The rules that were adopted or undone. */
export async function rulesInLedger(workspace: Workspace): Promise<NewRule[]> {
  const ledger = (await readLedger(workspace.stateDir)).filter(({ picked }) => picked === undefined);
  const made = ledger.flatMap(({ state, files }) =>
    state === "undone" ? [] : files.filter((file) => !file.existed),
  );
  const rules = new Map<string, NewRule>();
  for (const adoption of ledger) {
    const isUndone = adoption.state === "undone";
    const status: Partial<NewRule> = isUndone
      ? { status: "rejected", ended: "undone" }
      : { status: "active" };
    // A file that one adoption made goes with its last rule, whichever adoption brought that.
    const files = adoption.files.map((file) => {
      const { existed = true, template, createdFolders } = made.find(({ path }) => path === file.path) ?? {};
      return { ...file, existed, template, createdFolders };
    });
    for (const { rule } of await offersOfNight(workspace, adoption, files)) {
      if (rule.replaces && !isUndone) rules.delete(ruleId(rule.replaces));
      if (!rule.isRemoval) rules.set(rule.id, { ...rule, ...status, activatedAt: adoption.adoptedAt });
    }
  }
  return [...rules.values()];
}

/** Only its own project's ledger said where a rule of the user-wide skill came from. */
export async function rulesOfNeighbours({
  project,
  stateDir,
  env,
  skillPath,
}: Workspace): Promise<NewRule[]> {
  const parent = dirname(stateDir);
  const names = env && skillPath && existsSync(parent) ? await readdir(parent) : [];
  const rules = names
    .map((name) => join(parent, name))
    .filter((folder) => folder !== stateDir)
    // Another project's damaged records are that project's concern.
    .map((folder) => rulesInLedger({ project, stateDir: folder }).catch(() => []));
  return (await Promise.all(rules))
    .flat()
    .filter(({ file, status }) => file === skillPath && status === "active")
    .map((rule) => ({ ...rule, source: `${rule.source} of another project` }));
}
