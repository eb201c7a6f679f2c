import { existsSync } from "node:fs";
import { readTextFile } from "@ochre/instruction-files";
import { listProjects } from "@ochre/instruction-files/project";
import { listCopies } from "@ochre/rulebook";
import { ochreStateFolder } from "@ochre/session-state";
import { PLUGIN, readInstalls, readPluginState } from "./hosts/claude-state.ts";
import type { Entry } from "./ledger.ts";
import { readPlace } from "./piece.ts";
import type { Plan } from "./plan.ts";
import { hasRunner } from "./schedule/runner.ts";
import { countSchedules } from "./schedule/schedules.ts";
import { opencodePlugin, type Setup } from "./setup.ts";
import type { Survey } from "./survey.ts";

const BY_HAND = "ochre sleep unschedule --all";

/** Makes the uninstallation of the last host remove the scheduled nights, which would go on spending. */
export async function addScheduleRemoval(plan: Plan, survey: Survey, setup: Setup): Promise<Plan> {
  const count = await countSchedules(setup).catch(() => undefined);
  if (!count && !hasRunner(setup)) return plan;
  if (!wasInstalled(plan, survey)) {
    const note = `Nights are still scheduled. To stop them: ${BY_HAND}`;
    return count ? { ...plan, notes: [...plan.notes, note] } : plan;
  }
  const unreadable = `No night can start any more, but Ochre's lines are still in your crontab. Make \`crontab -l\` show it whole, then run: ${BY_HAND}`;
  const left = count === undefined ? [...plan.left, unreadable] : plan.left;
  return { ...plan, left, schedules: { count, machine: { home: setup.home, bundle: setup.bundle } } };
}

/** Makes it remove the copies of the user's rules too, which Codex and Copilot would go on reading. */
export function addCopyRemoval(plan: Plan, survey: Survey, { env, project }: Setup): Plan {
  const known = listProjects(ochreStateFolder(env)).map((each) => each.project);
  const projects = [...new Set([project, ...known])].filter(existsSync);
  const files = [
    ...new Set(projects.flatMap((project) => listCopies({ project, env }).map(({ path }) => path))),
  ];
  if (files.length === 0) return plan;
  if (wasInstalled(plan, survey)) return { ...plan, copies: { files, projects } };
  return { ...plan, notes: [...plan.notes, `Kept the copies of your rules: ${files.join(", ")}`] };
}

const wasInstalled = (plan: Plan, survey: Survey) => survey.receipt || plan.changes.length > 0 || plan.claude;

export async function hasOtherHost({ host }: Plan, { others }: Survey, setup: Setup): Promise<boolean> {
  if (host !== "opencode" && existsSync(opencodePlugin(setup))) return true;
  // A host whose files cannot be read is not running Ochre.
  if (await keepsClaudePlugin(host, setup).catch(() => false)) return true;
  for (const { entries } of others) {
    // `claude plugin uninstall` leaves Ochre's files behind, but not the setting that switched it on.
    const isClaude = entries.some(({ kind }) => kind === "setting");
    const signs = isClaude ? entries.filter(({ key }) => key?.includes(PLUGIN)) : entries;
    for (const entry of signs) if (await isInPlace(entry).catch(() => false)) return true;
  }
  return false;
}

/** Whether Claude Code still has the plugin once the host `uninstalled` is gone. */
export async function keepsClaudePlugin(uninstalled: Plan["host"], setup: Setup): Promise<boolean> {
  if ((await readInstalls(setup)).length === 0) return false;
  return uninstalled !== "claude-code" || (await readPluginState(setup)).isUsersOwn;
}

const isInPlace = async (entry: Entry) => readPlace(entry, await readTextFile(entry.path)) !== undefined;
