import { writeTextFile } from "@ochre/instruction-files";
import { type NightResult, runNight } from "@ochre/skillopt-engine";
import { type Outcome, paragraphs } from "../output.ts";
import { REPEATS_VERSION, repeatsPath } from "../stats/repeats.ts";
import { drive } from "./drive.ts";
import { describeNextStep } from "./estimate.ts";
import type { SleepFlags } from "./flags.ts";
import { announceNight } from "./morning.ts";
import { refreshRunner } from "./schedule/runner.ts";
import { unattended } from "./schedule/unattended.ts";
import { summarise, toJson } from "./summary.ts";

export async function run(flags: SleepFlags, { dryRun }: { dryRun: boolean }): Promise<Outcome> {
  const night = () =>
    drive(flags, { command: "ochre sleep run", cache: !dryRun }, async (options) => {
      const result = await runNight({ ...options, dryRun, scheduled: flags.scheduled });
      announceNight(result, flags.scheduled ?? false);
      await keepRepeats(result);
      const { status, reason, night, spending, simulated, preview, estimate } = result.report;
      return {
        status,
        reason,
        night: dryRun && spending.calls > 0 ? undefined : night,
        json: toJson(result),
        text: paragraphs(
          [summarise(result)],
          simulated && preview ? describeNextStep(preview, estimate, flags) : [],
        ),
      };
    });
  if (flags.scheduled) return unattended(flags, night);
  if (!dryRun) await refreshRunner();
  return night();
}

async function keepRepeats({ report: { project, repeats, simulated }, stagingDir }: NightResult) {
  if (!repeats?.weeks.length || simulated || !stagingDir) return;
  const text = JSON.stringify({ version: REPEATS_VERSION, ...repeats });
  await writeTextFile(repeatsPath(project), text, { mode: 0o600 });
}
