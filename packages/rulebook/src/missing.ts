import { isInside } from "@ochre/instruction-files";
import { likeness } from "@ochre/prompt-reading/words";
import { Checkouts, worktreeName } from "./checkouts.ts";
import { findInForce, findRefused } from "./duplicates.ts";
import { readLosses } from "./losses.ts";
import type { Place } from "./place.ts";
import type { Bullet, Reading } from "./reading.ts";
import type { Rule } from "./rule.ts";

/** Below this, a new bullet is another rule. Mistaking it for a rewording would let an undo delete it. */
const REWORDING = 0.3;
const CLOSE_REWORDING = 0.5;

export interface Missing {
  rule: Rule;
  file: string;
  /** Its block is still in the file. */
  hasBlock: boolean;
  /** The bullets in that block which the book does not know. */
  strangers: Bullet[];
}

/** What became of each active rule that is not in its file. A bullet is the rule as the user reworded it. */
export function explainMissing(
  place: Place,
  missing: Missing[],
): (Bullet | "deleted" | "wiped" | "elsewhere")[] {
  const { project } = place;
  const losses = readLosses(place);
  const checkouts = new Map(missing.map(({ file }) => [file, new Checkouts(project, file)]));
  const isElsewhere = ({ rule, file }: Missing) => {
    const versions = checkouts.get(file) as Checkouts;
    if (!isInside(project, file)) return false;
    const isHeld =
      (rule.worktree ?? worktreeName(project)) !== worktreeName(project) ||
      versions.copiesWith(rule).length > 0 ||
      versions.branchesWith(rule).length > 0;
    return isHeld && !versions.wasCommittedHere(rule);
  };
  const wasDiscarded = ({ rule, file }: Missing) => {
    // A block that was made after a loss says nothing about the rules of the old one.
    if (rule.absence === "wiped" || losses.includes(rule.id)) return true;
    // Whoever put a found rule there has not asked Ochre to keep it.
    if (!isInside(project, file) || rule.origin === "file") return false;
    const versions = checkouts.get(file) as Checkouts;
    return (rule.absence === "elsewhere" || versions.wasWrittenByGit()) && !versions.wasCommittedHere(rule);
  };
  const fates: ReturnType<typeof explainMissing> = missing.map((each) => {
    if (isElsewhere(each)) return "elsewhere";
    return each.hasBlock && !wasDiscarded(each) ? "deleted" : "wiped";
  });
  const pairs = missing
    .flatMap(({ rule, strangers }, index) =>
      strangers.map((bullet) => ({ index, bullet, score: likeness(rule.text, bullet.text) })),
    )
    .filter(({ score }) => score >= REWORDING)
    .sort((one, other) => other.score - one.score);
  for (const { index, bullet, score } of pairs) {
    const { hasBlock, rule } = missing[index] as Missing;
    // Git can also bring a rewording, when it is committed before the book has seen it.
    const isOpen =
      fates[index] === "deleted" ||
      (fates[index] === "wiped" && hasBlock && rule.absence !== "wiped" && score >= CLOSE_REWORDING);
    if (isOpen && !fates.includes(bullet)) fates[index] = bullet;
  }
  return fates;
}

/** Whether a commit of this branch had the rule in its file. Ask only about a rule that the file now lacks. */
export const wasRemovedInGit = (project: string, rule: Rule): boolean =>
  rule.file !== undefined && new Checkouts(project, rule.file).wasCommittedHere(rule);

/** Whether nothing else says this, and the user has not said no to it. */
export const isUnsaid = (place: Place, reading: Pick<Reading, "rules" | "files">, text: string): boolean =>
  !findRefused(reading.rules, text) && !findInForce(place, reading, text);
