// What is kept of a deleted entry: its ID, and hashes by which its lesson can be known again.
import { join } from "node:path";
import { compareSketch, type Sketch, sketchOf } from "@ochre/prompt-reading/words";
import type { Scope } from "@ochre/rulebook";
import type { Entry } from "../format/entry.ts";
import { type Place, stateFolderOf, TRACES, userFolderOf } from "../store/place.ts";
import { readList } from "../store/private-list.ts";

export type Gist = Pick<Entry, "type" | "summary" | "rule" | "fix">;

export interface Trace extends Pick<Entry, "id" | "type" | "scope"> {
  /** ISO 8601. */
  deletedAt?: string;
  /** The IDs of the rules that were erased with it. */
  rules?: string[];
  /** Of its summary and its rule. */
  subjects: Sketch[];
  /** An error is known by its fix too: saying no to one fix leaves room for a better one. */
  remedy?: Sketch;
}

export const describeDeletion = (id: string) =>
  `you deleted this lesson as ${id}. To change that: ochre learn allow ${id}`;

const remedyOf = ({ type, fix, rule }: Gist) => (type === "error" ? fix || rule : "");

export function traceOf(entry: Entry): Trace {
  const { id, type, scope, summary, rule } = entry;
  const remedy = remedyOf(entry);
  const subjects = [summary, rule].filter(Boolean).map(sketchOf);
  return { id, type, scope, subjects, remedy: remedy ? sketchOf(remedy) : undefined };
}

/** Whether a lesson is the traced one: surely, or probably in other words. */
export function compareTrace(trace: Trace, lesson: Gist): "same" | "reworded" | undefined {
  const texts = [lesson.summary, lesson.rule].filter(Boolean);
  const verdicts = texts.flatMap((text) => trace.subjects.map((sketch) => compareSketch(sketch, text)));
  if (!verdicts.some(Boolean)) return undefined;
  const remedy = remedyOf(lesson);
  const byRemedy = remedy
    ? trace.remedy && compareSketch(trace.remedy, remedy)
    : trace.remedy
      ? "reworded"
      : "same";
  return byRemedy === "same" && verdicts.includes("same") ? "same" : byRemedy && "reworded";
}

/** A global entry stays deleted in every project. */
export function tracesPath(place: Place, scope: Scope): string | undefined {
  const folder = scope === "global" ? userFolderOf(place) : stateFolderOf(place);
  return folder && join(folder, TRACES);
}

export const readTracesIn = (path: string | undefined) =>
  readList<Trace>(
    path,
    ({ id, subjects }) => typeof id === "string" && subjects.every(({ terms }) => Array.isArray(terms)),
  );

export const readTraces = (place: Place): Trace[] =>
  (["project", "global"] as const).flatMap((scope) => readTracesIn(tracesPath(place, scope)));
