import { BACKENDS, type Backend, describePayer } from "@ochre/backends";
import type { NightOptions } from "@ochre/skillopt-engine";
import { type Host, sourcesOf } from "@ochre/transcripts";
import type { Context } from "./context.ts";
import { backendOptions, rolesOf } from "./models.ts";

/** The host whose sessions and instruction files a night is about. */
function hostOf({ config }: Context, input: NightOptions["input"]): Host {
  const read = "tasks" in input ? undefined : input.hosts?.[0];
  return read ?? sourcesOf(config.transcript_source ?? "claude")[0]?.name ?? "claude";
}

/** Whom the estimate is for. A preview's is for a real night on the backend of the user's own host. */
function billingOf(context: Context, host: Host, isPreview: boolean): NightOptions["billing"] {
  const { target } = rolesOf(context.config);
  const role = isPreview ? { name: host } : target;
  const descriptor = BACKENDS.find(({ name }) => name === role.name);
  if (!descriptor)
    return { name: role.name, describe: async () => ({ model: "", payer: "whoever answers the prompts" }) };
  return { ...descriptor, describe: () => describePayer(descriptor.name, backendOptions(context, role)) };
}

/** What the engine is told for any command that runs or plans a night. */
export function nightOptions(
  context: Context,
  given: Pick<NightOptions, "input" | "skill" | "inbox"> & Record<"backend" | "optimizer", Backend>,
): NightOptions {
  const { project, stateDir, env, config, warnings } = context;
  const host = hostOf(context, given.input);
  const isPreview =
    !("tasks" in given.input) && Boolean(given.backend.simulated || given.optimizer.simulated);
  return {
    ...given,
    project,
    stateDir,
    env,
    host,
    memoryName: host === "claude" ? "CLAUDE.md" : "AGENTS.md",
    billing: billingOf(context, host, isPreview),
    billingFor: (read) => billingOf(context, read, isPreview),
    settings: config,
    notes: warnings,
  };
}
