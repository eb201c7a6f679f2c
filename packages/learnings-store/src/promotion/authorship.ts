// Anyone who can commit to a repository can write an entry. So the texts that this user and their agent wrote or
// confirmed are remembered outside it, as hashes, and of a project entry only those become rules unasked.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { readTextFile, writeTextFile } from "@ochre/instruction-files/files";
import { isReadOnly } from "../error.ts";
import { inline } from "../format/render.ts";

const HEADER = "version 1";
const REMEMBERED = 20_000;

const digest = (text: string) => createHash("sha256").update(inline(text)).digest("hex").slice(0, 32);
const pathIn = (stateFolder: string) => join(stateFolder, "authored.txt");

async function readHashes(stateFolder: string | undefined): Promise<string[]> {
  const [header, ...hashes] = ((stateFolder && (await readTextFile(pathIn(stateFolder)))) || "").split("\n");
  return header === HEADER ? hashes : [];
}

/** The caller holds the store's lock. */
export async function rememberAuthorship(stateFolder: string | undefined, texts: string[]): Promise<void> {
  if (!stateFolder) return;
  const hashes = await readHashes(stateFolder);
  const added = texts
    .filter(Boolean)
    .map(digest)
    .filter((hash) => !hashes.includes(hash));
  if (added.length === 0) return;
  const text = [HEADER, ...[...hashes, ...added].slice(-REMEMBERED)].join("\n");
  await writeTextFile(pathIn(stateFolder), text, { mode: 0o600 }).catch((error) => {
    // The lesson is recorded all the same, and its rule will wait for review.
    if (!isReadOnly(error)) throw error;
  });
}

export async function readAuthorship(stateFolder: string | undefined, justWritten: string[]) {
  const hashes = new Set([...(await readHashes(stateFolder)), ...justWritten.map(digest)]);
  return (text: string) => hashes.has(digest(text));
}
