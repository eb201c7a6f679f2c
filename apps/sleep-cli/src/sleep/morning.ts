import { redact } from "@ochre/redact";
import { setMorningNotice } from "@ochre/session-state";
import { causeOfFailure, headline, isChoice, type NightResult } from "@ochre/skillopt-engine";
import { printable } from "../output.ts";

const CAUSE_LENGTH = 160;

export function announceFailure(project: string, message: string): void {
  const cause = printable(redact(message)).replace(/\s+/g, " ").slice(0, CAUSE_LENGTH);
  setMorningNotice(
    process.env,
    project,
    `Ochre: the scheduled night failed (${cause}). See \`ochre sleep status\`.`,
  );
}

/** Leaves the next session a line if this night needs the user's attention. */
export function announceNight({ report, stagingDir, adopted }: NightResult, scheduled: boolean): void {
  if (!stagingDir) return;
  if (adopted) withdrawNotice(report.project);
  else if (report.status !== "complete" && scheduled)
    announceFailure(report.project, causeOfFailure(report.reason));
  else if (report.accepted || report.rules.some(isChoice) || report.changes.length > 0) {
    const found = `${headline(report)}${report.simulated ? ", simulated" : ""}`;
    const text = `Ochre: a proposal from night ${report.night} is waiting (${found}). Go through it with /ochre-review here, or \`ochre review\` in a terminal.`;
    setMorningNotice(process.env, report.project, text, { announcesRules: true });
  }
}

export const withdrawNotice = (project: string) => setMorningNotice(process.env, project, undefined);
