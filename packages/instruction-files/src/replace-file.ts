import { chmodSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { mkdir, mkdtemp, open, readdir, rename, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ignoreMissing } from "./error.ts";
import { findRepository } from "./project/repository.ts";

const DRAFT_PREFIX = ".ochre-draft-";
const ABANDONED_AFTER_MS = 60_000;
const UNUSABLE_FOLDER = ["EXDEV", "EACCES", "EPERM", "EROFS"];

/**
 * Writes a draft and renames it over the file. A rename cannot cross file systems, so the draft goes to the first
 * of these that works: git's folder, the temporary folder, the file's own.
 */
export async function replaceFile(location: string, text: string, mode: number | undefined): Promise<void> {
  const old = await stat(location).catch(ignoreMissing);
  if (old && old.nlink > 1) return overwrite(location, Buffer.from(text), mode);
  const beside = await stat(dirname(location));
  const isGroupFolder = (beside.mode & 0o2000) !== 0;
  const owner = old ?? (isGroupFolder ? { uid: -1, gid: beside.gid } : undefined);

  async function replaceThrough(parent: string): Promise<void> {
    const folder = await mkdtemp(join(parent, DRAFT_PREFIX));
    // Git neither shows nor adds what lies under this name, so no commit takes in a draft that a kill has left.
    const draft = join(folder, parent === dirname(location) ? ".git" : "", "draft");
    try {
      await mkdir(dirname(draft), { recursive: true });
      await writeDraft(draft, text, mode ?? old?.mode, owner);
      await rename(draft, location);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
    // The file is written, and a failure to tidy up must not say otherwise.
    await removeAbandonedDrafts(parent).catch(() => {});
  }

  for (const folder of [findRepository(dirname(location))?.common, tmpdir()]) {
    if (folder === undefined) continue;
    const stats = await stat(folder).catch(() => undefined);
    if (!stats?.isDirectory() || stats.dev !== beside.dev) continue;
    try {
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
    await file.writeFile(text);
    // Only an administrator may give a file away, and some file systems have neither owners nor permissions.
    if (owner)
      await file
        .chown(owner.uid, owner.gid)
        .catch(() => file.chown(-1, owner.gid))
        .catch(ignoreUnsupported);
    if (mode !== undefined) await file.chmod(mode).catch(ignoreUnsupported);
    await file.sync();
  } finally {
    await file.close();
  }
}

function ignoreUnsupported(error: NodeJS.ErrnoException): void {
  if (!["EPERM", "EINVAL", "ENOSYS", "ENOTSUP"].includes(error.code ?? "")) throw error;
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
  const now = (await stat(parent)).mtimeMs;
  for (const name of (await readdir(parent)).filter((name) => name.startsWith(DRAFT_PREFIX))) {
    const made = (await stat(join(parent, name)).catch(ignoreMissing))?.mtimeMs ?? now;
    if (now - made > ABANDONED_AFTER_MS) await rm(join(parent, name), { recursive: true, force: true });
  }
}
