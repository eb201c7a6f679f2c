import { isAbsolute, relative, resolve, sep } from "node:path";
import { isInside } from "@ochre/instruction-files/project";
import { subjectOf, type ToolCall, toolKind, toolName, writtenPaths } from "@ochre/transcripts/tools";
import { fromPowerShell } from "./shell/powershell.ts";
import { readScript, type ShellCommand } from "./shell/script.ts";
import { type Write, writesOf } from "./shell/writes.ts";

/** One thing that a call does: a tool's own work, or one command of a shell line. */
export interface Action {
  cwd: string;
  writes: Write[];
  command?: ShellCommand;
}

export interface ReadCall {
  tool: string;
  /** In order. The first is the tool's own. */
  actions: Action[];
  /** The commands that have succeeded if the call does. */
  proven: ShellCommand[];
  /** A shell line that could not be read, of which only the tool is known. */
  isUnparsed: boolean;
}

/** What a call would do, if it ran in the folder `start`. */
export function readCall(call: ToolCall, start: string, home?: string): ReadCall {
  const { tool, input } = call;
  const cwd = typeof input.workdir === "string" ? resolve(start, input.workdir) : start;
  const isChange = toolName(tool) === "Edit" && (input.old_string ?? input.oldString ?? "") !== "";
  const writes = writtenPaths(call).map((path): Write => {
    const expanded = home ? path.replace(/^~(?=[\\/])/, () => home) : path;
    return { path: resolve(cwd, expanded), kind: isChange ? "change" : "put" };
  });
  const own = { tool, actions: [{ cwd, writes }], proven: [], isUnparsed: false };
  if (toolKind(tool) !== "shell") return own;
  const line = subjectOf(call);
  const script = readScript(/^powershell$/i.test(tool) ? fromPowerShell(line) : line, cwd, home);
  if (!script) return { ...own, isUnparsed: true };
  const actions = script.commands.map((command) => ({
    cwd: command.cwd,
    writes: writesOf(command),
    command,
  }));
  return {
    ...own,
    actions: [...own.actions, ...actions],
    proven: input.run_in_background ? [] : script.proven,
  };
}

/**
 * The paths that a call would write or remove, by a file tool or in a shell. With no `cwd`, a relative path stays
 * relative.
 */
export function pathsWrittenBy(call: ToolCall, cwd?: string): string[] {
  const start = cwd ?? resolve("/", "\0");
  const paths = readCall(call, start).actions.flatMap(({ writes }) => writes.map(({ path }) => path));
  const shown = (path: string) => (!cwd && isInside(start, path) ? relative(start, path) : path);
  return [...new Set(paths.map(shown).map((path) => (isAbsolute(path) ? path : path.replaceAll(sep, "/"))))];
}
