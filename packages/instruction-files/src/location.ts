import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { InstructionFileError, unlessMissing } from "./error.ts";
import { isInside } from "./project/paths.ts";

const MAX_LINKS = 40;

/**
 * Where a write to `path` would land, with every link followed, whether or not the file exists yet.
 * With `within`, a cloned repository's links may lead neither out of that folder nor into git's own files.
 */
export async function realLocation(path: string, within?: string): Promise<string> {
  const location = follow(resolve(path), 0);
  if (within === undefined) return location;
  const root = follow(resolve(within), 0);
  const isInGit = relative(root, location).toLowerCase().split(sep).includes(".git");
  if (isInside(root, location) && !isInGit) return location;
  const where = isInside(root, location) ? "one of git's own files" : `outside ${within}`;
  throw new InstructionFileError(
    "outside",
    `${path} leads to ${location}, which is ${where}. Replace the link with a real file or folder.`,
  );
}

function follow(path: string, links: number): string {
  const existing = unlessMissing(() => realpathSync.native(path));
  if (existing !== undefined || dirname(path) === path) return existing ?? path;
  const folder = follow(dirname(path), links);
  const location = join(folder, basename(path));
  if (!unlessMissing(() => lstatSync(location))?.isSymbolicLink()) return location;
  if (links >= MAX_LINKS) {
    throw new InstructionFileError("not_text", `${path} is a link that leads back to itself. Remove it.`);
  }
  return follow(resolve(folder, readlinkSync(location)), links + 1);
}
