import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InstructionFileError, readTextFile, withLock, writeTextFile } from "@ochre/instruction-files";
import { listWorktrees } from "@ochre/instruction-files/project";
import { occasionsOf, sha256 } from "@ochre/lesson-mining";
import { bookPaths, ERASED, findRefused, readBook } from "@ochre/rulebook";
import { SleepError } from "../error.ts";
import { readBanks, readState, statePath, writeState } from "../state.ts";
import {
  PRIVATE,
  readLedger,
  readStagedRecords,
  type Workspace,
  withRecords,
  writeLedger,
  writeStagedRecord,
} from "./records.ts";
import { createScrub, isErasedBy, type Scrub, scrubFile } from "./scrub.ts";
import { isLinked, stagingRoot } from "./staging-folder.ts";

const HANDOFF = ".skillopt-sleep-handoff";

/** Runs an erasure unless a night is under way, since that night would write back what it has read. */
export async function betweenNights<T>(
  { project, stateDir }: Workspace,
  erase: () => Promise<T>,
): Promise<T> {
  let hasBegun = false;
  const begin = () => {
    hasBegun = true;
    return erase();
  };
  try {
    return await withLock(join(stateDir, "night"), begin, { wait: false });
  } catch (cause) {
    if (hasBegun || !(cause instanceof InstructionFileError && cause.code === "locked")) throw cause;
    const message = `A night is running on ${project}, and would write the text back. Nothing was deleted: try again once it ends.`;
    throw new SleepError("busy", message, { cause });
  }
}

/**
 * Takes texts out of the staging and handoff folders of every worktree, and out of all that nights keep in private.
 * Erase the rule in the book first. Resolves to the files that it changed.
 */
export function eraseFromNights(workspace: Workspace, texts: string[]): Promise<string[]> {
  const { project, stateDir } = workspace;
  const scrub = createScrub(texts);
  return withRecords(stateDir, async () => {
    await settleLessons(workspace);
    await forgetRules(stateDir, scrub);
    const worktrees = [...new Set([project, ...listWorktrees(project)])];
    const folders = [...(await Promise.all(worktrees.map(listFolders))).flat(), stateDir];
    const changed: string[] = [];
    const newHashes = new Map<string, string>();
    const book = bookPaths(workspace).project as string;
    // The caches lie beside the book. The folders there hold entries, which are not the nights' to change.
    const lists = [
      ...folders.map((folder) => listFiles(folder)),
      listFiles(dirname(book), { isDeep: false }),
    ];
    for (const path of new Set((await Promise.all(lists)).flat())) {
      if (path === book) continue;
      const before = (await readTextFile(path).catch(() => undefined)) ?? "";
      const after = scrubFile(path, before, scrub);
      if (after === before) continue;
      await writeTextFile(path, after, PRIVATE);
      changed.push(path);
      newHashes.set(sha256(before), sha256(after));
    }
    // A night's other rules stay adoptable, so a file that was intact is sealed again.
    for (const record of await readStagedRecords(stateDir)) {
      const hashes = Object.entries(record.hashes).map(([name, hash]) => [name, newHashes.get(hash) ?? hash]);
      await writeStagedRecord(stateDir, { ...record, hashes: Object.fromEntries(hashes) });
    }
    return changed;
  });
}

/** Neither an adoption nor an undo may bring an erased rule back. */
async function forgetRules(stateDir: string, scrub: Scrub): Promise<void> {
  for (const record of await readStagedRecords(stateDir)) {
    record.offers &&= record.offers.filter(({ rule }) => !isErasedBy(scrub, rule.text));
    for (const document of record.documents)
      document.changes = document.changes.filter(({ from, to }) => !isErasedBy(scrub, to ?? from));
    await writeStagedRecord(stateDir, record);
  }
  const ledger = await readLedger(stateDir);
  for (const change of ledger.flatMap(({ files }) => files.flatMap(({ changes }) => changes))) {
    if (isErasedBy(scrub, change.from)) change.from = undefined;
    if (isErasedBy(scrub, change.to)) change.to = undefined;
  }
  if (ledger.length > 0) await writeLedger(stateDir, ledger);
}

/** Ties each lesson that says the same to the erased rule while its words are still there, and drops its draft. */
async function settleLessons({ project, stateDir, env }: Workspace): Promise<void> {
  if (!existsSync(statePath(stateDir))) return;
  const erased = readBook({ project, stateDir, env }).rules.filter(({ text }) => text === ERASED);
  const state = await readState(stateDir, project);
  for (const bank of Object.values(await readBanks(stateDir, state))) {
    for (const lesson of bank.lessons) {
      const { lessons } = state.experience.real;
      const occasions = occasionsOf(bank, lesson);
      const texts = [
        lessons[lesson.id]?.edit?.content ?? "",
        lesson.wish,
        ...occasions.map(({ quote }) => quote),
      ];
      const rule =
        erased.find((rule) => rule.lesson === lesson.id) ??
        texts.flatMap((text) => (text && findRefused(erased, text)) || [])[0];
      if (rule) lessons[lesson.id] = { status: "refused", erasedAs: rule.id, occasions: occasions.length };
    }
  }
  await writeState(stateDir, state);
}

/** The handoff and staging folders of a worktree. A cloned repository's links could lead anywhere, so none is followed. */
async function listFolders(root: string): Promise<string[]> {
  const staging = stagingRoot(root);
  const handoffs = (await readdir(root, { withFileTypes: true }).catch(() => []))
    .filter((entry) => entry.isDirectory() && entry.name.startsWith(HANDOFF))
    .map(({ name }) => join(root, name));
  return existsSync(staging) && !(await isLinked(root, staging)) ? [...handoffs, staging] : handoffs;
}

async function listFiles(folder: string, { isDeep = true } = {}): Promise<string[]> {
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  const inside = entries.map((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() && isDeep ? listFiles(path) : entry.isFile() ? [path] : [];
  });
  return (await Promise.all(inside)).flat();
}
