import { allowDeleted, type EditOptions, editEntry } from "@ochre/learnings-store";
import { type Outcome, paragraphs } from "../output.ts";
import { type PlaceFlags, placeOf } from "./place.ts";

export type EditFlags = PlaceFlags & Omit<EditOptions, "project" | "id">;

export async function edit(id: string, flags: EditFlags): Promise<Outcome> {
  const result = await editEntry({ ...flags, ...placeOf(flags), id });
  const { scope, revised } = result;
  const text = paragraphs([
    `Edited ${result.id}.`,
    flags.scope && `Its scope is ${scope}.`,
    revised && `Its rule in ${revised.target} is now: "${revised.rule}"`,
  ]);
  return { json: result, text };
}

export async function remove(id: string, flags: PlaceFlags): Promise<Outcome> {
  const place = placeOf(flags);
  // Loaded here, so that an edit does not wait for the engine.
  const { deleteLesson } = await import("@ochre/skillopt-engine");
  const { readContext } = await import("../sleep/context.ts");
  const result = await deleteLesson(await readContext({ project: place.project }), id);
  const { repeats, rules, skills, sharedWith, committed, cleared } = result;
  const others = [...repeats, ...rules.map((rule) => `rule ${rule}`), ...skills];
  const text = paragraphs([
    `Deleted ${result.id}${others.length > 0 ? `, with ${others.join(", ")}` : ""}.`,
    cleared.length > 0 && `Its text was also taken out of ${cleared.length} of sleep's records and backups.`,
    sharedWith && `Its rule stays, because ${sharedWith} has the same one.`,
    committed && "It was committed, so git's history still has it.",
    `The lesson will not be recalled or promoted again. To change that: ochre learn allow ${result.id}`,
  ]);
  return { json: result, text };
}

export async function allow(id: string, flags: PlaceFlags): Promise<Outcome> {
  const result = await allowDeleted({ ...placeOf(flags), id });
  return { json: result, text: `The lesson of ${result.id} may be recorded again. Its text was not kept.` };
}
