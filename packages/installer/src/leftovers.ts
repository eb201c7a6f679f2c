import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { hookRecordFile, listModeFiles, ochreStateFolder } from "@ochre/session-state";
import { findCavemanClashes } from "./caveman.ts";
import { claudeHome } from "./hosts/claude-state.ts";
import { keepsClaudePlugin } from "./last-host.ts";
import type { Plan } from "./plan.ts";
import { keysFile } from "./schedule/environment.ts";
import { sleepFolder } from "./schedule/record.ts";
import { opencodeFolder, opencodePlugin, type Setup } from "./setup.ts";

/** The folders of state that both plugins write: pauses of guards, and a cache of rules. */
const SHARED_STATE = ["guard-sessions", "rule-pages"];
/** What Ochre's state folder may hold that is not the user's data. */
const BOOKKEEPING = ["installed.json", "hooks", ...SHARED_STATE];

type Kept = [what: string, paths: string[]];

/** Makes an uninstallation remove what the plugin wrote while it ran, and name the user's data that stays. */
export async function addLeftovers(plan: Plan, setup: Setup, isLastHost: boolean): Promise<Plan> {
  const { host } = plan;
  if (host !== "claude-code" && host !== "opencode")
    return isLastHost ? { ...plan, notes: [...plan.notes, ...describeKept(listUserData(setup))] } : plan;
  if (host === "claude-code" && (await keepsClaudePlugin(host, setup))) return plan;
  const modes = listModeFiles(host === "opencode" ? opencodeFolder(setup) : claudeHome(setup));
  const isShared = (await findCavemanClashes(host, setup)).length > 0;
  const records = (["event", "failure"] as const).map((kind) => hookRecordFile(setup.env, host, kind));
  const own = ochreStateFolder(setup.env);
  const notes = describeKept([
    ["the terse modes, which Caveman uses too", isShared ? modes.state : []],
    ["the log of mode changes", modes.logs],
    ...listUserData(setup),
  ]);
  const hasOtherPlugin =
    host === "opencode"
      ? await keepsClaudePlugin(host, setup).catch(() => true)
      : existsSync(opencodePlugin(setup));
  const shared = hasOtherPlugin ? [] : SHARED_STATE.map((name) => join(own, name));
  const state = [...(isShared ? [] : modes.state), ...records, ...shared].filter(existsSync);
  return { ...plan, state, notes: [...plan.notes, ...notes] };
}

function listUserData(setup: Setup): Kept[] {
  const own = ochreStateFolder(setup.env);
  const holdsData = existsSync(own) && readdirSync(own).some((name) => !BOOKKEEPING.includes(name));
  return [
    ["this project's learnings", [join(setup.project, ".learnings")]],
    ["this project's guards", [join(setup.project, ".ochre", "guards.json")]],
    ["your rules, guards and personal learnings", holdsData ? [own] : []],
    ["the skill that nights have learned", [join(claudeHome(setup), "skills", "skillopt-sleep-learned")]],
    ["sleep's settings and nights", [sleepFolder(setup), join(setup.project, ".skillopt-sleep")]],
    ["your API keys for scheduled nights", [keysFile(setup)]],
  ];
}

const describeKept = (kept: Kept[]) =>
  kept.flatMap(([what, paths]) => {
    const present = paths.filter(existsSync);
    return present.length ? `Kept ${what}: ${present.join(", ")}` : [];
  });
