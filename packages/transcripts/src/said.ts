import type { Mark, Timeline } from "./timeline.ts";

export type Said = Extract<Mark, { kind: "words" }>;
type Stop = Extract<Mark, { kind: "stop" }>;

/** The user's words, each once, with the stop that they explain and the command that was running. */
export function wordsOf(timeline: Timeline): Said[] {
  const all: Said[] = [];
  let stop: Stop | undefined;
  let running: string | undefined;

  for (const mark of timeline.marks) {
    if (stop && !timeline.isIdle(stop.position, mark.position)) stop = undefined;
    // A host records one stop several times, and names the call in the first.
    if (mark.kind === "stop") stop ??= mark;
    else if (mark.kind !== "words") running = mark.command;
    else {
      // A stop at the very beginning was carried over from another session.
      const said = {
        command: running,
        ...explain(mark, all.length > 0 || mark.position > 0 ? stop : undefined),
      };
      // The first prompt after a command answers the command's work, and ends it.
      running = said.via ? said.command : undefined;
      stop = undefined;
      const last = all.at(-1);
      if (last && isRepeat(last, said) && timeline.isIdle(last.position, said.position))
        last.text = said.text;
      // A request that is stopped and sent again as it was objects to nothing.
      else if (said.via === "interruption" && said.text === last?.text) all.push({ ...said, via: undefined });
      else all.push(said);
    }
  }
  return all;
}

/** Calls rejected together share a reason, `/plan` repeats its arguments, and a cancelled prompt is sent again. */
function isRepeat(last: Said, said: Said): boolean {
  if (said.via === "interruption") return said.text.startsWith(last.text);
  return said.text === last.text && Boolean(said.via ?? last.via);
}

function explain(said: Said, stop: Stop | undefined): Said {
  if (!stop || said.via === "rejection") return said;
  return { ...said, via: said.via === "command" ? said.via : stop.via, about: stop.about };
}
