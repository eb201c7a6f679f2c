import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Ties a folder under `<root>/projects/` to the project that it belongs to. */
export interface ProjectRecord {
  /** The folder's name, which never changes. */
  name: string;
  /** Where the main work tree was last seen. */
  path: string;
  /** What the file system calls the project's folder. Several if it was replaced, the present one last. */
  ids: string[];
  /** Recognises a repository that was moved to another disk. Copies can have it too. */
  origin?: string;
  /** Every place where the project has been seen, work trees included. */
  seenAt: string[];
}

const VERSION = 1;

/** Records of folders that do not exist yet, by root. Looking a project up must not create anything. */
const waiting = new Map<string, ProjectRecord[]>();

export const folderOf = (root: string, name: string) => join(root, "projects", name);
const registryOf = (root: string) => join(root, "projects.json");

/** The records of the folders that exist under `root`, or `undefined` if a newer Ochre wrote them. */
function readStored(root: string): ProjectRecord[] | undefined {
  try {
    const { version, projects } = JSON.parse(readFileSync(registryOf(root), "utf8").trim());
    return version > VERSION ? undefined : projects.filter(isRecord);
  } catch {
    // Without records, each project is found by its path, and recorded again.
    return [];
  }
}

function isRecord(value: ProjectRecord | null): boolean {
  const isList = (list: unknown) => Array.isArray(list) && list.every((item) => typeof item === "string");
  return (
    typeof value?.path === "string" &&
    /^[\w.-]*\w$/.test(value.name ?? "") &&
    isList(value.ids) &&
    isList(value.seenAt)
  );
}

export function readRecords(root: string): ProjectRecord[] {
  storeWaiting(root);
  return readStored(root) ?? [];
}

/** The projects that have a private folder under a per-user root, each where it was last seen. */
export const listProjects = (root: string) =>
  readRecords(root).map(({ name, path }) => ({ project: path, stateDir: folderOf(root, name) }));

/** Stores the record once its folder exists: now, at the next look-up, or when the process ends. */
export function keepRecord(root: string, record: ProjectRecord): void {
  if (waiting.size === 0) process.once("exit", storeAllWaiting);
  const others = (waiting.get(root) ?? []).filter(({ name }) => name !== record.name);
  waiting.set(root, [...others, record]);
  storeWaiting(root);
}

function storeAllWaiting(): void {
  for (const root of waiting.keys()) storeWaiting(root);
}

/** Takes no lock. A record lost to a simultaneous write is made again at the project's next look-up. */
function storeWaiting(root: string): void {
  const exists = ({ name }: ProjectRecord) => existsSync(folderOf(root, name));
  const records = waiting.get(root) ?? [];
  const ready = records.filter(exists);
  if (ready.length === 0) return;
  waiting.set(
    root,
    records.filter((record) => !ready.includes(record)),
  );
  const kept = readStored(root)?.filter((old) => exists(old) && !ready.some(({ name }) => name === old.name));
  if (kept)
    writePrivately(registryOf(root), JSON.stringify({ version: VERSION, projects: [...kept, ...ready] }));
}

/** Replaces a file in one step, and says whether it could. */
export function writePrivately(path: string, text: string): boolean {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode: 0o600 });
    renameSync(draft, path);
    return true;
  } catch {
    if (existsSync(draft)) rmSync(draft);
    return false;
  }
}
