import { basename, dirname, join, relative, resolve } from "node:path";
import { isInside, realPath } from "../project/paths.ts";
import { findWorktree } from "../project/repository.ts";
import { isFile, listFiles, readStart } from "./disk.ts";
import { withoutComments } from "./markdown.ts";
import { findPointedFile } from "./pointer.ts";
import type { Place } from "./survey.ts";
import { HOST_NAMES, type HostName, surveyHost, whyNotLoaded } from "./table.ts";
import type { Environment } from "./user-folders.ts";

/** Every place in a project where its instruction file can be, in Claude Code's order. */
export const MEMORY_FILES = [
  "CLAUDE.md",
  join(".claude", "CLAUDE.md"),
  "AGENTS.md",
  join(".claude", "AGENTS.md"),
];
/** For a project where either usual name would switch a file off. This one never does. */
const LAST_RESORT = join(".claude", "rules", "ochre.md");
const RIVAL_NAMES = /^(?:CLAUDE|AGENTS|CONTEXT)\.md$/;
const MAX_SUBFOLDERS = 50;

/**
 * What hosts would stop loading if instructions were written to `file`: here, in the folders below the file, and
 * for a teammate who lacks this user's own files.
 */
export function switchedOffBy(file: string, place: Place): { host: HostName; path: string }[] {
  const written = resolve(place.cwd, file);
  if (withoutComments(readStart(written) ?? "").trim()) return [];
  const lost = new Map<string, { host: HostName; path: string }>();
  for (const cwd of startingFolders(written, resolve(place.cwd))) {
    for (const host of HOST_NAMES) {
      for (const cloned of [false, true]) {
        const before = surveyHost(host, { ...place, cwd }, { cloned });
        if (before.loaded.length === 0) continue;
        const after = surveyHost(host, { ...place, cwd }, { cloned, written });
        const kept = new Set(after.loaded.map(({ path }) => realPath(path)));
        for (const { path } of before.loaded) {
          if (!kept.has(realPath(path))) lost.set(`${host} ${path}`, { host, path });
        }
      }
    }
  }
  return [...lost.values()];
}

function startingFolders(file: string, cwd: string): string[] {
  const folderOf = (path: string) => dirname(path).replace(/[\\/]\.claude$/, "");
  if (!isInside(cwd, file)) return [cwd];
  const worktree = findWorktree(folderOf(file));
  const below = listFiles(folderOf(file), { followLinks: false })
    .filter((path) => RIVAL_NAMES.test(basename(path)))
    .map(folderOf)
    .filter((folder) => findWorktree(folder) === worktree);
  return [...new Set([cwd, folderOf(file), ...below])].slice(0, MAX_SUBFOLDERS);
}

/**
 * The file in which a new rule of the project reaches the most hosts. A file in use wins over a new one, a pointer
 * gives way to its target, and no choice switches another file off. Of given `hosts`, the first is served first.
 */
export function chooseRuleFile(options: {
  project: string;
  env?: Environment;
  hosts?: readonly HostName[];
}): string {
  const { env, hosts = HOST_NAMES } = options;
  const project = resolve(options.project);
  const place = { cwd: project, project, env };
  const candidates = MEMORY_FILES.filter((name) => dirname(name) === "." || isFile(join(project, name)))
    .flatMap((name) => followPointers(join(project, name), project) ?? [])
    .map((path) => {
      const reached = hosts.filter((host) => whyNotLoaded(host, path, place) === undefined);
      const isInUse = isFile(path) && (reached.length > 0 || basename(dirname(path)) !== ".claude");
      const servesFirst = options.hosts !== undefined && reached[0] === hosts[0];
      return { path, rank: (isInUse ? 100 : 0) + (servesFirst ? 10 : 0) + reached.length };
    })
    .sort((one, other) => other.rank - one.rank);
  return (
    candidates.find(({ path }) => switchedOffBy(path, place).length === 0)?.path ?? join(project, LAST_RESORT)
  );
}

/** `undefined` when the pointers lead out of the project. Files that point at each other are not pointers. */
function followPointers(start: string, project: string): string | undefined {
  const root = realPath(project);
  if (!isInside(root, realPath(start))) return start;
  const chain = [realPath(start)];
  for (let next = findPointedFile(start); next !== undefined; next = findPointedFile(next)) {
    if (!isInside(root, realPath(next))) return undefined;
    if (chain.includes(realPath(next))) return start;
    chain.push(realPath(next));
  }
  return chain.length > 1 ? join(project, relative(root, chain.at(-1) ?? start)) : start;
}
