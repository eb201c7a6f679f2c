// Gives the model the active rules that its host does not load from a file. The learnings switch has no say in it.
import { noteLosses, renderLines } from "@ochre/rulebook";
import { findProject } from "@ochre/session-state";
import { recordFailure } from "./diagnostics.ts";
import type { Host, SessionStart } from "./events.ts";
import type { Contribution } from "./features.ts";
import { recallBriefing } from "./recall-briefing.ts";

export type Opening = Pick<SessionStart, "session" | "keepsContext">;

/** The first page of rules, and a word to the user about any rule that is at risk. */
export function startRules(host: Host, { session, keepsContext }: Opening): Contribution {
  const project = findProject(host.env, session.cwd);
  const { pages, leftOut, lost } = recallBriefing(host, session);
  const notices = [
    ...(session.headless ? [] : takeLossNotices(host, project, lost)),
    ...(leftOut > 0
      ? [`Ochre: ${leftOut} rule(s) did not fit into this session's hooks. See \`ochre doctor\`.`]
      : []),
  ];
  const context = host.rulesPerRequest ? undefined : renderPage(pages[0], { session, keepsContext });
  return { context, notice: notices.join("\n") };
}

/**
 * One page of rules, counted from 0. Claude Code takes a page from each of several hooks. Another host has a
 * single page, for a subagent or for each request.
 */
export function rulesPage(host: Host, opening: Opening, page = 0): string | undefined {
  try {
    return renderPage(recallBriefing(host, opening.session).pages[page], opening);
  } catch (error) {
    recordFailure(host, "rules", error);
    return undefined;
  }
}

/** A resumed conversation has the rules of its start, and gets only those that came since. */
export function renderPage(lines: string[] = [], { session, keepsContext }: Opening): string | undefined {
  if (lines.length === 0) return undefined;
  const earlier = keepsContext ? session.readContexts?.() : [];
  return earlier && renderLines(lines, [...earlier]);
}

/** Said once for each loss, and not at every start while the rule stays out of its file. */
function takeLossNotices({ env }: Host, project: string, lost: { id: string; file?: string }[]): string[] {
  const untold = noteLosses(
    { project, env },
    lost.map(({ id }) => id),
  );
  const files = lost.filter(({ id }) => untold.includes(id)).map(({ file }) => file);
  return [...new Set(files)].map(
    (file) =>
      `Ochre: rules are gone from ${file}, perhaps because git or a generator rewrote it. The plugin now gives them to the agent. \`ochre rules\` shows how to put them back or remove them.`,
  );
}
