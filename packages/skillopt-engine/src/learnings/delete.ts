import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { listProjects } from "@ochre/instruction-files/project";
import { deleteEntry, showEntries } from "@ochre/learnings-store";
import { changeRules, ERASED, findRefused, readBook } from "@ochre/rulebook";
import { betweenNights, eraseFromNights } from "../proposal/erase.ts";
import type { Workspace } from "../proposal/records.ts";

/**
 * Deletes an entry, and erases its text from all that nights have kept. A lesson that applied everywhere is erased
 * in every project. `cleared` lists the files that nights had written it into.
 */
export async function deleteLesson(workspace: Workspace, id: string) {
  const { project, env } = workspace;
  const others = appliesEverywhere(workspace, id) ? listOthers(workspace) : [];
  const cleared: string[] = [];
  const alsoErase = async (texts: string[]) => {
    cleared.push(...(await eraseFromNights(workspace, texts)));
    for (const other of others) {
      const wordings = existsSync(other.project) ? await eraseProposals(other) : [];
      cleared.push(...(await eraseFromNights(other, [...texts, ...wordings])));
    }
  };
  const run = async () => ({ ...(await deleteEntry({ project, env, id, alsoErase })), cleared });
  return [workspace, ...others].reduce((inner, each) => () => betweenNights(each, inner), run)();
}

const listOthers = ({ stateDir, env }: Workspace): Workspace[] =>
  listProjects(dirname(dirname(stateDir)))
    .filter((other) => other.stateDir !== stateDir)
    .map((other) => ({ ...other, env }));

function appliesEverywhere({ project, env }: Workspace, id: string): boolean {
  const entries = showEntries({ project, env }, id);
  const rules = readBook({ project, env }).rules.filter((rule) =>
    entries.some(({ ref }) => rule.entries.includes(ref)),
  );
  return [...entries, ...rules].some(({ scope }) => scope === "global");
}

/** Another project's night may have proposed the same. What the user accepted there is that project's own rule. */
function eraseProposals({ project, env }: Workspace): Promise<string[]> {
  return changeRules({ project, env }, (book) => {
    const erased = book.rules.filter(({ text, scope }) => text === ERASED && scope === "global");
    return book.rules
      .filter(
        ({ status, origin, text }) => status !== "active" && origin === "sleep" && findRefused(erased, text),
      )
      .flatMap(({ id }) => book.erase(id));
  });
}
