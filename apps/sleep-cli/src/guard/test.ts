import { oneLine, shorten } from "@ochre/prompt-reading/words";
import { readBook } from "@ochre/rulebook";
import {
  checkGuard,
  describeGuardTest,
  type GuardTest,
  type Recording,
  testGuard,
} from "@ochre/rulebook/guards";
import { readObjections } from "@ochre/skillopt-engine";
import { harvest, readConversation } from "@ochre/transcripts";
import { CliError } from "../failure.ts";
import { type Outcome, paragraphs } from "../output.ts";
import { readContext } from "../sleep/context.ts";
import { findGuard, type GuardFlags, guardOf, placeOf } from "./actions.ts";

const EXAMPLES = 8;
const WIDTH = 160;

export async function test(flags: GuardFlags, id: string | undefined): Promise<Outcome> {
  const place = placeOf(flags);
  const { command, except, path, tool, branch, unless, existing } = flags;
  if (Boolean(id) === [command, except, path, tool, branch, unless, existing].some(Boolean))
    throw new CliError("usage", "Give either a guard's ID, or one of --command, --path and --tool.");
  const { guard, scope, lesson } = id
    ? findGuard(readBook(place).rules, id)
    : {
        guard: checkGuard(guardOf({ message: "A test.", ...flags }, place.project)),
        scope: flags.scope,
        lesson: undefined,
      };
  const context = await readContext({ project: place.project });
  const { places } = context;
  const projects = scope === "global" ? "all" : [place.project];
  const { sessions } = await harvest({
    source: "auto",
    ...places,
    projects,
    maxSessions: Infinity,
    untyped: true,
  });
  const recordings: Recording[] = [];
  for (const session of sessions) {
    const conversation = await readConversation(session, places, { circumstances: true });
    // The agent's words take most of the memory, and the test reads none of them.
    if (conversation)
      recordings.push({ session, conversation: conversation.filter((entry) => !("text" in entry)) });
  }
  const { stops, unknownBranch, ...counts } = testGuard(guard, recordings, {
    ...place,
    everywhere: scope === "global",
    objectsTo: await readObjections(context, lesson),
  });
  const ordered = stops.toSorted(
    (a, b) => Number(b.objected) - Number(a.objected) || b.at.localeCompare(a.at),
  );
  // The calls before one message of the user's make one example, so that as many messages as possible are shown.
  const firsts = ordered.filter(
    (stop, index) =>
      index ===
      ordered.findIndex(({ session, reaction }) => session === stop.session && reaction === stop.reaction),
  );
  const examples = flags.all ? ordered : firsts.slice(0, EXAMPLES);
  const { calls, commands, unparsed, stopped, unproven } = counts;
  return {
    json: { ...counts, unknown_branch: unknownBranch, examples },
    text: paragraphs(
      [calls > 0 ? describeGuardTest(counts) : "This project has no recorded calls to test the guard on."],
      examples.map((stop) => describeStop(stop, place.project)),
      [
        stopped > examples.length && `--all shows all ${stopped}.`,
        stopped > counts.objected &&
          "Read what you said next: an objection that came late or as a question counts only once a night has found it.",
        unproven > 0 &&
          `In ${unproven} of the stops, \`${guard.unless}\` had run, but a pipe or a later command hid whether it succeeded. The agent would have been told to run it again.`,
        unparsed > 0 &&
          `${unparsed} of ${commands} shell commands could not be parsed. A guard lets those through.`,
        unknownBranch > 0 && `${unknownBranch} more calls fit, but their branch was not recorded.`,
      ],
    ),
  };
}

function describeStop(
  { at, tool, subject, objected, reaction }: GuardTest["stops"][number],
  project: string,
): string {
  const short = (text: string) => shorten(oneLine(text), WIDTH);
  const said = reaction && `${objected ? "You objected" : "Next, you said"}: ${short(reaction)}`;
  const note = said ?? (objected && "You rejected it.");
  return `${at.slice(0, 10)}  ${tool}  ${short(subject.replaceAll(`${project}/`, ""))}${note ? `\n            ${note}` : ""}`;
}
