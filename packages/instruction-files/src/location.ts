import { lstat, readlink, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { InstructionFileError, ignoreMissing } from "./error.ts";
import { isInside } from "./project/paths.ts";

const MAX_LINKS = 40;

/**
 * Where a write to `path` would land, with every link followed, whether or not the file exists yet.
 * With `within`, a cloned repository's links may lead neither out of that folder nor into git's own files.
 */
export async function realLocation(path: string, within?: string): Promise<string> {
  const location = await follow(resolve(path), 0);
  if (within === undefined) return location;
  const root = await follow(resolve(within), 0);
  const isInGit = relative(root, location).toLowerCase().split(sep).includes(".git");
  if (isInside(root, location) && !isInGit) return location;
  const where = isInside(root, location) ? "one of git's own files" : `outside ${within}`;
  throw new InstructionFileError(
    "outside",
    `${path} leads to ${location}, which is ${where}. Replace the link with a real file or folder.`,
  );
}

async function follow(path: string, links: number): Promise<string> {
  const existing = await realpath(path).catch(ignoreMissing);
  if (existing !== undefined || dirname(path) === path) return existing ?? path;
  const folder = await follow(dirname(path), links);
  const location = join(folder, basename(path));
  if (!(await lstat(location).catch(ignoreMissing))?.isSymbolicLink()) return location;
  if (links >= MAX_LINKS) {
    throw new InstructionFileError("not_text", `${path} is a link that leads back to itself. Remove it.`);
  }
  return follow(resolve(folder, await readlink(location)), links + 1);
}
