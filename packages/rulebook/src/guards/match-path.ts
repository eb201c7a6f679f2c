import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import { isInside, realPath } from "@ochre/instruction-files/project";
import picomatch from "picomatch";
import type { Write } from "./shell/writes.ts";

const WILDCARD = /[*?{]/;
const MAX_EXPANSIONS = 1000;
/** These systems ignore the letter case of a file's name. */
const OPTIONS = { dot: true, nocase: process.platform === "darwin" || process.platform === "win32" };

const slashed = (path: string) => path.replaceAll(sep, "/");

/**
 * A test for writes to the files of a glob, read as in `.gitignore`: from the project's root if it has a slash
 * before its end, else at any depth, and a folder stands for all that is in it.
 */
export function pathMatcher(glob: string, roots: string[], home = "~"): (write: Write) => boolean {
  const tidy = posix.normalize(glob.replace(/^~(?=\/)/, () => slashed(home))).replace(/(?<=.)\/$/, "");
  const pattern = /\/./.test(glob) ? tidy : `**/${tidy === "." ? "*" : tidy}`;
  // Routes in many frameworks have brackets or parentheses in their names, so a glob also stands for itself.
  const literal = pattern.replace(/[()[\]]/g, "\\$&");
  const fits = picomatch([pattern, `${pattern}/**`, literal, `${literal}/**`], OPTIONS);
  const { base } = picomatch.scan(pattern);
  const namesOf = (path: string) => [
    ...(isAbsolute(pattern) ? [slashed(path)] : []),
    ...roots
      .filter((root) => pattern.startsWith("../") || isInside(root, path))
      .map((root) => (isAbsolute(pattern) ? "/" : "") + slashed(relative(root, path))),
  ];
  return ({ path, kind }) =>
    namesOf(path).some((name) => {
      const holdsBase = base !== "" && (name === "" || base.startsWith(`${name}/`));
      return (name !== "" && fits(name)) || (kind === "remove" && holdsBase);
    });
}

/** A write under each name that it has on this disk: with the shell's wildcards filled in, and links followed. */
export function locate(write: Write): Write[] {
  const paths = expandWildcards(write.path).flatMap((path) => [
    path,
    // Removing a link leaves its target alone.
    write.kind === "remove" || write.kind === "unlink"
      ? join(realPath(dirname(path)), basename(path))
      : realPath(path),
  ]);
  return [...new Set([write.path, ...paths])].map((path) => ({ ...write, path }));
}

function expandWildcards(path: string): string[] {
  if (!WILDCARD.test(path) || existsSync(path)) return [path];
  const name = basename(path);
  const folders = expandWildcards(dirname(path));
  if (!WILDCARD.test(name)) return folders.map((folder) => join(folder, name));
  const fits = picomatch(name);
  const paths = folders.flatMap((folder) =>
    listFolder(folder).flatMap((each) => (fits(each) ? join(folder, each) : [])),
  );
  return paths.slice(0, MAX_EXPANSIONS);
}

function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
