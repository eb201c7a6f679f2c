import { isRunByAgent } from "@ochre/instruction-files/agent";
import type { Scores } from "@ochre/learnings-store";
import { keepSpareCopies } from "@ochre/learnings-store/query";
import { resolveProject } from "../project.ts";

export interface PlaceFlags {
  project?: string;
}

/** Under an agent, only the model reads the output. A plugin then promotes what is due, if it can tell the user. */
export function placeOf(flags: PlaceFlags) {
  const { env } = process;
  const place = { project: resolveProject(flags.project), env, unattended: isRunByAgent(env) };
  keepSpareCopies(place);
  return place;
}

export const scoresOf = ({ reuse, prevention, quality, efficiency }: Scores) => ({
  reuse,
  prevention,
  quality,
  efficiency,
});
