import { existsSync, readFileSync } from "node:fs";
import { writeTextFile } from "@ochre/instruction-files/files";
import { LearningsError } from "../error.ts";

const VERSION = 1;

/** A list in one of the user's private files. A missing file is an empty list. */
export function readList<T>(path: string | undefined, isItem: (item: T) => boolean): T[] {
  if (!path || !existsSync(path)) return [];
  try {
    const { version, items } = JSON.parse(readFileSync(path, "utf8").trimStart());
    if (version === VERSION && items.every(isItem)) return items;
  } catch {
    // Damaged JSON gets the same message as damaged content.
  }
  throw new LearningsError(
    "refused",
    `${path} is damaged, or was written by a newer Ochre. Update Ochre, or move the file away to go on without it.`,
  );
}

export const writeList = (path: string, items: object[]) =>
  writeTextFile(path, `${JSON.stringify({ version: VERSION, items })}\n`, { mode: 0o600 });
