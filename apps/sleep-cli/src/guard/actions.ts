import { isAbsolute, relative } from "node:path";
import { isInside, realPath } from "@ochre/instruction-files/project";
import { changeRules, listRules, readBook, type Scope, type UserHost } from "@ochre/rulebook";
import {
  type Guard,
  type GuardRule,
  isGuard,
  readStops,
  refuseAgent,
  requestGuard,
  sharedGuardsPath,
} from "@ochre/rulebook/guards";
import { pauseGuards } from "@ochre/turn-policy";
import { CliError } from "../failure.ts";
import { type Outcome, paragraphs, warn } from "../output.ts";
import { resolveProject } from "../project.ts";
import { acceptRules } from "../rules/decide.ts";
import { openRules } from "../rules/open.ts";
import { findUserHosts } from "../rules/reach.ts";
import { describeGuardReach } from "./describe.ts";

export interface GuardFlags extends Partial<Guard> {
  project?: string;
  scope?: Scope;
  session?: string;
  all?: boolean;
}

export const placeOf = (flags: GuardFlags) => ({ project: resolveProject(flags.project), env: process.env });

/** A path inside the project is kept from its root, so that the guard holds in every clone. */
export function guardOf(
  { command, except, path, tool, existing, branch, unless, message }: GuardFlags,
  project: string,
) {
  const isLocal = path !== undefined && isAbsolute(path) && isInside(project, realPath(path));
  const glob = isLocal ? `./${relative(project, realPath(path))}` : path;
  return { command, except, path: glob, tool, existing, branch, unless, message };
}

export function findGuard(rules: { id: string }[], id: string): GuardRule {
  const rule = (rules as GuardRule[]).find((each) => each.id === id.trim().toLowerCase() && each.guard);
  if (rule) return rule;
  throw new CliError("usage", `No guard has the ID ${id}. \`ochre guard list\` lists them.`);
}

function listGuards(place: ReturnType<typeof placeOf>, userHosts: UserHost[]) {
  const stops = readStops(place);
  return listRules(place, userHosts)
    .filter(isGuard)
    .map(({ id, text, guard, scope, status, hosts }) => {
      const own = stops.filter((stop) => stop.id === id);
      return { id, text, ...guard, scope, status, hosts, stops: own.length, last_stop: own.at(-1)?.at };
    });
}

export async function add(flags: GuardFlags): Promise<Outcome> {
  const place = placeOf(flags);
  const guard = guardOf(flags, place.project);
  const about = { scope: flags.scope, source: "ochre guard add" };
  const rules = await openRules(flags);
  const { ids, adoption } = await acceptRules(rules, (book) => [requestGuard(book, guard, about)]);
  const rule = await rules.get(ids[0] as string);
  const { id, text, scope, file } = rule;
  const listed = listGuards(place, rules.hosts).find((each) => each.id === id);
  const files = [sharedGuardsPath(place.project), file ?? []]
    .flat()
    .map((path) => relative(place.project, path));
  return {
    json: { ok: true, ...listed },
    text: paragraphs(
      [`Guard ${id} is on. ${text}`],
      [
        describeGuardReach(rule),
        ...rules.describeCopies([rule]),
        guard.path &&
          !guard.existing &&
          "It stops the agent from creating files there too. To allow that, run this command again with --existing.",
        scope === "project" &&
          `Commit ${files.join(" and ")} to share it. Each teammate accepts it for themselves.`,
        `\`ochre guard test ${id}\` shows what it would have stopped in your past sessions.`,
        adoption && "To take it back: ochre rules undo",
      ],
    ),
  };
}

export async function list(flags: GuardFlags): Promise<Outcome> {
  const place = placeOf(flags);
  const problem = readBook(place).guardDamage?.message;
  if (problem) warn(`ochre: ${problem}`);
  const hosts = await findUserHosts(place.project);
  const guards = listGuards(place, hosts).filter(({ status }) => status !== "rejected");
  const entries = guards.map(({ id, text, scope, status, stops }) => {
    const state =
      status === "pending" ? `pending: \`ochre rules accept ${id}\` switches it on` : `stops: ${stops}`;
    return [`${id}  ${scope}, ${problem && scope === "project" ? "off" : state}`, `  ${text}`];
  });
  const active = guards.filter(({ status }) => status === "active");
  const reaches = [...new Set(active.map(describeGuardReach))];
  const footers = reaches.map((reach) => {
    const ids = active.filter((guard) => describeGuardReach(guard) === reach).map(({ id }) => id);
    return [`For ${ids.join(", ")}:`, reach.replace(/^/gm, "  ")];
  });
  return {
    json: { guards, problem },
    text: paragraphs(...entries, ...footers) || "No guards yet. `ochre guard add --help` has examples.",
  };
}

export async function remove(flags: GuardFlags, given: string): Promise<Outcome> {
  const { id, text } = await changeRules(placeOf(flags), (book) => {
    const { id, status } = findGuard(book.rules, given);
    return status === "pending" ? book.reject(id) : book.remove(id);
  });
  return { json: { ok: true, id, status: "rejected" }, text: `Guard ${id} is off. It said: ${text}` };
}

export async function pause(flags: GuardFlags, paused: boolean): Promise<Outcome> {
  const place = placeOf(flags);
  refuseAgent(place);
  const session = flags.session || process.env.CLAUDE_CODE_SESSION_ID || readStops(place).at(-1)?.session;
  if (!session) {
    const how = `Type /guards ${paused ? "pause" : "resume"} in the session, or give --session.`;
    throw new CliError("usage", `No guard has stopped a session in this project. ${how}`);
  }
  return {
    json: { ok: true, session, paused },
    text: `Session ${session}: ${pauseGuards(place.env, session, paused)}`,
  };
}
