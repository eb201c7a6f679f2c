import { existsSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { readTextFile, withLock, writeTextFile } from "@ochre/instruction-files";
import type { NewRule } from "@ochre/rulebook";
import type { Guard } from "@ochre/rulebook/guards";
import * as z from "zod";
import { editSchema, targetSchema } from "../consolidate/edit.ts";
import { parseStored } from "../state.ts";

// A staging folder lies in the project, where a cloned repository can put anything. So paths and rules are taken
// only from these records, which lie in the user's home.

export interface Workspace {
  project: string;
  /** This project's private folder in the user's home. */
  stateDir: string;
  /** The user's environment. Without it, the rule book is kept in `stateDir` and no user-level file is read. */
  env?: Readonly<Record<string, string | undefined>>;
  /** The learned skill, which holds rules too. One in a usual place is found without this. */
  skillPath?: string;
}

/** One whole rule added (`to`), deleted (`from`) or replaced (both). */
const changeSchema = z.object({
  from: z.string().optional(),
  to: z.string().optional(),
  /** The ID of the rule in `to`, once it is adopted. */
  id: z.string().optional(),
  /** The entries behind `from`, which the adoption reopened. */
  reopened: z.array(z.string()).optional(),
  /** Where `from` stood in its block. */
  position: z.number().optional(),
});
export type RuleChange = z.infer<typeof changeSchema>;

/** A rule that a night put before the user. */
const offerSchema = z.object({
  /** A `file` in the project is relative to it. */
  rule: z.custom<NewRule & { id: string }>((rule) => typeof Object(rule).text === "string"),
  edit: editSchema,
  /** A plain `adopt` takes it. */
  isDefault: z.boolean(),
});
export type Offer = z.infer<typeof offerSchema>;

/** What a proposal or an adoption changes in one file. */
const documentSchema = z.object({
  target: targetSchema,
  /** Empty for rules that are in the book alone. */
  path: z.string(),
  changes: z.array(changeSchema),
  edits: z.array(editSchema),
  // Only records from before the rule book have these. See older-records.ts.
  existed: z.boolean().optional(),
  template: z.string().optional(),
  createdFolders: z.array(z.string()).optional(),
});
export type ChangedFile = z.infer<typeof documentSchema>;

const stagedSchema = z.object({
  version: z.literal(1),
  /** The staging folder's name. */
  name: z.string(),
  stagedAt: z.string(),
  night: z.number(),
  accepted: z.boolean(),
  simulated: z.boolean(),
  /** The SHA-256 of the manifest and of each proposed file, by name. */
  hashes: z.record(z.string(), z.string()),
  /** Whether each rule has a verdict of its own. Otherwise the edits were judged as a whole. */
  isJudgedSingly: z.boolean().optional(),
  /** A record from before the rule book has `documents` in place of `offers`. */
  offers: z.array(offerSchema).optional(),
  documents: z.array(documentSchema).default([]),
});
export type StagedRecord = z.infer<typeof stagedSchema>;

const adoptionSchema = z.object({
  /** The staging folder's name. Empty for a rule that no night proposed. */
  name: z.string(),
  /** The IDs that the user picked, if any. Missing from an adoption that is older than the rule book. */
  picked: z.array(z.string()).optional(),
  adoptedAt: z.string(),
  night: z.number(),
  simulated: z.boolean(),
  /** `adopting` and `undoing` are stored before any file changes, so they outlive only an interrupted process. */
  state: z.enum(["adopting", "adopted", "undoing", "undone"]),
  files: z.array(documentSchema),
  /** The active guards that it changed, each as it was before. */
  formerGuards: z
    .array(
      z.object({
        id: z.string(),
        guard: z.custom<Guard>(),
        scope: z.enum(["project", "personal", "global"]),
      }),
    )
    .optional(),
});
export type AdoptionRecord = z.infer<typeof adoptionSchema>;

const ledgerSchema = z.object({ version: z.literal(1), adoptions: z.array(adoptionSchema) });

export const PRIVATE = { mode: 0o600 };
export const toJson = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

const ledgerPath = (stateDir: string) => join(stateDir, "adoptions.json");
export const stagedPath = (stateDir: string, name: string) => join(stateDir, "staged", `${name}.json`);

/** Everything that this user has staged for the project, newest first. */
export async function readStagedRecords(stateDir: string): Promise<StagedRecord[]> {
  const folder = join(stateDir, "staged");
  const records: StagedRecord[] = [];
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    const record = name.endsWith(".json") && (await readRecord(join(folder, name), stagedSchema));
    if (record) records.push(record);
  }
  // Folder names are in local time, which can go backwards.
  const order = ({ stagedAt, name }: StagedRecord) => stagedAt + name;
  return records.sort((one, other) => order(other).localeCompare(order(one), "en", { numeric: true }));
}

export const writeStagedRecord = (stateDir: string, record: StagedRecord) =>
  writeTextFile(stagedPath(stateDir, record.name), toJson(record), PRIVATE);

/** Every adoption, oldest first. */
export async function readLedger(stateDir: string): Promise<AdoptionRecord[]> {
  return (await readRecord(ledgerPath(stateDir), ledgerSchema))?.adoptions ?? [];
}

export async function writeLedger(stateDir: string, adoptions: AdoptionRecord[]): Promise<void> {
  await writeTextFile(ledgerPath(stateDir), toJson({ version: 1, adoptions }), PRIVATE);
}

/** Lets one process at a time stage, adopt or undo in a project. */
export async function withRecords<T>(stateDir: string, action: () => Promise<T>): Promise<T> {
  await mkdir(stateDir, { recursive: true, mode: 0o700 });
  return withLock(ledgerPath(stateDir), action);
}

async function readRecord<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const text = await readTextFile(path);
  return text === undefined ? undefined : parseStored(path, schema, () => JSON.parse(text.trimStart()));
}
