import { locateInGit } from "@ochre/instruction-files/files";

/** The file as the last commit has it, or nothing. */
export function readCommitted(project: string, path: string): string {
  const { route, ask } = locateInGit(project, path);
  return ask(["cat-file", "blob", `HEAD:${route}`])?.toString() ?? "";
}

/** Whether a commit of this branch, or of any, has had this text under `path`. `undefined` when git cannot tell. */
export function wasCommitted(project: string, path: string, text: string, where: "HEAD" | "--all") {
  const { route, ask } = locateInGit(project, path);
  const search = ["log", where, "-1", "--no-textconv", "--no-show-signature", "--format=%h", `-S${text}`];
  const found = ask([...search, "--", route]);
  return found && found.length > 0;
}
