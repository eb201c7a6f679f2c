import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { findProjectRoot, formerLocations, listWorktrees, relocate } from "@ochre/instruction-files/project";
import { projectStateFolder } from "@ochre/session-state";
import type { History } from "@ochre/skillopt-engine";
import { type Host, harvest, readConversation, sourcesOf } from "@ochre/transcripts";
import { absolute } from "../project.ts";
import type { Context } from "./context.ts";
import { chooseHosts } from "./hosts-to-read.ts";

const commaList = (name: string) =>
  (process.env[`SKILLOPT_SLEEP_${name}`] ?? "")
    .split(",")
    .map((item) => item.trim().toLowerCase())
    .filter(Boolean);

/** The folders whose sessions are read. A project keeps those of its former places and removed work trees. */
function foldersOf(context: Context): "all" | string[] {
  const { project, config } = context;
  if (config.projects === "all") return "all";
  const folders = config.projects === "invoked" ? [project] : config.projects.map(absolute);
  if (!folders.includes(project)) return folders;
  // The plugins keep their own record, which has the work trees that came and went between two nights.
  const stateDirs = [context.stateDir, projectStateFolder(context.env, project)];
  const former = stateDirs.flatMap((stateDir) => formerLocations({ project, stateDir }));
  // A former place that exists again holds another project.
  return [...folders, ...former.filter((place) => !existsSync(place))];
}

/** A project goes by its main work tree. An unknown folder that is gone may have been a work tree of any project. */
function projectOf(context: Context, cwd: string): string | undefined {
  if (existsSync(cwd)) return listWorktrees(findProjectRoot(cwd, homedir()))[0];
  return relocate(cwd, context) === cwd ? undefined : listWorktrees(context.project)[0];
}

/** The user's transcripts, as the engine asks for them. */
export async function openHistory(
  context: Context,
  options: { cache: boolean; signal?: AbortSignal },
): Promise<History> {
  const { project, places, config } = context;
  const projects = foldersOf(context);
  const cacheFile = options.cache
    ? join(projectStateFolder(process.env, project), "harvest-cache.json")
    : undefined;
  const chosen = await chooseHosts(context, projects);
  // Claude Code's prompt log can hold sessions that have no transcript, so it is always worth a look.
  const source = config.transcript_source ?? [...chosen.hosts, "claude" as const];
  const cursorName = (choice: Host | "auto") =>
    [choice, ...sourcesOf(choice).map(({ place }) => places[place.option])].join(" ");
  const markers = commaList("AGENT_MARKERS");
  return {
    ...chosen,
    source: typeof source === "string" ? cursorName(source) : chosen.hosts.map(cursorName),
    projectOf: config.projects === "invoked" ? undefined : (cwd) => projectOf(context, cwd),
    scope: String(config.projects),
    feedback: { negative: commaList("NEG_FEEDBACK"), positive: commaList("POS_FEEDBACK") },
    readConversation: (session, wanted) => readConversation(session, places, wanted),
    async harvest(window) {
      const at = new Date().toISOString();
      const found = await harvest({
        ...window,
        source,
        ...places,
        projects,
        cacheFile,
        signal: options.signal,
      });
      const sessions = found.sessions.filter(
        ({ turns }) => !markers.some((marker) => turns[0]?.prompt.toLowerCase().includes(marker)),
      );
      const headless = found.headless + found.sessions.length - sessions.length;
      return { ...found, at, sessions, headless };
    },
  };
}
