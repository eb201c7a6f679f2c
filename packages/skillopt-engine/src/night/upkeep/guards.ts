// A guard is proposed only after it has been run over the user's recorded calls.
import { type Bank, turnOf } from "@ochre/lesson-mining";
import type { Rule } from "@ochre/rulebook";
import { describeGuardTest, type Guard, type Recording, testGuard } from "@ochre/rulebook/guards";
import { count, oneLine, shorten } from "../../report/wording.ts";
import type { Night } from "../open.ts";
import type { Suggestion } from "./suggestion.ts";
import { latestQuotes, readSteps, remarksOn, sessionsFor } from "./watched.ts";

const MAX_SESSIONS = 200;
const EXAMPLES = 3;

/** People let some mistakes pass, so a guard may stop a few such calls, and two more for each that they objected to. */
const toleratedStops = (objected: number) => 3 + 2 * objected;

/** Something that words have not achieved. */
export interface Unheeded {
  text: string;
  /** How that is known, as a sentence. */
  reason: string;
  guard: Guard;
  lessons: string[];
  scope: Rule["scope"];
}

/** A suggestion for each guard that passes its test, and a note on each that does not. */
export async function suggestGuards(night: Night, bank: Bank, wanted: Unheeded[]) {
  const recordings = wanted.length > 0 ? await readRecordings(night, bank) : [];
  const suggestions: Suggestion[] = [];
  const notes: string[] = [];
  for (const { text, reason, guard, lessons, scope } of wanted) {
    const remarks = remarksOn(bank, lessons);
    const corrections = new Set(remarks.map(turnOf));
    const objectsTo = (turn: string) => corrections.has(turn);
    const test = testGuard(guard, recordings, { ...night.options, objectsTo });
    const content = test.stopped - test.objected;
    if (test.stopped === 0 || content > toleratedStops(test.objected)) {
      const fault = content ? `${count(content, "recorded call")} that you let pass` : "no recorded call";
      const target = guard.command ?? guard.path ?? guard.tool;
      notes.push(`No guard is proposed for “${text}”: one on \`${target}\` would have stopped ${fault}.`);
      continue;
    }
    const subjects = new Set(
      test.stops
        .toReversed()
        .map(({ subject }) => shorten(oneLine(subject.replaceAll(`${night.options.project}/`, "")), 100)),
    );
    suggestions.push({
      kind: "guard",
      about: text,
      reason,
      test: describeGuardTest(test),
      examples: [...subjects].slice(0, EXAMPLES),
      rule: {
        guard,
        // It was tested on this project's calls alone.
        scope: scope === "global" ? "personal" : scope,
        lesson: lessons[0],
        quotes: latestQuotes(remarks),
      },
    });
  }
  return { suggestions, notes };
}

async function readRecordings(night: Night, bank: Bank): Promise<Recording[]> {
  const recordings: Recording[] = [];
  for (const session of sessionsFor(night, bank, "project").slice(-MAX_SESSIONS)) {
    const conversation = (await readSteps(night, session))?.filter((step) => !("text" in step));
    if (!conversation) continue;
    const turns = conversation.flatMap((step) =>
      "user" in step ? { id: step.id, at: step.at, prompt: step.user, reply: "" } : [],
    );
    recordings.push({ session: { ...session, turns }, conversation });
  }
  return recordings;
}
