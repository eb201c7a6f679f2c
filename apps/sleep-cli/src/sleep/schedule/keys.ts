// A schedule stores no key, so its nights can lack one that this shell has.
import { backendVariables, checkBackend } from "@ochre/backends";
import type { Problem } from "@ochre/installer";
import { keysFile } from "@ochre/installer/schedule";
import type { Context } from "../context.ts";
import { backendOptions, rolesOf } from "../models.ts";
import { thisMachine } from "./runner.ts";

const realRoles = ({ config }: Context, env: NodeJS.ProcessEnv) =>
  Object.values(rolesOf(config, env)).flatMap(({ name, model }) =>
    name === "mock" || name === "handoff" ? [] : { name, model },
  );

/** The backends' keys that are set in this shell and not in `env`. */
export function missingKeys(context: Context, env: NodeJS.ProcessEnv): string[] {
  const names = realRoles(context, env).map(({ name }) => name);
  return backendVariables(names, process.env).secrets.filter((key) => !(key in env));
}

export const whereKeysGo = (keys: string[]) =>
  `${keys.map((key) => `${key}=...`).join(" and ")} in ${keysFile(thisMachine())} (mode 0600)`;

/** For backends that are not ready in `env`: the problem and its fix, if this shell's keys are all that they lack. */
export async function diagnoseKeys(context: Context, env: NodeJS.ProcessEnv): Promise<Problem | undefined> {
  const keys = missingKeys(context, env);
  if (keys.length === 0) return undefined;
  const withKeys = { ...env, ...Object.fromEntries(keys.map((key) => [key, process.env[key]])) };
  for (const role of realRoles(context, env)) {
    const { ready } = await checkBackend(role.name, { ...backendOptions(context, role), env: withKeys });
    if (!ready) return undefined;
  }
  return {
    problem: `Scheduled nights will not have ${keys.join(" or ")}, so they will fail.`,
    fix: `Put ${whereKeysGo(keys)}.`,
  };
}
