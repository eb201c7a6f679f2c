import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync } from "node:fs";
import { access, constants } from "node:fs/promises";
import { dirname } from "node:path";
import { InstructionFileError, inFile, inFolder, statOf, unlessMissing } from "./error.ts";
import { realLocation } from "./location.ts";
import { withLock } from "./lock.ts";
import { replaceFile } from "./replace-file.ts";

const MAX_MEGABYTES = 64;

export interface WriteOptions {
  /** Refuse a path whose real location is outside this folder. */
  within?: string;
  /** Permissions to set; without it a file keeps its own. An owner-only mode makes new folders private too. */
  mode?: number;
}

const notRegular = (path: string) =>
  new InstructionFileError("not_text", `${path} is not a regular file. Move it, or choose another path.`);

/** The file's exact text, byte-order mark and line endings included, or `undefined` when it is missing. */
export async function readTextFile(path: string): Promise<string | undefined> {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw notRegular(path);
  if (stats.size > MAX_MEGABYTES * 2 ** 20) {
    throw new InstructionFileError(
      "too_large",
      `${path} is over the limit of ${MAX_MEGABYTES} MB. Shorten it.`,
    );
  }
  const bytes = unlessMissing(() => readFileSync(path));
  if (bytes && (bytes.includes(0) || !isUtf8(bytes))) {
    throw new InstructionFileError(
      "not_text",
      `${path} is not UTF-8 text: it is binary, or in an encoding such as UTF-16 or GBK. Save it as UTF-8.`,
    );
  }
  return bytes?.toString("utf8");
}

/** Refuses a read-only file. For a check before a change to several files, or before removing one. */
export async function checkWritable(path: string): Promise<void> {
  const stats = statOf(path);
  if (!stats) return;
  const isAllowed = await access(path, constants.W_OK).then(
    () => true,
    () => false,
  );
  // The mode counts too, since the system allows its administrator everything.
  if (isAllowed && stats.mode & 0o222) return;
  throw new InstructionFileError("read_only", `${path} is read-only. Make it writable, then try again.`);
}

/** Replaces the file's text in one step, making its folders. Symbolic and hard links to it stay as they are. */
export async function writeTextFile(path: string, text: string, options: WriteOptions = {}): Promise<void> {
  const location = await prepare(path, options);
  await checkWritable(location);
  await inFolder(dirname(location), () => replaceFile(location, text, options.mode));
}

/**
 * Reads, changes and writes a file under its lock. `change` gets `undefined` for a missing file, and returns
 * `undefined` or the same text to leave it alone. Resolves to whether the file was written.
 */
export async function updateTextFile(
  path: string,
  change: (text: string | undefined) => string | undefined | Promise<string | undefined>,
  options: WriteOptions = {},
): Promise<boolean> {
  const location = await prepare(path, options);
  return withLock(location, async () => {
    const before = await readTextFile(location);
    const after = await inFile(path, () => change(before));
    if (after === undefined || after === before) return false;
    await writeTextFile(location, after, options);
    return true;
  });
}

async function prepare(path: string, { within, mode }: WriteOptions): Promise<string> {
  const location = await realLocation(path, within);
  // A rename would put the new file in the place of a pipe or a device.
  if (statOf(location)?.isFile() === false) throw notRegular(path);
  const ownerOnly = mode !== undefined && (mode & 0o077) === 0;
  const folder = dirname(location);
  await inFolder(folder, () => mkdirSync(folder, { recursive: true, mode: ownerOnly ? 0o700 : 0o777 }));
  return location;
}
