// Which of the bank's lessons a night works on, and each lesson as a candidate for the gate.
import { findOwnSkill } from "@ochre/instruction-files/hosts";
import {
  type Bank,
  type Lesson,
  mayGainMoments,
  momentsOf,
  occasionsOf,
  projectsOf,
  type Remark,
  rankLessons,
} from "@ochre/lesson-mining";
import type { Candidate } from "../consolidate/candidate.ts";
import type { Edit } from "../consolidate/edit.ts";
import { hasNewEvidence } from "../gate/run-gate.ts";
import type { Quote } from "../report/report.ts";
import { toGateRule } from "./gate-rules.ts";
import { LESSONS_PER_NIGHT } from "./limits.ts";
import type { Night } from "./open.ts";

/** The clearest come first, since a report shows only a few, and the latest are often mere reminders. */
export const quotesOf = (bank: Bank, lesson: Lesson): Quote[] =>
  occasionsOf(bank, lesson)
    .sort(clearestFirst)
    .map(({ at, quote }) => ({ at, text: quote }));

export const clearestFirst = (one: Remark, other: Remark) => (one.rank ?? 0) - (other.rank ?? 0);

export const ruleFor = ({ rules, experience }: Night, lesson: Lesson) =>
  rules.find((rule) => rule.lesson === lesson.id) ??
  rules.find((rule) => rule.id === experience.lessons[lesson.id]?.erasedAs);

/** Whether the user has said it again since a night last dealt with it. */
export const wasRepeated = (night: Night, bank: Bank, lesson: Lesson) =>
  occasionsOf(bank, lesson).length > (night.experience.lessons[lesson.id]?.occasions ?? 0);

/** The project that a lesson belongs to, if it is not the night's own. Its rule has no place in this one's files. */
export function otherProjectOf({ options }: Night, bank: Bank, lesson: Lesson): string | undefined {
  const projectOf = "tasks" in options.input ? undefined : options.input.projectOf;
  if (!projectOf || lesson.scope === "global") return undefined;
  const [project] = projectsOf(bank, occasionsOf(bank, lesson), projectOf);
  return project === projectOf(options.project) ? undefined : project;
}

/**
 * `fresh` lessons have no tested rule yet. `known` ones have, and tonight may add to its evidence. A lesson whose
 * rule the user has adopted or rejected is settled.
 */
export function chooseLessons(night: Night, bank: Bank): { fresh: Lesson[]; known: Lesson[] } {
  const open = rankLessons(bank).filter(
    (lesson) =>
      (ruleFor(night, lesson)?.status ?? "pending") === "pending" && !otherProjectOf(night, bank, lesson),
  );
  const fresh = open.filter((lesson) => {
    const status = night.experience.lessons[lesson.id]?.status ?? "waiting";
    return status === "waiting" || (status !== "tested" && wasRepeated(night, bank, lesson));
  });
  const known = open.filter((lesson) => {
    const candidate = testedCandidate(night, bank, lesson);
    return (
      candidate &&
      night.settings.gate_mode === "on" &&
      (mayGainMoments(bank, lesson) || hasNewEvidence(toGateRule(night, candidate)))
    );
  });
  return { fresh: fresh.slice(0, LESSONS_PER_NIGHT.new), known: known.slice(0, LESSONS_PER_NIGHT.known) };
}

/** The rule that an earlier night tested for a lesson, in the user's words if they have edited it since. */
export function testedCandidate(night: Night, bank: Bank, lesson: Lesson): Candidate | undefined {
  const { edit, status } = night.experience.lessons[lesson.id] ?? {};
  if (!edit || status !== "tested") return undefined;
  return toCandidate(night, bank, lesson, { ...edit, content: ruleFor(night, lesson)?.text ?? edit.content });
}

export function toCandidate(night: Night, bank: Bank, lesson: Lesson, edit: Edit): Candidate {
  const { project, env = {} } = night.options;
  const { evolve_memory, evolve_skill } = night.settings;
  const [command, ...others] = new Set(occasionsOf(bank, lesson).map((remark) => remark.command));
  const isGlobal = evolve_skill && (lesson.scope === "global" || !evolve_memory);
  const scope = isGlobal ? "global" : lesson.scope === "personal" ? "personal" : "project";
  return {
    edit: edit.op === "add" ? { ...edit, target: isGlobal ? "skill" : "memory" } : edit,
    scope,
    file:
      command && others.length === 0 && edit.op === "add"
        ? findOwnSkill(command, { project, env })
        : undefined,
    lesson: lesson.id,
    quotes: quotesOf(bank, lesson),
    tasks: momentsOf(bank, lesson),
  };
}
