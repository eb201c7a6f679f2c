// What the report says of each rule and each lesson.
import {
  abridge,
  abridgeLine,
  countSessions,
  isCall,
  isMoment,
  momentsOf,
  occasionsOf,
  rankLessons,
} from "@ochre/lesson-mining";
import { redactDeep } from "@ochre/redact";
import { idOf } from "../consolidate/candidate.ts";
import type { RuleVerdict } from "../gate/run-gate.ts";
import { mean } from "../gate/samples.ts";
import { type Attempt, describeAttempt } from "../replay/replayer.ts";
import type { LessonReport, RuleReport, TaskComparison } from "../report/report.ts";
import type { Drafts } from "./drafts.ts";
import { gateIdOf } from "./gate-rules.ts";
import { quotesOf } from "./lessons.ts";
import type { Tested } from "./test-rules.ts";

const SHOWN = 4000;
const COMMENTARY_SHOWN = 100;

/** What the agent says before a call is cut short, so that the call itself fits in a table's cell. */
function describeBriefly({ task, steps }: Pick<Attempt, "task" | "steps">): string {
  const lastCall = steps.findLastIndex(isCall);
  const brief = steps.map((step, index) =>
    "text" in step && index < lastCall ? { text: abridgeLine(step.text, COMMENTARY_SHOWN) } : step,
  );
  return describeAttempt({ task, steps: isMoment(task) ? brief : steps });
}

export function reportRule(tested: Tested): RuleReport {
  const { candidate, verdict } = tested;
  const { edit, scope, file, quotes, lesson } = candidate;
  return {
    id: idOf(candidate),
    edit,
    scope,
    file,
    evidence: verdict?.evidence ?? "untested",
    reason: verdict?.reason ?? "gate_mode is off, so it was not tested.",
    seen: verdict?.seen ?? "not replayed",
    quotes,
    lesson,
    baseline_score: verdict?.baseline ?? null,
    candidate_score: verdict?.candidate ?? null,
    tasks: (verdict?.tasks ?? []).flatMap((samples) => compareTask(tested, samples)),
  };
}

function compareTask(
  { candidate, attempts }: Tested,
  samples: RuleVerdict["tasks"][number],
): TaskComparison[] {
  const task = [...candidate.tasks, ...attempts.map((attempt) => attempt.task)].find(
    (each) => gateIdOf(each) === samples.id,
  );
  if (!task) return [];
  const first = (withRule: boolean) => {
    const attempt = attempts.find((each) => each.task.id === task.id && each.withRule === withRule);
    return attempt ? abridge(describeBriefly(attempt), SHOWN) : "(Replayed on an earlier night.)";
  };
  const [baseline, withRule] = [mean(samples.without), mean(samples.with)];
  const isSame = Math.abs(withRule - baseline) < 1e-9;
  return [
    {
      task_id: task.id,
      intent: task.intent,
      tags: task.tags,
      role: samples.role,
      recorded: abridge(
        task.mistake ? describeBriefly({ task, steps: task.mistake }) : task.attempted_solution,
        SHOWN,
      ),
      correction: task.corrections.join("\n"),
      pairs: samples.with.length,
      baseline_score: baseline,
      candidate_score: withRule,
      status: isSame ? "unchanged" : withRule > baseline ? "improved" : "regressed",
      scores_are_finite: true,
      baseline_reply: first(false),
      candidate_reply: first(true),
    },
  ];
}

export function reportLessons({ bank, lessons }: NonNullable<Drafts["mined"]>): LessonReport[] {
  return rankLessons(bank).flatMap((lesson) => {
    const record = lessons[lesson.id];
    if (!record) return [];
    const moments = momentsOf(bank, lesson);
    const controls = moments.filter(({ control }) => control).length;
    return redactDeep({
      id: lesson.id,
      wish: lesson.wish,
      status: record.status,
      rule: record.edit?.content,
      reason: record.reason,
      instruction: record.instruction,
      quotes: quotesOf(bank, lesson),
      sessions: countSessions(occasionsOf(bank, lesson)),
      moments: moments.length - controls,
      controls,
    });
  });
}
