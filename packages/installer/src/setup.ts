import { join, resolve } from "node:path";
import type { Level } from "@ochre/caveman-rules";
import { HOSTS } from "@ochre/caveman-rules/hosts";
import type { Environment } from "@ochre/session-state";
import { InstallError } from "./error.ts";

export const INSTALL_HOSTS = ["claude-code", "opencode", ...HOSTS] as const;
export type InstallHost = (typeof INSTALL_HOSTS)[number];

/** The user's account, and the copy of Ochre that is running in it. */
export interface Machine {
  env: Environment;
  home: string;
  /** The folder of the running CLI's bundle. The plugins are found from it. */
  bundle: string;
}

/** What an installation is planned for. */
export interface Setup extends Machine {
  project: string;
  /** The `claude` program, if there is one. */
  claude?: string;
  /** The Node for the plugins to run on. Without it, they take the one on their host's PATH. */
  node?: string;
  /** For a host without hooks, in place of the configured default. */
  level?: Level;
}

export function toHost(name: string): InstallHost {
  const host = INSTALL_HOSTS.find((known) => known === name.trim().toLowerCase());
  if (host) return host;
  throw new InstallError("usage", `Unknown host "${name}". Use one of: ${INSTALL_HOSTS.join(", ")}.`);
}

export const opencodeFolder = ({ env, home }: Machine) =>
  resolve(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");

export const opencodePlugin = (machine: Machine) => join(opencodeFolder(machine), "plugins", "ochre.js");

/** What the opencode plugin needs beside its script: the CLI, the rules and the launchers. */
export const ownOpencodeFolder = (machine: Machine) => join(opencodeFolder(machine), "ochre");

export const codexFolder = ({ env, home }: Machine) => resolve(env.CODEX_HOME || join(home, ".codex"));

export const geminiFolder = ({ env, home }: Machine) => resolve(env.GEMINI_CLI_HOME || home, ".gemini");

export const dataFolder = ({ env, home }: Machine) =>
  resolve(env.XDG_DATA_HOME || join(home, ".local", "share"), "ochre");

/** Where a session in the project starts, for asking what a host would load there. */
export const sessionPlace = ({ project, env, home }: Setup) => ({
  cwd: project,
  project,
  env: { ...env, HOME: home },
});
