import {
  chmodSync,
  fchmodSync,
  fchownSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { open, rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { statOf } from "./error.ts";
import { findRepository } from "./project/repository.ts";

const DRAFT_PREFIX = ".ochre-draft-";
const ABANDONED_AFTER_MS = 60_000;
const UNUSABLE_FOLDER = ["EXDEV", "EACCES", "EPERM", "EROFS"];

/**
 * Writes a draft and renames it over the file. A rename cannot cross file systems, so the draft goes to the first
 * of these that works: git's folder, the temporary folder, the file's own.
 */
export async function replaceFile(location: string, text: string, mode: number | undefined): Promise<void> {
  const old = statOf(location);
  if (old && old.nlink > 1) return overwrite(location, Buffer.from(text), mode);
  const beside = statSync(dirname(location));
  const isGroupFolder = (beside.mode & 0o2000) !== 0;
  const owner = old ?? (isGroupFolder ? { uid: -1, gid: beside.gid } : undefined);

  async function replaceThrough(parent: string): Promise<void> {
    const folder = mkdtempSync(join(parent, DRAFT_PREFIX));
    // Git neither shows nor adds what lies under this name, so no commit takes in a draft that a kill has left.
    const draft = join(folder, parent === dirname(location) ? ".git" : "", "draft");
    try {
      mkdirSync(dirname(draft), { recursive: true });
      await writeDraft(draft, text, mode ?? old?.mode, owner);
      await rename(draft, location);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
    // The file is written, and a failure to tidy up must not say otherwise.
    await removeAbandonedDrafts(parent).catch(() => {});
  }

  for (const folder of [findRepository(dirname(location))?.common ?? [], tmpdir()].flat()) {
    try {
      const stats = statOf(folder);
      if (!stats?.isDirectory() || stats.dev !== beside.dev) continue;
      return await replaceThrough(folder);
    } catch (error) {
      if (!UNUSABLE_FOLDER.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  }
  return replaceThrough(dirname(location));
}

async function writeDraft(path: string, text: string, mode?: number, owner?: { uid: number; gid: number }) {
  const file = await open(path, "wx");
  try {
    writeFileSync(file.fd, text);
    // Only an administrator may give a file away, but its group can usually be kept.
    if (owner) ifSupported(() => fchownSync(file.fd, -1, owner.gid));
    if (owner) ifSupported(() => fchownSync(file.fd, owner.uid, -1));
    if (mode !== undefined) ifSupported(() => fchmodSync(file.fd, mode));
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Some file systems have neither owners nor permissions. */
function ifSupported(change: () => void): void {
  try {
    change();
  } catch (error) {
    if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes(Object(error).code)) throw error;
  }
}

/** A rename would split a file from its hard links, so such a file is written where it is. */
function overwrite(location: string, bytes: Buffer, mode: number | undefined): void {
  const old = readFileSync(location);
  const write = (content: Buffer) => {
    // Blank lines cover the old ending, so that a kill before the cut leaves no old text.
    const padding = Buffer.alloc(Math.max(0, old.length - content.length), "\n");
    writeFileSync(location, Buffer.concat([content, padding]), { flag: "r+" });
    truncateSync(location, content.length);
  };
  if (mode !== undefined) chmodSync(location, mode);
  try {
    write(bytes);
  } catch (error) {
    write(old);
    throw error;
  }
}

/** Ages go by the disk's clock, which has just stamped the folder. This process's clock may differ from it. */
async function removeAbandonedDrafts(parent: string): Promise<void> {
  const now = statSync(parent).mtimeMs;
  for (const name of readdirSync(parent).filter((name) => name.startsWith(DRAFT_PREFIX))) {
    const made = statOf(join(parent, name))?.mtimeMs ?? now;
    if (now - made > ABANDONED_AFTER_MS) rmSync(join(parent, name), { recursive: true, force: true });
  }
}
