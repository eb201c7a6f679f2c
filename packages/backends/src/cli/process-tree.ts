import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { execa } from "execa";
import type { Environment } from "../provider.ts";

const GRACE_MS = 1000;

export interface Command {
  args: string[];
  /** Changes to the backend's environment. `undefined` removes a variable. */
  env?: Environment;
  input?: string;
  /** The program is a server: its input stays open for `send`, and it is stopped without a grace period. */
  isDialogue?: boolean;
  /** Sees each line of either output stream as it comes. Returning true stops the program. */
  watch?(line: string, send: (text: string) => void): boolean;
}

export interface Exit {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

interface Place {
  cwd: string;
  signal: AbortSignal;
  /** A file descriptor that takes stdout in place of a pipe. */
  output?: number;
  track(pid: number, isRunning: boolean): void;
}

/** Runs a program, and ends whatever it started. */
export async function runTree(
  program: string,
  { args, env, input = "", isDialogue, watch }: Command,
  { cwd, signal, output, track }: Place,
): Promise<Exit> {
  signal.throwIfAborted();
  // The npm builds are launchers that start the real program, so each gets a process group to be ended by.
  const detached = process.platform !== "win32";
  // execa takes any descriptor, though its types list only the first few.
  const sink = (output ?? "pipe") as "pipe";
  const child = execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    stdout: sink,
    detached,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) return { stdout: "", stderr: (await child).originalMessage ?? "" };

  track(pid, true);
  const send = (text: string) => void child.stdin.write(text);
  // A program that ends before it has read its input says why in its output.
  child.stdin.on("error", () => {});
  send(input);
  if (!isDialogue) child.stdin.end();
  let timer: NodeJS.Timeout | undefined;
  const finish = () => {
    killTree(pid, "SIGKILL");
    // A descendant that left the group may still hold the pipes open.
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  const stop = () => {
    killTree(pid, isDialogue ? "SIGKILL" : "SIGTERM");
    timer ??= setTimeout(finish, GRACE_MS);
  };
  signal.addEventListener("abort", stop);
  child.once("exit", stop);
  for (const stream of watch ? [child.stdout, child.stderr] : []) {
    createInterface(stream)
      .on("line", (line) => watch?.(line, send) && stop())
      .on("error", stop);
  }
  const { exitCode, stdout, stderr } = await child;
  signal.removeEventListener("abort", stop);
  child.off("exit", stop);
  clearTimeout(timer);
  finish();
  track(pid, false);
  return { exitCode, stdout, stderr };
}

export function killTree(pid: number, signal: NodeJS.Signals): void {
  try {
    if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, signal);
  } catch {
    // The group is already gone.
  }
}
