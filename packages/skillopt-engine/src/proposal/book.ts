import { promotedRuleRecords } from "@ochre/learnings-store";
import type { Place } from "@ochre/rulebook";
import { rulesInLedger, rulesOfNeighbours } from "./older-records.ts";
import type { Workspace } from "./records.ts";
import { readStaged } from "./staged.ts";

/** The project's rule book, together with the rules that only `.learnings/` and older records of nights describe. */
export async function findBook(workspace: Workspace): Promise<Place> {
  const { project, stateDir, env, skillPath } = workspace;
  const waiting = (await readStaged(workspace)).filter(
    ({ status, record }) => status === "pending" && !record.offers,
  );
  const imports = [
    ...(await rulesInLedger(workspace)),
    ...promotedRuleRecords(project),
    ...waiting.flatMap(({ offers }) => offers.map(({ rule }) => rule)),
    ...(await rulesOfNeighbours(workspace)),
  ];
  return { project, stateDir, env, imports, extraFiles: skillPath ? [skillPath] : [] };
}
