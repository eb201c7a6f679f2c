// How a rule gets to a host's model, or why it does not.
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  HOST_NAMES,
  type HostName,
  hostTitle,
  userFolders,
  whyNotLoaded,
} from "@ochre/instruction-files/hosts";
import type { Environment } from "@ochre/session-state";
import { takesCopies } from "./copies.ts";
import { enforcesGuards, planDelivery } from "./delivery.ts";
import type { Place } from "./place.ts";
import type { Rule } from "./rule.ts";

/** A host that the user has. Only Claude Code and opencode can have a plugin. */
export interface UserHost {
  name: HostName;
  hasPlugin: boolean;
  /** It is on the machine, but nothing shows that the user runs it in this project. */
  maybeUnused?: boolean;
}

export type Reach =
  | { host: HostName; via: "file" | "plugin" | "skill" | "guard" }
  | { host: HostName; via: "none"; why: string; maybeUnused?: boolean };

/** The hosts that have left their folder or have Ochre's plugin, and those that the caller has found. */
export function listUserHosts(
  env: Environment,
  hasPlugin: (host: HostName) => boolean,
  { onPath = [], usedHere = [] }: { onPath?: HostName[]; usedHere?: HostName[] } = {},
): UserHost[] {
  return HOST_NAMES.flatMap((name) => {
    const host = { name, hasPlugin: hasPlugin(name) };
    if (host.hasPlugin || usedHere.includes(name)) return host;
    return onPath.includes(name) || hasFolder(env, name) ? { ...host, maybeUnused: true } : [];
  });
}

function hasFolder(env: Environment | undefined, host: HostName): boolean {
  const folders = userFolders(env ?? {});
  // Ochre makes Claude Code's folder for the learned skill, so only its history shows that it was used.
  return folders !== undefined && existsSync(join(folders[host], host === "claude" ? "projects" : ""));
}

/** Tells how an active rule reaches the host, and how a pending one would if it were written to its `file`. */
export function traceReach(place: Place, rules: Rule[], { name: host, hasPlugin, maybeUnused }: UserHost) {
  const { project, env } = place;
  // Where no hook enforces a guard, it is a plain rule.
  const asDelivered = hasPlugin ? rules : rules.map((rule) => ({ ...rule, guard: undefined }));
  const plan = planDelivery(place, asDelivered, host, project);
  const isIn = (list: Rule[], rule: Rule) => list.some(({ id }) => id === rule.id);
  const wouldLoad = ({ file, scope }: Rule) =>
    (takesCopies(host, scope) && hasFolder(env, host)) ||
    (file !== undefined && !whyNotLoaded(host, file, { cwd: project, project, env }));

  const missed = (why: string): Reach => ({ host, via: "none", why, ...(maybeUnused && { maybeUnused }) });

  return (rule: Rule): Reach => {
    const isPending = rule.status === "pending";
    if (rule.guard && hasPlugin && enforcesGuards(host)) return { host, via: "guard" };
    if (rule.block === "skill" && !rule.absence) return { host, via: "skill" };
    if (rule.block === "skill") return missed(whyNoFile(place, rule, host));
    if (isPending ? wouldLoad(rule) : !isIn(plan.rules, rule)) return { host, via: "file" };
    if (hasPlugin && (isPending || isIn(plan.pages.flat(), rule))) return { host, via: "plugin" };
    const isPrivate = rule.scope !== "project" && (host === "codex" || host === "copilot");
    if (isPrivate) return missed(whyNoCopy(place, rule, host));
    return missed(`${whyNoFile(place, rule, host)} ${whyNoPlugin(host, hasPlugin)}`);
  };
}

function whyNoFile({ project, env }: Place, { file, absence, scope, text }: Rule, host: HostName): string {
  if (!file) return `A ${scope} rule is in no instruction file.`;
  if (absence === "wiped") return `It is gone from ${file}.`;
  if (absence) return `This checkout of ${file} does not have it.`;
  if (/SKILL\.md$/i.test(file)) return "A host loads a skill's description, not its body.";
  const why = whyNotLoaded(host, file, { cwd: project, project, env, rule: text });
  return why ?? `${hostTitle(host)} does not load it from ${file}.`;
}

function whyNoCopy({ env }: Place, { scope }: Rule, host: HostName): string {
  const title = hostTitle(host);
  if (!takesCopies(host, scope))
    return `${title} has no file for personal rules that leaves the team's AGENTS.md in force.`;
  if (!hasFolder(env, host))
    return `${title} has not made its folder yet. Start it once, then run \`ochre rules\`.`;
  return `${title} has no copy of your ${scope} rules. \`ochre rules\` writes one, unless its place is in git or read-only.`;
}

function whyNoPlugin(host: HostName, hasPlugin: boolean): string {
  if (hasPlugin)
    return "The plugin's hooks are full: remove some rules, or move them into a file that it loads.";
  if (host === "claude") return "The plugin would deliver it: run `ochre install claude-code`.";
  if (host === "opencode") return "The plugin would deliver it: run `ochre install opencode`.";
  return "Copy the rule to a place that it reads.";
}
