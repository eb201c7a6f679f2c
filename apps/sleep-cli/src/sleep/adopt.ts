import { readBook } from "@ochre/rulebook";
import { type Adoption, adoptProposal, describeEdit, undoAdoption } from "@ochre/skillopt-engine";
import { type Outcome, paragraphs, warn } from "../output.ts";
import { absolute } from "../project.ts";
import { describeNewRules } from "../rules/reach.ts";
import { openContext, readContext } from "./context.ts";
import type { SleepFlags } from "./flags.ts";
import { withdrawNotice } from "./morning.ts";

export interface AdoptFlags extends SleepFlags {
  staging?: string;
  only?: string[];
}

export async function adopt(flags: AdoptFlags): Promise<Outcome> {
  const { project, stateDir } = await openContext(flags);
  // A bare name is a folder in the project's staging area.
  const staging = flags.staging && /[\\/]/.test(flags.staging) ? absolute(flags.staging) : flags.staging;
  const adoption = await adoptProposal({ project, stateDir, env: process.env, staging, only: flags.only });
  withdrawNotice(project);
  const added = adoption.files.flatMap((file) => file.added);
  const { missed, lines } = await describeNewRules(project, added);
  const outcome = describe(adoption, "Adopted", adoption.edits.map(describeEdit), [
    ...lines,
    "To take it back: ochre sleep undo",
  ]);
  return { ...outcome, json: { ...outcome.json, missed } };
}

export async function undo(flags: SleepFlags): Promise<Outcome> {
  // Recovery is left to the undo itself: after finishing an interrupted one it must not take back another.
  const { project, stateDir, warnings } = await readContext(flags);
  for (const warning of warnings) warn(`ochre: ${warning}`);
  const adoption = await undoAdoption({ project, stateDir, env: process.env });
  const { picked, stagingDir } = adoption;
  const again = picked ? `rules accept ${picked.join(" ")}` : `sleep adopt --staging ${stagingDir}`;
  const { rules } = readBook({ project, stateDir, env: process.env });
  const isGuard = (text: string) => rules.some((rule) => rule.guard && rule.text === text);
  const changes = adoption.files.flatMap(({ added, removed }) => [
    ...added.map((text) => `${isGuard(text) ? "This guard is off" : "No longer in force"}: "${text}"`),
    ...removed.map((text) => `In force again: "${text}"`),
  ]);
  return describe(
    adoption,
    "Took back",
    changes,
    changes.length > 0 ? [`To apply it again: ochre ${again}`] : [],
  );
}

function describe(adoption: Adoption, verb: string, changes: string[], next: string[]): Outcome {
  const { night, simulated, stagingDir, updatedPaths, edits, notes, picked } = adoption;
  const subject = picked ? picked.join(", ") : `night ${night}`;
  return {
    json: {
      ok: true,
      staging_dir: stagingDir,
      mode: "legacy",
      adopted_skills: [],
      updated_paths: updatedPaths,
      night,
      simulated,
      edits,
      notes,
    },
    text: paragraphs(
      [
        `${verb} ${subject}${simulated ? " (its evidence is simulated)" : ""}:`,
        ...changes.map((change) => `  ${change}`),
      ],
      [...updatedPaths.map((path) => `Updated ${path}`), ...notes, ...next],
    ),
  };
}
