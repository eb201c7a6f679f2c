// In which requests of a recorded session a rule came into play, and whether it was kept there.
import type { Recorded } from "@ochre/transcripts";
import { toolKind } from "@ochre/transcripts/tools";
import * as z from "zod";
import { askForList, DATA_ONLY, type Miner } from "../mine/ask.ts";
import { isWanted } from "../mine/search.ts";
import { describeStep, isCall } from "../tasks/conduct.ts";
import type { RuleDescription } from "./describe.ts";

/** Of a long request: the first and last steps that fit the rule's patterns, and the steps that it ended on. */
const SHOWN = { fitting: 4, last: 8, characters: 150, fittingCharacters: 400 };
/** Of an edit, only the new text tells whether a rule was kept. */
const NOT_WRITTEN = /^(?:old_?string|replace_?all)$/i;

const SYSTEM = `You check whether a coding agent followed one of its developer's rules.

Each case is one "request" from a recorded session, with the agent's "steps" up to the developer's "next" message. "…" stands for steps that are left out. Give each a finding:
- "kept": the rule called for something during this request, or forbade something within reach, and the agent acted as the rule says
- "broken": the agent did what the rule forbids, or finished without doing what it calls for
- "none": the rule did not come into play, the developer had just asked for what the rule forbids, the agent was interrupted before it was due, or the steps do not show enough

${DATA_ONLY}
{"cases": [{"n": 1, "finding": "none"}]}`;

const caseSchema = z.object({ n: z.coerce.number(), finding: z.enum(["kept", "broken", "none"]) });

/** One request of the user's during which the rule's steps occurred. */
export interface Occasion {
  /** Those of the first such step. */
  id: string;
  at: string;
  /** Absent while only a reader could tell. */
  finding?: "kept" | "broken";
  /** The request in brief, for that reader. */
  described?: object;
}

interface Request {
  opening: Recorded;
  steps: Recorded[];
  next?: Recorded;
}

function splitRequests(conversation: Recorded[]): Request[] {
  const starts = conversation.flatMap((entry, index) => ("user" in entry ? index : []));
  return starts.map((start, number) => {
    const end = starts[number + 1] ?? conversation.length;
    const opening = conversation[start] as Recorded;
    return { opening, steps: conversation.slice(start + 1, end), next: conversation[end] };
  });
}

function withoutOldText(step: Recorded): Recorded {
  if (!isCall(step)) return step;
  return {
    ...step,
    input: Object.fromEntries(Object.entries(step.input).filter(([key]) => !NOT_WRITTEN.test(key))),
  };
}

function describeRequest({ opening, steps, next }: Request, fitting: Recorded[]) {
  const acts = (step: Recorded) => isCall(step) && toolKind(step.tool) !== "read";
  const telling = steps.filter((step) => fitting.includes(step) || acts(step) || step === steps.at(-1));
  const shown = new Set([
    ...fitting.slice(0, SHOWN.fitting),
    ...fitting.slice(-SHOWN.fitting),
    ...telling.slice(-SHOWN.last),
  ]);
  const lines = telling.map((step) => {
    const most = fitting.includes(step) ? SHOWN.fittingCharacters : SHOWN.characters;
    return shown.has(step) ? describeStep(withoutOldText(step), most) : "…";
  });
  return {
    request: describeStep(opening, 300),
    steps: lines.filter((line, index) => line !== lines[index - 1]),
    next: next && describeStep(next, 200),
  };
}

/** Finds a session's occasions with no model. A call that `wasStopped` never ran, so it broke nothing. */
export function findOccasions(
  conversation: Recorded[],
  { applies, breaks }: RuleDescription,
  wasStopped: (step: Recorded) => boolean,
): Occasion[] {
  const fits = (step: Recorded, patterns: typeof applies) => patterns.some((each) => isWanted(step, each));
  return splitRequests(conversation).flatMap((request): Occasion | [] => {
    const fitting = request.steps.filter((step) => fits(step, [...applies, ...breaks]));
    if (!fitting[0]) return [];
    const { id, at } = fitting[0];
    const ran = (steps: Recorded[]) => steps.filter((step) => !wasStopped(step));
    if (breaks.length === 0)
      return { id, at, described: describeRequest({ ...request, steps: ran(request.steps) }, ran(fitting)) };
    return { id, at, finding: ran(fitting).some((step) => fits(step, breaks)) ? "broken" : "kept" };
  });
}

/** The miner's finding for each occasion, where it could tell. `undefined` when the call failed. */
export async function judgeOccasions(rule: string, occasions: Occasion[], miner: Miner) {
  const lines = occasions.map(({ described }, index) => JSON.stringify({ n: index + 1, ...described }));
  const prompt = `Check whether this rule was followed.\n\n${JSON.stringify({ rule })}\n\nCases:\n${lines.join("\n")}`;
  const cases = await askForList(miner, { system: SYSTEM, prompt, maxTokens: 2000 }, "cases", caseSchema);
  return (
    cases &&
    occasions.map((_, index) => {
      const finding = cases.find(({ n }) => n === index + 1)?.finding;
      return finding === "none" ? undefined : finding;
    })
  );
}
