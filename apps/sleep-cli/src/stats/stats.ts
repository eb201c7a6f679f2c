import { describeRepeats, perHundred } from "@ochre/skillopt-engine/repeats";
import { type Injected, readUsage, type Tokens } from "@ochre/transcripts";
import type { Period } from "@ochre/turn-policy/stats";
import { type Outcome, paragraphs } from "../output.ts";
import { absolute, resolveProject } from "../project.ts";
import { readRepeats } from "./repeats.ts";
import { describeUsage, summariseUsage } from "./text.ts";

export interface StatsFlags {
  all?: boolean;
  since?: Period;
  session?: string;
  transcript?: string;
  project?: string;
  share?: boolean;
}

const NOT_COUNTED = [
  "Repeated corrections are not counted yet.",
  "A real night counts those in the sessions that it reads; a preview does not.",
];

export function stats(flags: StatsFlags): Outcome {
  const { selection, kind, name } = select(flags);
  const claudeHome = absolute(process.env.CLAUDE_CONFIG_DIR || "~/.claude");
  const since = flags.since && new Date(Date.now() - flags.since.milliseconds);
  const usage = readUsage({ ...selection, claudeHome, since });
  const period = flags.since ? `, last ${flags.since.label}` : "";
  const repeats = readRepeats(resolveProject(flags.project), { all: flags.all, since });
  return {
    json: {
      scope: { kind, name, since: since?.toISOString() ?? null },
      sessions: usage.sessions,
      ...tokensJson(usage.total),
      by_mode: mapValues(usage.byMode, tokensJson),
      subagents: tokensJson(usage.subagents),
      injected: mapValues(usage.injected, injectedJson),
      skipped: usage.skipped,
      repeated_corrections: {
        weeks: repeats.weeks.map((week) => ({ ...week, per_100_prompts: perHundred(week) })),
        most_repeated: repeats.wishes,
      },
    },
    // A line meant for sharing names no path or session.
    text: flags.share
      ? summariseUsage(usage, `${name ? `one ${kind}` : "all projects"}${period}`)
      : paragraphs(
          [describeUsage(usage, `${name ? `${kind} ${name}` : "all projects"}${period}`)],
          describeRepeats(repeats),
          repeats.weeks.length === 0 && (kind === "project" || kind === "all") ? NOT_COUNTED : [],
        ),
  };
}

/** `--all` comes first, because a hook passes its own transcript along with the user's flags. */
function select(flags: StatsFlags) {
  if (flags.all) return { kind: "all", name: null, selection: { projects: "all" as const } };
  if (flags.transcript) {
    const transcript = absolute(flags.transcript);
    return { kind: "transcript", name: transcript, selection: { transcript } };
  }
  const session = flags.session || (flags.project ? undefined : process.env.CLAUDE_CODE_SESSION_ID);
  if (session) return { kind: "session", name: session, selection: { session } };
  const project = resolveProject(flags.project);
  return { kind: "project", name: project, selection: { projects: [project] } };
}

const mapValues = <Value>(values: Record<string, Value>, map: (value: Value) => object) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, map(value)]));

const tokensJson = (tokens: Tokens) => ({
  messages: tokens.messages,
  input_tokens: tokens.input,
  cache_creation_input_tokens: tokens.cacheWrite,
  cache_read_input_tokens: tokens.cacheRead,
  output_tokens: tokens.output,
});

const injectedJson = ({ count, characters, estimatedTokens }: Injected) => ({
  count,
  characters,
  tokens_estimated_from_length: estimatedTokens,
});
