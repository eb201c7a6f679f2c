import { existsSync } from "node:fs";
import { currentBranch, listWorktrees } from "@ochre/instruction-files/project";
import { readBook } from "../change.ts";
import type { Place } from "../place.ts";
import type { Rule } from "../rule.ts";
import type { Guard } from "./guard.ts";
import type { Situation } from "./match.ts";
import { locate } from "./match-path.ts";

export type GuardRule = Rule & { guard: Guard };

export const isGuard = <T extends Rule>(rule: T): rule is T & GuardRule => rule.guard !== undefined;

/** The guards that a hook enforces. While the shared file is damaged, the project's own are off. */
export function readEnforcedGuards(place: Place): { guards: GuardRule[]; problem?: string } {
  const { rules, guardDamage } = readBook(place);
  const isOn = ({ status, scope }: Rule) => status === "active" && !(guardDamage && scope === "project");
  return { guards: rules.filter(isGuard).filter(isOn), problem: guardDamage?.message };
}

/** The situation of a call that is about to run. */
export function situationOnDisk(
  { project, env }: Place,
  { hasPassed, wasCreated }: Pick<Situation, "hasPassed" | "wasCreated">,
): Situation {
  return {
    roots: listWorktrees(project),
    home: env?.HOME ?? env?.USERPROFILE,
    branchAt: currentBranch,
    hasPassed,
    wasCreated,
    locate: (write) => locate(write).map((each) => ({ ...each, exists: existsSync(each.path) })),
  };
}
