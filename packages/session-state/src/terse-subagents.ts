import type { Environment } from "./folders.ts";
import { readOchreConfig } from "./ochre-config.ts";
import { readSwitch, type Switch } from "./switch.ts";

const KEY = /^\s*terse[ _-]?subagents\s*$/i;

/** Whether subagents get the terse rules of their session. They do not, unless the nearest source says so. */
export function findTerseSubagents(cwd: string, env: Environment): Switch {
  const variable = env.OCHRE_TERSE_SUBAGENTS?.trim();
  if (variable) return readSwitch(variable, "OCHRE_TERSE_SUBAGENTS");
  const files = readOchreConfig(cwd, env, '{"terseSubagents": "on"}');
  for (const { file, entries, problem } of files) {
    if (problem) return { enabled: false, problem };
    const entry = entries.find(([key]) => KEY.test(key));
    if (entry) return readSwitch(entry[1], `terseSubagents in ${file}`);
  }
  return { enabled: false };
}
