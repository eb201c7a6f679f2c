import { describeCopies, type ListedRule, listRules, readBook, type Scope } from "@ochre/rulebook";
import { findBook } from "@ochre/skillopt-engine";
import { openContext, skillOf } from "../sleep/context.ts";
import { findUserHosts } from "./reach.ts";

export interface RulesFlags {
  project?: string;
  scope?: Scope;
}

export type Rules = Awaited<ReturnType<typeof openRules>>;

/** The project's rule book, as the `rules` and `review` commands use it. */
export async function openRules(flags: RulesFlags) {
  const context = await openContext({ project: flags.project });
  const { project, stateDir, env } = context;
  const workspace = { project, stateDir, env, skillPath: skillOf(context).path };
  const hosts = await findUserHosts(project);
  const list = async () => listRules(await findBook(workspace), hosts);
  return {
    project,
    workspace,
    hosts,
    list,
    describeCopies: (rules: ListedRule[]) => describeCopies({ project, env }, rules),
    read: async () => readBook(await findBook(workspace)),
    async get(id: string): Promise<ListedRule> {
      const place = await findBook(workspace);
      const wanted = readBook(place).get(id);
      return listRules(place, hosts).find((rule) => rule.id === wanted.id) as ListedRule;
    },
  };
}
