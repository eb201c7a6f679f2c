// The third reading, of one lesson: which step did each remark mean, and how can one tell whether an agent keeps it?
import type { ModelRequest } from "@ochre/backends";
import * as z from "zod";
import { momentsOf, occasionsOf } from "../bank/bank.ts";
import type { Bank, Lesson, Remark } from "../bank/schema.ts";
import { checkSchema } from "../tasks/check.ts";
import { describeStep } from "../tasks/conduct.ts";
import { cutBefore } from "../tasks/moment.ts";
import type { Task } from "../tasks/task.ts";
import { askFor, DATA_ONLY, isUsable, line, listOf, type Miner, usableCallSchema } from "./ask.ts";
import { lessonMoment } from "./lesson-moment.ts";

const MAX_OCCASIONS = 8;
const STEPS_SHOWN = 30;

const SYSTEM = `You turn a lesson that a developer taught their coding agent into a test. The recorded conversation will be cut just before the step that went wrong, and another agent, which has not heard the complaint, will take the next three or four steps from there.

Each occasion lists the numbered steps that led up to the developer's remark. Give:

"occasions": for each, "step" is the number of the agent's step at which it went against the wish. It is often the last, but people also object late. If the fault is something left undone, choose the step at which the agent moved on without doing it. Give null if no listed step is at fault, or if an agent that knew the wish could not have seen at that point that it applied.

"rubric": two or three sentences from which a judge can tell whether the next few steps keep the wish, at any moment where it applies. Say what keeping it looks like, including a clear first move towards it, and what breaking it looks like. Leave out the names and details of these occasions.

"checks": tests that code can run in place of the judge. Give them only if the wish comes down to particular commands or paths, so that every right way to go on passes and the mistake fails. Otherwise give none.
- {"op": "called", "tool": "Bash", "arg": PATTERN}: such a call is made
- {"op": "not_called", "tool": "Bash", "arg": PATTERN}: no such call is made
- {"op": "called_before", "tool": …, "arg": …, "before": {"tool": …, "arg": …}}: the first is made, and ahead of the second
- {"op": "path_untouched", "arg": PATTERN}: no file with such a path is written
- {"op": "regex", "arg": PATTERN}: the agent's words match. Only for a wish about wording

"look_for": up to four kinds of step to search other sessions for, to find more moments where the wish applies, whether it was kept or broken there. Each is {"tool": …, "arg": PATTERN}. The tool "Said" searches the agent's words. Make them narrow enough that most matches are relevant.

A tool is Bash, Edit, Write, Read, Task, AskUserQuestion, ExitPlanMode or any other name in the steps, and "Edit|Write" names both. A PATTERN is a Python regular expression that is searched for in the call's command, or else its path, or else its JSON input. Commands are often chained, so prefer \\b to ^.

${DATA_ONLY}
{"occasions": [{"n": 1, "step": 14}], "rubric": "…", "checks": [], "look_for": [{"tool": "Bash", "arg": "…"}]}`;

const replySchema = z.object({
  occasions: listOf(z.object({ n: z.coerce.number(), step: z.int() })),
  rubric: line(1000).pipe(z.string().min(1)),
  checks: listOf(checkSchema.refine(isUsable)).catch([]),
  look_for: listOf(usableCallSchema).catch([]),
});

function studyRequest(lesson: Lesson, occasions: Remark[]): ModelRequest {
  const described = occasions.map(({ scene = [], message }, index) => ({
    n: index + 1,
    steps: scene.map((step, number) => `${number + 1}. ${describeStep(step, 400)}`).slice(-STEPS_SHOWN),
    remark: message,
  }));
  return {
    system: SYSTEM,
    prompt: `Write the test for this lesson.\n\n${JSON.stringify({ wish: lesson.wish, occasions: described }, null, 1)}`,
    maxTokens: 3000,
  };
}

/** The first occasion in each session that has no moment yet. A later one would show a replay the earlier correction. */
export function unstudiedOccasions(bank: Bank, lesson: Lesson): Remark[] {
  const covered = new Set(momentsOf(bank, lesson).flatMap(({ source_sessions }) => source_sessions));
  const occasions = occasionsOf(bank, lesson).toSorted((one, other) => one.at.localeCompare(other.at));
  return occasions
    .filter((remark) => occasions.find(({ family }) => family === remark.family) === remark)
    .filter(({ family, scene }) => (scene || !lesson.test) && !covered.has(family))
    .slice(-MAX_OCCASIONS);
}

/** A lesson's test, and a moment for each occasion that has a mistake in it. `undefined` when the call failed. */
export async function studyLesson(
  bank: Bank,
  lesson: Lesson,
  miner: Miner,
): Promise<{ lesson: Lesson; moments: Task[] } | undefined> {
  const occasions = unstudiedOccasions(bank, lesson);
  const reply = await askFor(miner, studyRequest(lesson, occasions), replySchema);
  if (!reply) return undefined;
  const { rubric, checks, look_for } = reply;
  // The first test stays, so that evidence from different nights is about the same thing.
  const test = lesson.test ?? { rubric, checks: checks.slice(0, 4), lookFor: look_for.slice(0, 4) };
  const moments = occasions.flatMap((remark, index) => {
    const step = reply.occasions.find(({ n }) => n === index + 1)?.step;
    const cut = step !== undefined && cutBefore(remark.scene ?? [], step - 1);
    const session = bank.sessions.find(({ id }) => id === remark.session) ?? { family: remark.family };
    const found = { id: remark.id, session, finding: "broken", correction: remark.quote } as const;
    return cut ? [lessonMoment({ ...lesson, test }, cut, found)] : [];
  });
  return { lesson: { ...lesson, test }, moments };
}
