import { join } from "node:path";
import { readTextFile, writeTextFile } from "@ochre/instruction-files";
import { type Bank, bankSchema, emptyBank, taskSchema } from "@ochre/lesson-mining";
import type { Host } from "@ochre/transcripts";
import * as z from "zod";
import { editSchema } from "./consolidate/edit.ts";
import { describeIssues, SleepError } from "./error.ts";
import { ledgerSchema } from "./gate/run-gate.ts";
import { putBack, withhold } from "./withheld.ts";

const KEPT = { nights: 365, rejected: 40, archive: 300, ledgers: 200 };
const PRIVATE = { mode: 0o600 };

const nightSchema = z.object({
  night: z.int(),
  at: z.string(),
  status: z.enum(["complete", "budget", "failed"]),
  verdict: z.enum(["accept", "reject", "inconclusive"]),
  accepted: z.boolean(),
  simulated: z.boolean(),
  gated: z.boolean(),
  scheduled: z.boolean(),
  reason: z.string(),
  baseline: z.number().nullable(),
  candidate: z.number().nullable(),
  n_tasks: z.int(),
  n_edits: z.int(),
  tokens: z.number(),
  staging: z.string(),
  /** Version 1 recorded neither. */
  backend: z.string().optional(),
  calls: z.int().optional(),
});

/** What has come of a lesson so far. */
const lessonRecordSchema = z.object({
  /** Absent when the reflection wrote no rule for it. */
  edit: editSchema.optional(),
  status: z.enum(["tested", "already_there", "refused", "waiting"]),
  reason: z.string().optional(),
  instruction: z.string().optional(),
  /** The ID of the erased rule that says the same, for as long as the user's no stands. */
  erasedAs: z.string().optional(),
  /** How many occasions it had then. */
  occasions: z.int(),
});

/** Simulated nights keep their own experience: a real model is sent nothing of theirs. */
const experienceSchema = z.object({
  rejected: z.array(editSchema.extend({ reason: z.string() })),
  /** The tasks of earlier tasks files, for `recall_k`. */
  archive: z.array(taskSchema),
  lessons: z.record(z.string(), lessonRecordSchema).default({}),
  /** Every score that a rule has had, so that evidence adds up and another try buys no luck. Newest last. */
  ledgers: z.record(z.string(), ledgerSchema).default({}),
});

const stateSchema = z.object({
  version: z.literal([1, 2]),
  project: z.string(),
  history: z.array(nightSchema),
  /**
   * What has been mined, per source and scope: a span of time, where `from` is null for the beginning, and the
   * hashes of the sessions that learnings pointed to. `cappedAt` is the session cap, if it left some of the span out.
   */
  cursors: z.record(
    z.string(),
    z.object({
      from: z.string().nullable(),
      to: z.string(),
      followed: z.array(z.string()),
      cappedAt: z.int().optional(),
    }),
  ),
  /** Version 1 kept the banks here. They stay until a night has written them to their own file. */
  banks: z.record(z.string(), z.unknown()).optional(),
  experience: z.object({ real: experienceSchema, simulated: experienceSchema }),
});

/** One bank for each scope, so that a night on this project never replays what a wider night collected. */
const banksSchema = z.object({ version: z.literal(1), banks: z.record(z.string(), bankSchema) });

export type SleepState = z.infer<typeof stateSchema>;
export type NightRecord = z.infer<typeof nightSchema>;
export type LessonRecord = z.infer<typeof lessonRecordSchema>;
export type Experience = z.infer<typeof experienceSchema>;
export type Cursor = SleepState["cursors"][string];

export const statePath = (stateDir: string) => join(stateDir, "state.json");
const banksPath = (stateDir: string) => join(stateDir, "bank.json");

export function parseStored<T>(path: string, schema: z.ZodType<T>, read: () => unknown): T {
  try {
    return schema.parse(read());
  } catch (error) {
    const cause = error instanceof z.ZodError ? describeIssues(error) : "it is not valid JSON";
    const advice = "If a newer Ochre wrote it, upgrade; otherwise move it away to start afresh.";
    throw new SleepError("bad_file", `Cannot read ${path}: ${cause}. ${advice}`);
  }
}

export async function readState(stateDir: string, project: string): Promise<SleepState> {
  const path = statePath(stateDir);
  const text = await readTextFile(path);
  const none = { rejected: [], archive: [] };
  const empty = {
    version: 2,
    project,
    history: [],
    cursors: {},
    experience: { real: none, simulated: none },
  };
  return parseStored(path, stateSchema, () => (text === undefined ? empty : JSON.parse(text.trim())));
}

export async function writeState(stateDir: string, state: SleepState): Promise<void> {
  const trim = ({ rejected, archive, lessons, ledgers }: Experience) => ({
    rejected: rejected.slice(-KEPT.rejected),
    archive: archive.slice(-KEPT.archive),
    lessons,
    ledgers: Object.fromEntries(Object.entries(ledgers).slice(-KEPT.ledgers)),
  });
  if (state.banks) await writeBanks(stateDir, await readBanks(stateDir, state));
  const bounded: SleepState = {
    ...state,
    version: 2,
    banks: undefined,
    // An accepted night is the evidence for its rules, however old it is.
    history: state.history.filter((night, index, all) => night.accepted || index >= all.length - KEPT.nights),
    experience: { real: trim(state.experience.real), simulated: trim(state.experience.simulated) },
  };
  await writeTextFile(statePath(stateDir), JSON.stringify(bounded), PRIVATE);
}

export async function readBanks(stateDir: string, state: SleepState): Promise<Record<string, Bank>> {
  const text = await readTextFile(banksPath(stateDir));
  if (text !== undefined)
    return parseStored(banksPath(stateDir), banksSchema, () => JSON.parse(text.trim())).banks;
  return parseStored(statePath(stateDir), banksSchema.shape.banks, () => state.banks ?? {});
}

const writeBanks = (stateDir: string, banks: Record<string, Bank>) =>
  writeTextFile(banksPath(stateDir), JSON.stringify({ version: 1, banks }), PRIVATE);

/** Which bank a night works on, and whose part of it the night may not see. */
export interface BankChoice {
  scope: string;
  withheld?: Host[];
}

/** Banks as they are on disk. A night stores its bank after each stage, and most nights change nothing in it. */
const stored = new WeakSet<Bank>();

export async function readBank(stateDir: string, state: SleepState, { scope, withheld = [] }: BankChoice) {
  const bank = withhold((await readBanks(stateDir, state))[scope] ?? emptyBank(), withheld);
  stored.add(bank);
  return bank;
}

export async function writeBank(
  stateDir: string,
  state: SleepState,
  { scope, withheld = [] }: BankChoice,
  bank: Bank,
): Promise<void> {
  if (stored.has(bank)) return;
  const banks = await readBanks(stateDir, state);
  await writeBanks(stateDir, { ...banks, [scope]: putBack(bank, banks[scope] ?? emptyBank(), withheld) });
  stored.add(bank);
}
