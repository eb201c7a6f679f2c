import { describeEstimate, estimateNight, type NightReport } from "@ochre/skillopt-engine";
import { quote } from "shell-quote";
import { type Outcome, paragraphs } from "../output.ts";
import { openContext } from "./context.ts";
import type { SleepFlags } from "./flags.ts";
import { openInput } from "./input.ts";
import { openModels } from "./models.ts";
import { nightOptions } from "./night-options.ts";

export async function estimate(flags: SleepFlags): Promise<Outcome> {
  const context = await openContext(flags);
  const { backend, optimizer } = openModels(context);
  const input = await openInput(context, flags, { cache: false });
  const { refusal, ...cost } = await estimateNight(nightOptions(context, { ...input, backend, optimizer }));
  if (!backend.simulated && !optimizer.simulated)
    return { json: { ...cost, refusal }, text: paragraphs([describeEstimate(cost), refusal]) };
  const free = { calls: 0, tokens: 0, backend: "mock", model: "", payer: "" };
  const real = flags.tasksFile ? undefined : cost;
  return {
    json: { ...free, real_night: real },
    text: paragraphs(
      ["The mock calls no model, so it costs nothing."],
      real ? describeRealNight(real, flags) : [],
    ),
  };
}

/** How to go from a preview to a real night. Where it read nothing, that is a night on the older history. */
export function describeNextStep(
  { messages, older_sessions }: NonNullable<NightReport["preview"]>,
  cost: NightReport["estimate"],
  flags: SleepFlags,
): string[] {
  if (older_sessions === 0) return messages > 0 ? describeRealNight(cost, flags) : [];
  if (messages > 0)
    return [...describeRealNight(cost, flags), "--lookback-hours 0 takes in the older sessions too."];
  const whole = { ...flags, lookbackHours: 0 };
  return [
    `To preview the older sessions, with the cost of a real night: ${runCommand(whole)}`,
    `To run a real night: ${runCommand(whole, cost.backend)}`,
  ];
}

/** The command that runs a real night over the same sessions, and what it would cost. */
const describeRealNight = (cost: NightReport["estimate"], flags: SleepFlags) => [
  `To run a real night: ${runCommand(flags, cost.backend)}`,
  describeEstimate(cost),
];

function runCommand(
  { project, scope, source, lookbackHours, maxSessions }: SleepFlags,
  backend?: string,
): string {
  const given = {
    backend,
    project,
    scope,
    source,
    "lookback-hours": lookbackHours,
    "max-sessions": maxSessions,
  };
  const kept = Object.entries(given).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, String(value)],
  );
  return quote(["ochre", "sleep", "run", ...kept]);
}
