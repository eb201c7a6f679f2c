import { createScope } from "./scope.ts";
import { nothingSkipped, type Places } from "./source.ts";
import { SOURCES } from "./sources/all.ts";
import type { Host } from "./tools/index.ts";

/** The hosts that seem to hold a session of the projects. No conversation is read. */
export async function hostsWithHistory(places: Places, projects: "all" | string[]): Promise<Host[]> {
  const scope = createScope(projects);
  const found: Host[] = [];
  for (const { name, list } of SOURCES) {
    for (const file of await list(places, scope, nothingSkipped())) {
      if (!file.seemsInScope()) continue;
      found.push(name);
      break;
    }
  }
  return found;
}
