import { LEVELS, toLevel } from "@ochre/caveman-rules";
import {
  applyPlan,
  type Change,
  diffOf,
  INSTALL_HOSTS,
  type Plan,
  planInstall,
  planUninstall,
  toHost,
} from "@ochre/installer";
import { CliError } from "../failure.ts";
import { type Outcome, paragraphs } from "../output.ts";
import { refreshRunner } from "../sleep/schedule/runner.ts";
import { readSetup } from "./setup.ts";

export interface InstallFlags {
  project?: string;
  dryRun?: boolean;
  level?: string;
}

export async function install(
  action: Plan["action"],
  name: string | undefined,
  flags: InstallFlags,
): Promise<Outcome> {
  if (!name) throw new CliError("usage", `Name a host: ${INSTALL_HOSTS.join(", ")}.`);
  const host = toHost(name);
  const level = flags.level === undefined ? undefined : toLevel(flags.level.trim().toLowerCase());
  if (flags.level !== undefined && !level)
    throw new CliError("usage", `--level is one of ${LEVELS.join(", ")}.`);
  const setup = { ...(await readSetup(flags.project)), level };
  const plan = await (action === "install" ? planInstall : planUninstall)(host, setup);
  const dryRun = flags.dryRun === true;
  if (!dryRun) await applyPlan(plan, setup.env);
  if (!dryRun && action === "install") await refreshRunner();

  const { changes, state = [], kept, notes, left } = plan;
  const commands = plan.claude?.commands.map((words) => `claude ${words.join(" ")}`) ?? [];
  const unscheduled = plan.schedules?.count ?? 0;
  const copies = plan.copies?.files ?? [];
  const changed = changes.length + state.length + copies.length + commands.length + unscheduled > 0;
  const shown = changes.filter(({ copied }) => !copied);
  const diff = dryRun ? shown.map(diffOf).join("") : undefined;
  const files = [
    ...changes.map((change) => ({ path: change.path, change: verbOf(change) })),
    ...state.map((path) => ({ path, change: "remove" })),
  ];
  return {
    json: {
      ok: true,
      host,
      level: plan.level,
      dry_run: dryRun,
      changed,
      files,
      rule_copies: copies,
      commands,
      unscheduled,
      diff,
      kept,
      notes,
      left,
    },
    text: paragraphs(
      [
        headline(plan, changed, dryRun),
        ...describeCopies(changes.filter(({ copied }) => copied)),
        ...shown.map((change) => row(verbOf(change), change.path)),
        ...state.map((path) => row("remove", path)),
        ...copies.map((path) => row("remove", `the copy of your rules in ${path}`)),
        ...commands.map((command) => row("run", command)),
        unscheduled && row("remove", `the scheduled nights of ${unscheduled} project(s), as no host is left`),
      ],
      [diff?.trimEnd()],
      [...notes, ...left.map((step) => `Left to do: ${step}`)],
    ),
  };
}

const verbOf = ({ before, after }: Change) =>
  after === undefined ? "remove" : before === undefined ? "add" : "change";

const row = (verb: string, subject: string) => `  ${verb.padEnd(6)} ${subject}`;

function headline({ action, host, level, left }: Plan, changed: boolean, dryRun: boolean): string {
  const subject = `Ochre for ${host}${level ? ` (level ${level})` : ""}`;
  if (changed && dryRun) return `Dry run: nothing was changed. To ${action} ${subject}:`;
  if (left.length) return `${subject} is partly ${action}ed.`;
  if (action === "uninstall") return changed ? `Uninstalled ${subject}.` : `Nothing to remove for ${host}.`;
  return changed
    ? `Installed ${subject}. It applies from the next session.`
    : `Nothing to change: ${subject} is installed.`;
}

/** Program files are many and unreadable, so those in one of Ochre's own folders are only counted. */
function describeCopies(changes: Change[]): string[] {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    const key = `${verbOf(change)} ${change.copied}`;
    groups.set(key, [...(groups.get(key) ?? []), change]);
  }
  return [...groups.values()].flatMap(([first, ...more]) =>
    first ? row(verbOf(first), more.length ? `${more.length + 1} files in ${first.copied}` : first.path) : [],
  );
}
