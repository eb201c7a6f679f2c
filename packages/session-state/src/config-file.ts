import { lstatSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readLenientJson, TOO_DEEP } from "@ochre/instruction-files/json";
import { foldersUpFrom } from "@ochre/instruction-files/project";
import { errorCode } from "./state-file.ts";

export interface ConfigFile {
  source: "repository" | "user";
  file: string;
  entries: [key: string, value: unknown][];
  /** Names the file and why it has no entries. */
  problem?: string;
}

type Content = Pick<ConfigFile, "entries" | "problem">;

interface Places {
  /** Looked for in the working folder and in each folder above it. */
  names: string[];
  userFile: () => string;
  /** Shown when a file holds something else than an object. */
  example: string;
}

const MAX_FOLDERS = 64;
const MAX_KILOBYTES = 64;

/** Where a repository's config files may be, nearest first. */
export const listRepositoryFiles = (cwd: string, names: string[]) =>
  foldersUpFrom(resolve(cwd))
    .slice(0, MAX_FOLDERS)
    .flatMap((folder) => names.map((name) => join(folder, name)));

/** The config files that apply in `cwd`, nearest first. Each is read only when it is asked for. */
export function* readConfigFiles(cwd: string, { names, userFile, example }: Places): Generator<ConfigFile> {
  for (const file of listRepositoryFiles(cwd, names)) {
    const content = read(file, "repository", example);
    if (content) yield { source: "repository", file, ...content };
  }
  const file = userFile();
  const content = read(file, "user", example);
  if (content) yield { source: "user", file, ...content };
}

const broken = (problem: string): Content => ({ entries: [], problem });

function read(file: string, source: ConfigFile["source"], example: string): Content | undefined {
  try {
    const entry = lstatSync(file, { throwIfNoEntry: false });
    // The user's own file may be a link, as dotfile managers make them. A cloned repository's may not.
    if (!entry || (entry.isSymbolicLink() && source === "repository")) return undefined;
    const stats = entry.isSymbolicLink() ? statSync(file) : entry;
    if (!stats.isFile()) return broken(`${file} is not a regular file`);
    if (stats.size > MAX_KILOBYTES * 1024) return broken(`${file} is over ${MAX_KILOBYTES} KB`);
    return parse(readFileSync(file, "utf8"), file, example);
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    return broken(`${file} cannot be read (${errorCode(error)})`);
  }
}

function parse(text: string, file: string, example: string): Content {
  if (text.includes("\0")) return broken(`${file} is not UTF-8 text`);
  const { value: config, fault } = readLenientJson(text.trim());
  if (fault === TOO_DEEP) return broken(`${file} is nested too deeply`);
  if (config === undefined) return broken(`${file} is not valid JSON`);
  if (typeof config !== "object" || config === null || Array.isArray(config)) {
    return broken(`${file} is not an object such as ${example}`);
  }
  return { entries: Object.entries(config) };
}
