import { hasStore, notesSources, promotedRuleRecords } from "@ochre/learnings-store/recall";
import { noteLosses, readPages } from "@ochre/rulebook";
import { findDefaultMode, findProject, listSettingsFiles, morningNoticeFile } from "@ochre/session-state";
import { type Briefing, keepBriefing, loadBriefing } from "./briefing.ts";
import type { Host, Session } from "./events.ts";
import { startLearnings } from "./learnings/start.ts";

export const recallBriefing = (host: Host, session: Session): Briefing =>
  loadBriefing(host, session.cwd) ?? workOut(host, session);

function workOut(host: Host, session: Session): Briefing {
  const { name, env, loadedFiles } = host;
  const { cwd } = session;
  const started = Date.now();
  const project = findProject(env, cwd);
  const place = { project, env };
  const recipient =
    loadedFiles?.(project, cwd) ?? (name === "claude-code" ? "claude" : name === "opencode" ? name : []);
  const rules = readPages({ ...place, imports: readImports(project) }, recipient, cwd);
  // A session that finds the briefing kept does not look at losses, so an old one is forgotten here.
  if (rules.lost.length === 0) noteLosses(place, []);
  const sources = [...rules.sources, ...notesSources(place), ...listSettingsFiles(cwd, env)];
  const briefing = {
    ...rules,
    defaultMode: findDefaultMode(cwd, env),
    learnings: startLearnings(host, { session, source: "startup" }),
    noticeFile: morningNoticeFile(env, project),
    sources: [...new Set(sources)],
  };
  keepBriefing(host, cwd, briefing, started);
  return briefing;
}

/** Entries that cannot be read cost the user no other rule. The notes report what is wrong with them. */
function readImports(project: string) {
  try {
    return hasStore(project) ? promotedRuleRecords(project) : [];
  } catch {
    return [];
  }
}
