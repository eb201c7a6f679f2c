import { existsSync } from "node:fs";
import { inspectPlugin } from "./hosts/claude-plugin.ts";
import { ownPluginFolder, readPluginState } from "./hosts/claude-state.ts";
import { findLostNode } from "./node-launcher.ts";
import { describePlaces, isProgram } from "./piece.ts";
import type { HostReport, Problem } from "./report.ts";
import { type InstallHost, opencodePlugin, ownOpencodeFolder, type Setup } from "./setup.ts";
import { type Finding, surveyHost } from "./survey.ts";

/** Whether a host has Ochre's plugin. It is much quicker than `inspectHost`, which compares every file. */
export async function hasPlugin(host: "claude-code" | "opencode", setup: Setup): Promise<boolean> {
  if (host === "opencode") return existsSync(opencodePlugin(setup));
  return existsSync(ownPluginFolder(setup)) || (await readPluginState(setup)).installed !== undefined;
}

/** What is installed for a host. It writes nothing and starts no program. */
export async function inspectHost(host: InstallHost, setup: Setup): Promise<HostReport> {
  const report = await inspectFiles(host, setup).catch((error): HostReport => {
    // Ochre never writes through a link that leaves the project, so nothing of its own is there.
    if (error.code === "outside") return { installed: false, details: [], problems: [] };
    throw error;
  });
  if (host === "opencode") report.problems.push(...(await findLostNode(host, ownOpencodeFolder(setup))));
  return host === "claude-code" ? inspectPlugin(report, setup) : report;
}

async function inspectFiles(host: InstallHost, setup: Setup): Promise<HostReport> {
  const { findings, receipt, lacksAssets } = await surveyHost(host, setup);
  const having = (...states: Finding["state"][]) => findings.filter(({ state }) => states.includes(state));
  const installed = having("current", "stale", "edited").length > 0;
  if (!installed) return { installed, details: [], problems: [] };

  const lost = having("missing").filter(({ entry }) => entry);
  const behind = [
    ...having("stale").filter(({ isVariant }) => !isVariant),
    ...having("missing").filter(({ entry }) => !entry),
  ];
  const outdated = lacksAssets ? undefined : behind.length > 0;
  const fix = `ochre install ${host}${lacksAssets ? " (with the ochre from npm or a clone)" : ""}`;
  const problems: Problem[] = [];
  if (lost[0]) problems.push({ problem: `Missing for ${host}: ${describeSome(lost)}.`, fix });
  else if (outdated) problems.push({ problem: `The ${host} installation is out of date.`, fix });
  const edited = having("edited").filter(({ piece }) => !piece?.noteIfTaken);
  const damaged = edited.filter(({ place }) => isProgram(place));
  if (damaged[0]) {
    problems.push({
      problem: `Program code for ${host} is not as it was installed: ${describeSome(damaged)}.`,
      fix: `Delete ${damaged.map(({ place }) => place.path).join(" and ")}, then run: ${fix}`,
    });
  }
  const details = [
    receipt?.level && `level ${receipt.level}`,
    outdated && !lost[0] && "out of date",
    lacksAssets && "this copy of ochre cannot check for updates",
    edited[0] && `edited: ${describeSome(edited)}`,
  ];
  return { installed, outdated, details: details.filter((detail) => typeof detail === "string"), problems };
}

const describeSome = (findings: Finding[]) => describePlaces(findings.map(({ place }) => place));
