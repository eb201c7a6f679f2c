import { lstatSync } from "node:fs";
import { join } from "node:path";
import { checkWritable, realLocation, writeTextFile } from "@ochre/instruction-files/files";
import { LearningsError } from "../error.ts";
import { IGNORE_ALL, isPrivate, type Root } from "./place.ts";
import type { ProjectFile } from "./project-file.ts";
import { FOLDER } from "./project-file.ts";
import { nameIn } from "./read.ts";

export interface Write {
  root: Root;
  file: ProjectFile;
  text: string;
}

const ATTRIBUTES = "# Keeps the entries and log rows of both branches in a merge.\n*.md merge=union\n";

/** Writes nothing unless all can be written. `first` runs once that is known. */
export async function writeFiles(given: Write[], first?: () => Promise<unknown>): Promise<void> {
  const writes = [...given, ...[...new Set(given.map(({ root }) => root))].flatMap(gitSettingsFor)];
  const locations: string[] = [];
  for (const { root, file } of writes) {
    const { path, flaw } = file;
    if (flaw)
      throw new LearningsError(
        "refused",
        `${nameIn(root, path)}:${flaw.line}: ${flaw.message} Nothing was written.`,
      );
    const location = await realLocation(join(root.path, path), isPrivate(root) ? undefined : root.path);
    await checkWritable(location);
    locations.push(location);
  }
  await first?.();
  for (const [index, { root, text }] of writes.entries())
    await writeTextFile(
      locations[index] as string,
      text,
      isPrivate(root) ? { mode: 0o600 } : { within: root.path },
    );
}

function gitSettingsFor(root: Root): Write[] {
  const [name, text] = isPrivate(root) ? [".gitignore", IGNORE_ALL] : [".gitattributes", ATTRIBUTES];
  const path = `${FOLDER}/${name}`;
  return lstatSync(join(root.path, path), { throwIfNoEntry: false })
    ? []
    : [{ root, file: { path, text: "" }, text }];
}
