// Codex and Copilot have no plugin. They get personal and global rules as copies, in files that git never sees.
import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  checkWritable,
  InstructionFileError,
  inFile,
  readTextFile,
  realLocation,
  removeBlock,
  writeRules,
} from "@ochre/instruction-files";
import { type HostName, hostTitle, userFolders } from "@ochre/instruction-files/hosts";
import { foldersUpFrom, listWorktrees } from "@ochre/instruction-files/project";
import type { FileChange } from "./bullet-edit.ts";
import { Checkouts } from "./checkouts.ts";
import type { Place } from "./place.ts";
import { readLeniently } from "./read-leniently.ts";
import type { Rule, Scope } from "./rule.ts";

const BLOCK = {
  start: "<!-- OCHRE:YOUR-RULES START -->",
  end: "<!-- OCHRE:YOUR-RULES END -->",
  preamble: "## This user's rules\n\n<!-- A copy that Ochre rewrites. Change it with `ochre rules`. -->",
};
const COPILOT_FILE = "rules.instructions.md";
const MADE_FOLDERS = [".github", "instructions", "ochre", "ochre-personal"];
const IGNORE_ALL = "*\n";

/** Codex has no file for one user in one project: its AGENTS.override.md would hide the team's AGENTS.md. */
export const takesCopies = (host: HostName, scope: Scope) =>
  (host === "copilot" && scope !== "project") || (host === "codex" && scope === "global");

const globalFolder = (copilot: string) => join(copilot, "instructions", "ochre");
const personalFolder = (worktree: string) => join(worktree, ".github", "instructions", "ochre-personal");
const codexFiles = (codex: string) => [join(codex, "AGENTS.override.md"), join(codex, "AGENTS.md")] as const;

/** The files that hold a copy now. */
export function listCopies({ project, env = {} }: Place): { host: HostName; scope: Scope; path: string }[] {
  const folders = userFolders(env);
  if (!folders) return [];
  const forCopilot = (scope: Scope, folder: string) =>
    ({ host: "copilot", scope, path: join(folder, COPILOT_FILE) }) as const;
  return [
    ...codexFiles(folders.codex).map((path) => ({ host: "codex", scope: "global", path }) as const),
    forCopilot("global", globalFolder(folders.copilot)),
    ...listWorktrees(project).map((worktree) => forCopilot("personal", personalFolder(worktree))),
  ].filter(({ path }) => hasCopy(path));
}

/** A sentence for each file that holds a copy of one of these rules. */
export const describeCopies = (place: Place, rules: Pick<Rule, "scope" | "status">[]) =>
  listCopies(place)
    .filter(({ scope }) => rules.some((rule) => rule.status === "active" && rule.scope === scope))
    .map(({ host, scope, path }) => `Your ${scope} rules are copied for ${hostTitle(host)} to ${path}`);

/** The changes that bring the copies up to date, for each of the two hosts that has left its folder. */
export async function planCopies({ project, env = {} }: Place, rules: Rule[]): Promise<FileChange[]> {
  const folders = userFolders(env);
  if (!folders) return [];
  const active = rules.filter(
    ({ status, block, origin, absence }) =>
      status === "active" && block !== "skill" && !(origin === "file" && absence),
  );
  const textsOf = (scope: Scope, folder: string) =>
    existsSync(folder) ? active.filter((rule) => rule.scope === scope).map(({ text }) => text) : [];
  const plans = [
    ...(await planForCodex(folders.codex, textsOf("global", folders.codex))),
    await planHidden(globalFolder(folders.copilot), textsOf("global", folders.copilot)),
  ];
  for (const worktree of listWorktrees(project)) {
    const folder = personalFolder(worktree);
    const texts = textsOf("personal", folders.copilot);
    // Git's ignore rules do not hold for a file that someone has committed.
    const isTracked = texts.length > 0 && new Checkouts(worktree, folder).isTracked();
    if (!isTracked) plans.push(await planHidden(folder, texts, worktree));
  }
  return plans.flat();
}

/** The folders that may be left empty when a file of a copy goes. */
export function foldersOfCopy(path: string): string[] {
  const folders = foldersUpFrom(dirname(path));
  const depth = folders.findIndex((folder) => !MADE_FOLDERS.includes(basename(folder)));
  return folders.slice(0, depth);
}

/** Codex reads the first of the user's two files that has text. Where dotfiles are in git, it gets no copy. */
async function planForCodex(folder: string, texts: string[]): Promise<FileChange[][]> {
  const [override, usual] = codexFiles(folder);
  const isOverridden = await tolerate(override, async () =>
    removeBlock(readLeniently(override), BLOCK).trim(),
  );
  const chosen = isOverridden ? override : usual;
  const isInGit = foldersUpFrom(await realLocation(chosen)).some((each) => existsSync(join(each, ".git")));
  return Promise.all(
    [override, usual].map((path) => planBlock(path, path === chosen && !isInGit ? texts : [])),
  );
}

/** A folder of ours that ignores itself. Its `.gitignore` comes first and goes last. */
async function planHidden(folder: string, texts: string[], within?: string): Promise<FileChange[]> {
  const [copy] = await planBlock(join(folder, COPILOT_FILE), texts, within);
  if (!copy) return [];
  const path = join(dirname(copy.path), ".gitignore");
  const before = await readTextFile(await realLocation(path, dirname(copy.path)));
  if (copy.after === undefined) return [copy, { path, before, after: undefined }];
  return [{ path, before, after: IGNORE_ALL }, copy];
}

async function planBlock(file: string, texts: string[], within?: string): Promise<FileChange[]> {
  if (texts.length === 0 && !hasCopy(file)) return [];
  const change = await tolerate(file, async () => {
    const path = await realLocation(file, within);
    // A cloned repository's link could aim the copy at a file that git tracks.
    if (within && path !== join(await realLocation(within), file.slice(within.length))) return undefined;
    const before = await readTextFile(path);
    const text = inFile(path, () => writeRules(before ?? "", BLOCK, texts));
    if (text === before) return undefined;
    await checkWritable(path);
    const isEmptied = text === "" && !lstatSync(file).isSymbolicLink();
    return { path, before, after: isEmptied ? undefined : text };
  });
  return change ? [change] : [];
}

const hasCopy = (file: string) => readLeniently(file).includes(BLOCK.start);

/** A file that cannot take a copy only makes its host miss the rules. One that keeps a stale copy stops the change. */
async function tolerate<T>(file: string, read: () => Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InstructionFileError && !hasCopy(file)) return undefined;
    throw error;
  }
}
