import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { type HookCall, PLUGIN_ROOT } from "../hook.ts";

/** Below the hook's own time-out, after which the prompt would go to the model. */
const TIMEOUT_MS = 25_000;

/** Runs the bundled CLI as this session's Bash tool would, and returns what to show the user. */
export function runOchre(args: string[], { session }: HookCall): string {
  const { stdout, stderr, error } = spawnSync(
    process.execPath,
    [join(PLUGIN_ROOT, "cli", "bundle", "ochre.mjs"), ...args],
    {
      cwd: session.cwd,
      env: { ...process.env, CLAUDE_CODE_SESSION_ID: session.id, NO_COLOR: "1" },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
      timeout: TIMEOUT_MS,
    },
  );
  if (error) return `ochre ${args[0]} did not finish (${error.message}). Try it in a terminal.`;
  // Node reports a file that it cannot load, and signs with its version. The command's own failures do not.
  if (/^Node\.js v\d/m.test(stderr))
    return `The plugin is damaged, so ochre ${args[0]} cannot run. Reinstall it.`;
  return `${stdout}${stderr}`.trimEnd() || `ochre ${args[0]} printed nothing.`;
}
