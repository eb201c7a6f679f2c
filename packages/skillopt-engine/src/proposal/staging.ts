import { existsSync } from "node:fs";
import { chmod, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readTextFile, realLocation } from "@ochre/instruction-files";
import { sha256 } from "@ochre/lesson-mining";
import { changeRules } from "@ochre/rulebook";
import { findBook } from "./book.ts";
import { proposedText } from "./documents.ts";
import { offerRules, type Skill } from "./offers.ts";
import type { Proposal } from "./proposal.ts";
import {
  PRIVATE,
  type StagedRecord,
  stagedPath,
  toJson,
  type Workspace,
  withRecords,
  writeStagedRecord,
} from "./records.ts";
import {
  isLinked,
  MANIFEST,
  proposedName,
  refuseLinks,
  stagingFolder,
  stagingRoot,
  writeStagedFile,
} from "./staging-folder.ts";

export { listStaged, type StagedProposal } from "./staged.ts";

/**
 * Writes a night's staging folder, with the report `files` by name, and returns its path. Its rules become pending,
 * and nothing live changes. `skill` takes the rules that apply everywhere.
 */
export async function stageProposal(
  options: Workspace & { proposal: Proposal; now: Date; files: Record<string, string>; skill?: Skill },
): Promise<string> {
  const { project, stateDir, proposal, now, files } = options;
  const { night, accepted, simulated } = proposal;
  const documents = accepted ? proposal.documents : [];
  const sealed: [string, string][] = [
    ...documents.map((each): [string, string] => [proposedName(each.live.target), proposedText(each)]),
    [MANIFEST, toJson(await createManifest({ ...proposal, documents }, now))],
  ];
  return withRecords(stateDir, async () => {
    const latest = join(stagingRoot(project), ".latest");
    await refuseLinks(project, latest);
    await hideFromGit(project);
    const name = freeName(options, now);
    const place = { ...(await findBook(options)), extraFiles: documents.map(({ live }) => live.path) };
    const offers = await changeRules(place, (book) => offerRules(book, options), { now });
    const record: StagedRecord = {
      version: 1,
      name,
      stagedAt: now.toISOString(),
      night,
      accepted,
      simulated,
      hashes: Object.fromEntries(sealed.map(([file, text]) => [file, sha256(text)])),
      documents: [],
      offers,
      isJudgedSingly: proposal.rules !== undefined,
    };
    await writeStagedRecord(stateDir, record);
    const folder = stagingFolder(project, name);
    const write = ([file, text]: [string, string]) => writeStagedFile(project, join(folder, file), text);
    await Promise.all(Object.entries(files).map(write));
    // The manifest comes last: a folder without one is ignored.
    for (const file of sealed) await write(file);
    await writeStagedFile(project, latest, `${name}\n`);
    return folder;
  });
}

/** Removes a staging folder that this user staged, and its record. */
export function discardStaged({ project, stateDir }: Workspace, name: string): Promise<void> {
  return withRecords(stateDir, async () => {
    const [record, folder] = [stagedPath(stateDir, name), stagingFolder(project, name)];
    if (!existsSync(record) || (await isLinked(project, folder))) return;
    await rm(folder, { recursive: true, force: true });
    await rm(record);
  });
}

/** Makes sure that the log of scheduled nights exists, private and hidden from git, and returns its path. */
export async function prepareLog(project: string): Promise<string> {
  const path = join(dirname(stagingRoot(project)), "cron.log");
  await refuseLinks(project, path);
  await hideFromGit(project);
  await (existsSync(path) ? chmod(path, PRIVATE.mode) : writeStagedFile(project, path, ""));
  return path;
}

async function hideFromGit(project: string): Promise<void> {
  const path = join(dirname(stagingRoot(project)), ".gitignore");
  await refuseLinks(project, path);
  const text = (await readTextFile(path)) ?? "";
  if (/^\*\s*$/m.test(text)) return;
  await writeStagedFile(project, path, /[^\n]$/.test(text) ? `${text}\n*\n` : `${text}*\n`);
}

function freeName({ project, stateDir }: Workspace, now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  for (let count = 1; ; count++) {
    const name = count === 1 ? stamp : `${stamp}-${count}`;
    if (!existsSync(stagingFolder(project, name)) && !existsSync(stagedPath(stateDir, name))) return name;
  }
}

async function createManifest({ night, accepted, simulated, documents }: Proposal, now: Date) {
  const legacy: Record<string, Record<string, string>> = {};
  for (const document of documents) {
    const { target, path, exists, text } = document.live;
    legacy[target] = {
      proposed_file: proposedName(target),
      live_path: path,
      live_realpath: await realLocation(path),
      sha256: sha256(proposedText(document)),
      live_sha256: exists ? sha256(text) : "",
    };
  }
  return {
    schema: "skillopt-sleep-staging",
    schema_version: 2,
    accepted,
    live_skill_path: legacy.skill?.live_path ?? "",
    live_memory_path: legacy.memory?.live_path ?? "",
    has_skill: false,
    has_memory: false,
    has_managed_skill: "skill" in legacy,
    has_managed_memory: "memory" in legacy,
    legacy,
    ochre: {
      version: 1,
      night,
      simulated,
      staged_at: now.toISOString(),
      edits: documents.flatMap(({ edits }) => edits),
    },
  };
}
