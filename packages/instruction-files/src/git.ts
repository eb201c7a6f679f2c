import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join, relative, sep } from "node:path";
import { realPath } from "./project/paths.ts";
import { findWorktree } from "./project/repository.ts";

/** A way to ask git about one path. */
export interface PathInGit {
  /** From the top of the work tree, as git's commands take it. */
  route: string;
  /** What git prints, or `undefined` when it fails or is not installed. */
  ask(args: string[], input?: string): Buffer | undefined;
}

/** `path` is given from the project's root. Outside a repository, git prints nothing. */
export function locateInGit(project: string, path: string): PathInGit {
  // Not left to git, which would take a committed folder that imitates a bare repository for one.
  const top = findWorktree(realPath(project));
  if (top === undefined) return { route: path, ask: () => Buffer.alloc(0) };
  return {
    route: relative(top, join(realPath(project), path)).replaceAll(sep, "/"),
    ask(args, input) {
      const { status, stdout } = spawnSync("git", ["-C", top, "--literal-pathspecs", ...args], {
        // Windows looks for a program in the working directory first.
        cwd: homedir(),
        input,
        maxBuffer: Infinity,
        timeout: 30_000,
      });
      return status === 0 ? stdout : undefined;
    },
  };
}
