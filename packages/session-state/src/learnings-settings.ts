import type { Environment } from "./folders.ts";
import { readOchreConfig } from "./ochre-config.ts";
import { readSwitch, toWord } from "./switch.ts";

export interface LearningsSettings {
  enabled: boolean;
  /** The budget of the notes at session start, if one is set. */
  notesTokens?: number;
  /** Names a source and what is wrong with it. */
  problem?: string;
}

/** More could pass the 10,000 characters at which Claude Code cuts a hook's context. */
const MAX_NOTES_TOKENS = 1500;

/** Each key comes from the nearest source that has it. A broken switch may have been an opt-out, so it is one. */
export function findLearningsSettings(cwd: string, env: Environment): LearningsSettings {
  const variable = env.OCHRE_LEARNINGS?.trim();
  let state = variable ? readSwitch(variable, "OCHRE_LEARNINGS") : undefined;
  let budget: Omit<LearningsSettings, "enabled"> | undefined;
  const files = readOchreConfig(cwd, env, '{"learnings": "off"}');
  for (const { file, entries, problem } of files) {
    if (problem) state ??= { enabled: false, problem };
    for (const [key, value] of entries) {
      const name = key.toLowerCase().replace(/[\s_-]/g, "");
      if (name === "learnings") state ??= readSwitch(value, `learnings in ${file}`);
      if (name === "notestokens") budget ??= readBudget(value, `notesTokens in ${file}`);
    }
  }
  return state?.enabled === false ? state : { enabled: true, ...budget };
}

function readBudget(value: unknown, where: string): Omit<LearningsSettings, "enabled"> {
  const notesTokens = Number(toWord(value) || Number.NaN);
  if (Number.isInteger(notesTokens) && notesTokens >= 0 && notesTokens <= MAX_NOTES_TOKENS)
    return { notesTokens };
  return { problem: `${where} is not a whole number from 0 to ${MAX_NOTES_TOKENS}` };
}
