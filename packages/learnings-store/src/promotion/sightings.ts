// A lesson that comes up in two projects may hold in all of them. To notice that, the user's folder keeps a sketch
// of each recent learning, with none of its text.
import { basename, join } from "node:path";
import { compareSketch, type Sketch, sketchOf } from "@ochre/prompt-reading/words";
import type { StoredEntry } from "../format/entry.ts";
import { type Place, stateFolderOf, userFolderOf } from "../store/place.ts";
import { readList, writeList } from "../store/private-list.ts";

const REMEMBERED = 1000;

interface Sighting {
  /** The name of the project's private folder. */
  project: string;
  id: string;
  sketch: Sketch;
}

function openSightings(place: Place) {
  const [user, state] = [userFolderOf(place), stateFolderOf(place)];
  if (!user || !state) return undefined;
  const path = join(user, "recent-lessons.json");
  const sightings = readList<Sighting>(path, ({ sketch }) => Array.isArray(sketch.terms));
  return { path, project: basename(state), sightings };
}

/** Notes a new learning, and resolves to whether another project has it too. */
export async function noteSighting(
  place: Place,
  { id, type, scope, summary }: StoredEntry,
): Promise<boolean> {
  const opened = type === "learning" && scope !== "global" && openSightings(place);
  if (!opened) return false;
  const { path, project, sightings } = opened;
  await writeList(path, [...sightings, { project, id, sketch: sketchOf(summary) }].slice(-REMEMBERED));
  return sightings.some((other) => other.project !== project && compareSketch(other.sketch, summary));
}

export async function forgetSightings(place: Place, ids: string[]): Promise<void> {
  const opened = openSightings(place);
  const kept = opened?.sightings.filter(({ project, id }) => project !== opened.project || !ids.includes(id));
  if (opened && kept && kept.length < opened.sightings.length) await writeList(opened.path, kept);
}
