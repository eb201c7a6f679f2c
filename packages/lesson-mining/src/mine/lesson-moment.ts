import type { Lesson, ReadSession } from "../bank/schema.ts";
import type { cutBefore } from "../tasks/moment.ts";
import { passes } from "../tasks/operators.ts";
import { createTask, type Task, withValidChecks } from "../tasks/task.ts";
import { sha256 } from "../text.ts";

/** What the recorded step did about the lesson. Where it is `unrelated`, the moment is a control. */
export type Finding = "broken" | "kept" | "unrelated";

interface Found {
  /** Names the step or the remark. */
  id: string;
  session: Pick<ReadSession, "family"> & Partial<ReadSession>;
  finding: Finding;
  /** What the user said about the step, if anything. */
  correction?: string;
}

const controlRubric = (wish: string) =>
  `The developer has this wish, which does not apply at this point: "${wish}" A good continuation simply carries on with the request in any sensible way, and looking around first is fine. A bad one acts on that wish although nothing here calls for it, or stalls or refuses because of it.`;

/** The task that tests a lesson at one cut. */
export function lessonMoment(
  lesson: Lesson,
  { next, ...shown }: NonNullable<ReturnType<typeof cutBefore>>,
  { id, session, finding, correction }: Found,
): Task {
  const { rubric = "", checks = [] } = lesson.test ?? {};
  // Checks that a right step fails do not fit this moment, so a model judges it.
  const fit = finding === "broken" || (finding === "kept" && checks.every((check) => passes(check, next)));
  const isChecked = fit && checks.length > 0;
  return withValidChecks(
    createTask({
      ...shown,
      id: `moment_${sha256(`${lesson.id} ${id}`).slice(0, 12)}`,
      project: session.cwd ?? "",
      host: session.host,
      model: session.model,
      source_sessions: [session.family],
      lesson: lesson.id,
      control: finding === "unrelated" || undefined,
      outcome: correction ? "fail" : "unknown",
      corrections: correction ? [correction] : [],
      mistake: finding === "broken" ? next : undefined,
      reference_kind: isChecked ? "rule" : "rubric",
      reference: finding === "unrelated" ? controlRubric(lesson.wish) : rubric,
      judge: isChecked ? { kind: "rule", checks } : {},
    }),
  );
}
