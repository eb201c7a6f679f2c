// The refusals that need no model: what may never be written, what is already in force, and what does not fit.
import { isSameLesson, wordingKey } from "@ochre/prompt-reading/words";
import type { LiveDocument } from "../proposal/proposal.ts";
import { applyChange, type Candidate, changeOf, type Refusal } from "./candidate.ts";
import { objectionTo } from "./guard.ts";

/** The learned block is read in every session, so it may not grow past either of these. */
const BLOCK_CAP = { rules: 30, characters: 4000 };

export const UNMATCHED = "Its anchor matches no learned rule.";
export const BLOCK_FULL = "The learned block is full: replace or delete a rule first.";
export const IN_FORCE = "It is already in force.";
export const REPEATS = "It repeats another of tonight's rules.";
export const REJECTED_BEFORE = "You rejected or took back this rule.";

export interface Surroundings {
  /** The documents that may be edited. */
  documents: LiveDocument[];
  /** Everything that the agent is already told. */
  instructions: string;
  /** The rules that the user has said no to. */
  rejected: string[];
  /** The most edits that one night tests. */
  editBudget: number;
}

const size = (rules: string[]) => rules.join("").length;

const outgrowsCap = (before: string[], after: string[]) =>
  after.length > Math.max(before.length, BLOCK_CAP.rules) ||
  size(after) > Math.max(size(before), BLOCK_CAP.characters);

/** The candidates that cannot be adopted, each with its reason. They are taken in order, as if the earlier ones were in. */
export function refuseByRule(
  candidates: Candidate[],
  { documents, instructions, rejected, editBudget }: Surroundings,
): Refusal[] {
  const blocks = new Map(documents.map(({ target, rules }) => [target, rules]));
  const passed: string[] = [];
  const statements = instructions.split("\n").map((line) => line.trim().replace(/^[-*+] /, ""));

  function objection({ edit, tasks, file }: Candidate): Omit<Refusal, "candidate"> | undefined {
    const refused = (reason: string) => ({ status: "refused", reason }) as const;
    const before = blocks.get(edit.target);
    if (!before) return refused(`evolve_${edit.target} is off.`);
    const fault = edit.op === "delete" ? undefined : objectionTo(edit.content, tasks);
    if (fault) return refused(fault);
    const change = changeOf(edit, documents);
    const { add } = change;
    if (add !== undefined) {
      // A replacement may be close to the rule that it replaces, so only an exact copy counts.
      const says = (other: string) =>
        wordingKey(other) === wordingKey(add) || (edit.op === "add" && isSameLesson(add, other));
      const instruction = statements.find(says);
      if (instruction) return { status: "already_there", reason: IN_FORCE, instruction };
      if (rejected.some(says)) return refused(REJECTED_BEFORE);
      if ([...before, ...passed].some(says)) return refused(REPEATS);
    }
    if (edit.op !== "add" && change.remove.length === 0) return refused(UNMATCHED);
    const after = applyChange(before, change);
    if (file) return undefined;
    if (outgrowsCap(before, after)) return { status: "waiting", reason: BLOCK_FULL };
    passed.push(add ?? "");
    // Only a night's worth of edits takes up room. Each of the rest is tried as the last of them.
    if (passed.length < editBudget) blocks.set(edit.target, after);
    return undefined;
  }

  // Deletions go first, since they make room.
  return candidates
    .toSorted((one, other) => Number(other.edit.op === "delete") - Number(one.edit.op === "delete"))
    .flatMap((candidate) => {
      const found = objection(candidate);
      return found ? [{ candidate, ...found }] : [];
    });
}
