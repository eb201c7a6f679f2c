import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, sep } from "node:path";
import { foldersUpFrom } from "@ochre/instruction-files/project";

/** Not left to git, which would take a committed folder that imitates a bare repository for one. */
const topOf = (folder: string) =>
  foldersUpFrom(realpathSync(folder)).find((above) => existsSync(join(above, ".git")));

/** What git prints about a path in the project. Empty outside a repository, and `undefined` when git fails. */
function askGit(project: string, path: string, toArguments: (fromTop: string) => string[]) {
  const top = topOf(project);
  if (!top) return "";
  const fromTop = relative(top, join(realpathSync(project), path)).replaceAll(sep, "/");
  const { status, stdout } = spawnSync("git", ["-C", top, "--literal-pathspecs", ...toArguments(fromTop)], {
    // Windows looks for a program in the working directory first.
    cwd: homedir(),
    encoding: "utf8",
    maxBuffer: 2 ** 27,
    timeout: 5000,
  });
  return status === 0 ? stdout : undefined;
}

/** The file as the last commit has it, or nothing. */
export const readCommitted = (project: string, path: string) =>
  askGit(project, path, (file) => ["cat-file", "blob", `HEAD:${file}`]) ?? "";

/** Whether a commit of this branch, or of any, has had this text under `path`. `undefined` when git cannot tell. */
export function wasCommitted(project: string, path: string, text: string, where: "HEAD" | "--all") {
  const search = ["log", where, "-1", "--no-textconv", "--no-show-signature", "--format=%h", `-S${text}`];
  const found = askGit(project, path, (folder) => [...search, "--", folder]);
  return found === undefined ? undefined : found !== "";
}
