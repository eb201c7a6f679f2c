import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findBackendProgram } from "@ochre/backends";
import type { InstallHost, Setup } from "@ochre/installer";
import type { Section } from "./section.ts";

const TIMEOUT_MS = 20_000;

/** The hosts that run a plugin. The others only read a file, which any version does. */
const MINIMUMS = new Map<InstallHost, { program: "claude" | "opencode"; minimum: string; reason: string }>([
  [
    "claude-code",
    {
      program: "claude",
      minimum: "2.1.281",
      reason: "Before it the rules in AGENTS.md may not reach the model, and before 2.1.139 no hook runs.",
    },
  ],
  [
    "opencode",
    {
      program: "opencode",
      minimum: "1.18.3",
      reason: "Before it some of Ochre's commands hang, or cost a model call.",
    },
  ],
]);

/** Asks the host's program for its version. One that is not on PATH, as a desktop app may be, is no problem. */
export async function checkVersion(host: InstallHost, { env }: Setup): Promise<Section> {
  const needs = MINIMUMS.get(host);
  if (!needs) return { json: {}, rows: [], problems: [] };
  const { program, minimum, reason } = needs;
  const path = await findBackendProgram(program, { env });
  const version = path && (await askVersion(path, env));
  const isOld = version && version.localeCompare(minimum, "en", { numeric: true }) < 0;
  const problem = `${path} is version ${version}, and Ochre needs ${minimum} or later. ${reason}`;
  return {
    json: { host_version: version ?? null, minimum_host_version: minimum },
    rows: [["  host version", `${version ?? "unknown"} (${minimum} or later is needed)`]],
    problems: isOld ? [{ problem, fix: `Update ${program}.` }] : [],
  };
}

async function askVersion(path: string, env: Setup["env"]): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)(path, ["--version"], { env, timeout: TIMEOUT_MS });
    // A build from source calls itself 0.0.0.
    return /\b[1-9]\d*\.\d+\.\d+|\b0\.[1-9]\d*\.\d+/.exec(stdout)?.[0];
  } catch {
    return undefined;
  }
}
