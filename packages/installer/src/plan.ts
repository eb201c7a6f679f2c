import type { Level } from "@ochre/caveman-rules";
import type { Receipt } from "./ledger.ts";
import type { InstallHost, Machine } from "./setup.ts";

/** One file's text before and after. `undefined` is no file. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
  within?: string;
  copied?: string;
  executable?: boolean;
}

export interface Plan {
  action: "install" | "uninstall";
  host: InstallHost;
  level?: Level;
  changes: Change[];
  claude?: { program: string; commands: string[][]; settings: string; cache?: string };
  /** Set when the last host goes: how many schedules go with it, unless the crontab cannot be read. */
  schedules?: { count?: number; machine: Pick<Machine, "home" | "bundle"> };
  /** Files and folders that the plugin wrote while it ran, which go with it. */
  state?: string[];
  /** Set when the last host goes: the files that lose their copy of the user's rules, and the projects to clear. */
  copies?: { files: string[]; projects: string[] };
  /** Files that stay because they are the user's, or have been edited. */
  kept: string[];
  notes: string[];
  /** What the user still has to do. */
  left: string[];
  ledger: { path: string; id: string; receipt?: Receipt };
}
