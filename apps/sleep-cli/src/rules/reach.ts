import { findBackendProgram } from "@ochre/backends";
import { hasPlugin } from "@ochre/installer";
import { HOST_NAMES, type HostName } from "@ochre/instruction-files/hosts";
import { listUserHosts, reportOnRules, type UserHost } from "@ochre/rulebook";
import { hostsWithHistory, SOURCES } from "@ochre/transcripts";
import { readSetup } from "../install/setup.ts";
import { absolute } from "../project.ts";

/** A host counts when its program is on the PATH, it has left its folder, or Ochre is installed in it. */
export async function findUserHosts(project: string): Promise<UserHost[]> {
  const setup = await readSetup(project);
  const { env } = setup;
  const [withPlugin, onPath] = [new Set<HostName>(), new Set<HostName>()];
  for (const name of HOST_NAMES) {
    const plugin = name === "claude" ? "claude-code" : name === "opencode" ? name : undefined;
    // `doctor` reports an installation that cannot be read.
    if (plugin && (await hasPlugin(plugin, setup).catch(() => false))) withPlugin.add(name);
    if (await findBackendProgram(name, { env })) onPath.add(name);
  }
  const places = SOURCES.filter(({ name }) => !withPlugin.has(name)).map(({ usualPlaces }) =>
    usualPlaces(env, absolute),
  );
  const usedHere = await hostsWithHistory(Object.assign({}, ...places), [project]);
  return listUserHosts(env, (name) => withPlugin.has(name), { onPath: [...onPath], usedHere });
}

/** The hosts that miss these rules, and sentences that say so and offer to make a recurring rule global. */
export const describeNewRules = async (project: string, texts: string[]) =>
  reportOnRules({ project, env: process.env }, await findUserHosts(project), texts);
