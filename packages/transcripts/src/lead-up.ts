// What the agent had just done when the user typed something, in short.
import { sep } from "node:path";
import { redact, redactDeep } from "@ochre/redact";
import { cut, openingOf, REDACTION_MARGIN } from "./intake.ts";
import type { Said } from "./said.ts";
import { mapStrings, stringsIn, withholdFiles } from "./secrets/withhold.ts";
import type { Step, Timeline } from "./timeline.ts";
import { namedSubjectOf } from "./tools/calls.ts";
import { type ToolCall, toolKind } from "./tools/index.ts";

const MAX_CALLS = 4;
const SUBJECT_LENGTH = 200;
/** For the call that the user broke in on. */
const DETAIL_LENGTH = 500;

/** The last steps up to the one that the words answer: the call that they were typed at, or else the latest by then. */
export function stepsLeadingTo(said: Said, timeline: Timeline): Step[] {
  const call = said.about && timeline.findCall(said.about, said.position);
  const answered = call ?? timeline.lastStep(said.typedAt ?? said.position);
  if (!answered) return [];
  // Steps from before the request that the agent was working on are about something else.
  const request = timeline.marks.findLast(
    (mark) => mark.kind === "words" && mark.via !== "queued" && mark.position <= answered.position,
  );
  const steps: Step[] = [];
  let calls = 0;
  for (const step of timeline.stepsBefore(answered.position + 1, request?.position)) {
    if (steps.length === 0 && step.id !== answered.id) continue;
    if ("tool" in step || steps.every((later) => "tool" in later)) steps.unshift(step);
    if ("tool" in step && ++calls === MAX_CALLS) break;
  }
  return steps;
}

/** A call's command or path, or else the text in its input. `inDetail` shows an edit's text too. */
export function summariseCall({ tool, input }: ToolCall, cwd: string, inDetail: boolean) {
  const call = withholdFiles({ tool, input });
  const limit = inDetail ? DETAIL_LENGTH : SUBJECT_LENGTH;
  const named = inDetail && toolKind(tool) === "write" ? undefined : namedSubjectOf(call);
  const subject = named ? redact(openingOf(named, limit)) : textIn(call.input, limit);
  return { tool, subject: cut(cwd.length > 1 ? subject.replaceAll(cwd + sep, "") : subject, limit) };
}

/** The openings of an input's strings. It is redacted as data, since a field's name can show its value to be a secret. */
function textIn(input: ToolCall["input"], limit: number): string {
  let room = limit + REDACTION_MARGIN;
  // The text that an edit replaces is not the agent's, and would take all the room.
  const { old_string, oldString, ...written } = input;
  const openings = mapStrings(written, (text) => {
    const kept = room > 0 ? openingOf(text, limit) : "";
    room -= kept.length;
    return kept;
  });
  return stringsIn(redactDeep(openings)).filter(Boolean).join(" | ");
}
