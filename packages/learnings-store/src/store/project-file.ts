import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside } from "@ochre/instruction-files/project";

export const FOLDER = ".learnings";
const MAX_MEGABYTES = 64;

export interface ProjectFile {
  /** From the project's root, with forward slashes. */
  path: string;
  text: string;
  /** Why `text` is not the whole truth. Such a file is never written. */
  flaw?: { line: number; message: string };
}

/** Reads as much of a file as can be read. A missing one is empty. */
export function readProjectFile(project: string, path: string): ProjectFile {
  const location = resolve(project, path);
  const unread = (message: string) => ({ path, text: "", flaw: { line: 1, message } });
  if (!existsSync(location)) return { path, text: "" };
  if (!isInside(realpathSync(project), realpathSync(location))) {
    return unread("A link leads this file outside the project. Replace it with a real file or folder.");
  }
  const stats = statSync(location);
  if (!stats.isFile()) return unread("This is not a regular file. Move it out of the way.");
  if (stats.size > MAX_MEGABYTES * 2 ** 20)
    return unread(`The file is over ${MAX_MEGABYTES} MB. Shorten it.`);
  const bytes = readFileSync(location);
  const text = bytes.toString("utf8");
  if (isUtf8(bytes) && !bytes.includes(0)) return { path, text };
  const line = text.slice(0, text.search(/[\0\uFFFD]/)).split("\n").length;
  const message =
    "This is not UTF-8: a stray byte, or an encoding such as UTF-16 or GBK. Save the file as UTF-8.";
  return { path, text, flaw: { line, message } };
}

/** The Markdown files in a root's `.learnings/` that can hold entries, from that root. */
export const listEntryFiles = (root: string): string[] =>
  listFolder(root, FOLDER)
    .filter((name) => /\.md$/i.test(name) && !/^(?:change(?:log|记录)|readme)\.md$/i.test(name))
    .map((name) => `${FOLDER}/${name}`);

export function listFolder(project: string, folder: string): string[] {
  const location = join(project, folder);
  return existsSync(location) && statSync(location).isDirectory() ? readdirSync(location).sort() : [];
}
