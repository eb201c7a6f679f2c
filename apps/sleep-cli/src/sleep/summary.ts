import { basename, join } from "node:path";
import { isChoice, type NightResult, summariseNight } from "@ochre/skillopt-engine";
import { paragraphs } from "../output.ts";

/** A night for a person to read: the evidence first, then what to do about it. */
export function summarise({ report, stagingDir, adopted }: NightResult): string {
  const suggested = report.rules.find(isChoice);
  // A plain `adopt` prefers a measured proposal that is waiting to a simulated one.
  const adopt = `ochre sleep adopt${report.simulated ? ` --staging ${basename(stagingDir ?? "")}` : ""}`;
  const next = [
    `Report: ${join(stagingDir ?? "", "report.md")}`,
    adopted && "Adopted. To take it back: ochre sleep undo",
    !adopted &&
      report.accepted &&
      `Nothing has changed yet. Go through it with: ochre review\nTo apply it as it stands: ${adopt}`,
    suggested && `A suggested rule is your choice: ochre review, or ochre sleep adopt --only ${suggested.id}`,
    report.changes[0] && "The changes to your rules are your choice: ochre review",
    report.held[0] && "How a rule has held: ochre rules show ID",
  ];
  return paragraphs(...summariseNight(report), stagingDir ? next : []);
}

/** A night under the keys that SkillOpt-Sleep prints, and ours. */
export function toJson({ report, stagingDir, adopted }: NightResult) {
  const { version: _, baseline_score, candidate_score, ...rest } = report;
  return {
    ...rest,
    baseline: baseline_score,
    candidate: candidate_score,
    n_accepted_edits: report.edits.length,
    n_rejected_edits: report.rejected_edits.length,
    skill_groups: [],
    staged_skills: [],
    staging_dir: stagingDir ?? "",
    adopted,
  };
}
