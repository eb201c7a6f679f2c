import { basename } from "node:path";
import { inFile, realLocation } from "@ochre/instruction-files";
import { findCavemanClashes } from "./caveman.ts";
import { InstallError } from "./error.ts";
import { addClaudeCommands } from "./hosts/claude-code.ts";
import { addCopyRemoval, addScheduleRemoval, hasOtherHost } from "./last-host.ts";
import { type Entry, ledgerFile, type Receipt } from "./ledger.ts";
import { addLeftovers } from "./leftovers.ts";
import {
  clearPlace,
  describePlace,
  fingerprint,
  lacksParent,
  type Piece,
  type Place,
  placeSchema,
  writePiece,
} from "./piece.ts";
import type { Plan } from "./plan.ts";
import type { InstallHost, Setup } from "./setup.ts";
import { type Finding, type Survey, surveyHost } from "./survey.ts";

/** Reads, and changes nothing. */
export async function planInstall(host: InstallHost, setup: Setup): Promise<Plan> {
  const survey = await surveyHost(host, setup);
  if (setup.level && !survey.level) {
    throw new InstallError(
      "usage",
      `${host} takes its level from your default mode and /caveman, not --level.`,
    );
  }
  refuseObstacles(host, survey);
  const plan = emptyPlan("install", host, setup, survey);
  const texts = new Map(survey.texts);
  const receipt: Receipt = {
    level: survey.level,
    isChosen: setup.level ? true : survey.receipt?.isChosen,
    entries: [],
    originals: { ...survey.receipt?.originals },
  };
  for (const finding of survey.findings) {
    const { piece, entry, state } = finding;
    if (state === "edited" || state === "foreign") {
      keep(
        plan,
        finding,
        piece?.noteIfTaken ??
          (piece && `${editedNote(finding)} For Ochre's version, delete it and install again.`),
      );
      if (piece && entry) receipt.entries.push(entry);
    } else if (piece) {
      const text = texts.get(piece.path);
      if (piece.kind !== "file" && !text?.trim()) receipt.originals[piece.path] = text ?? null;
      receipt.entries.push(toEntry(piece, entry?.madeParent || lacksParent(piece, text)));
      if (state !== "current") texts.set(piece.path, await inFile(piece.path, () => writePiece(piece, text)));
    } else if (state === "stale") removeFromTexts(finding, texts, survey.receipt);
  }
  for (const { problem, fix } of await findCavemanClashes(host, setup))
    plan.notes.push(`${problem} Fix: ${fix}`);
  return finish({ ...plan, level: survey.level, ledger: { ...plan.ledger, receipt } }, survey, texts, setup);
}

/** Reads, and changes nothing. */
export async function planUninstall(host: InstallHost, setup: Setup): Promise<Plan> {
  const survey = await surveyHost(host, setup);
  const plan = emptyPlan("uninstall", host, setup, survey);
  const texts = new Map(survey.texts);
  if (survey.lacksAssets && !survey.receipt) {
    plan.notes.push(
      `This copy of Ochre removes only ${host} files that it has a record of, and it has none.`,
    );
  }
  for (const finding of [...survey.findings].reverse()) {
    const { place, piece, state } = finding;
    if (state === "missing" || (state === "foreign" && piece?.noteIfTaken)) continue;
    // Disabling the plugin edits this setting, but uninstalling still has to remove it.
    const isSwitch = place.key?.[0] === "enabledPlugins";
    const isCalled = piece?.calledFrom && texts.get(piece.calledFrom)?.includes(basename(place.path));
    if (isCalled) keep(plan, finding, `Kept ${place.path}: your status line calls it.`);
    else if (await isShared(place, survey))
      keep(plan, finding, `Kept ${describePlace(place)}: another host reads it through a link.`);
    else if (state === "foreign")
      keep(plan, finding, `Kept ${describePlace(place)}: it is not as Ochre writes it.`);
    else if (state === "edited" && !isSwitch) keep(plan, finding);
    else removeFromTexts(finding, texts, survey.receipt);
  }
  const isLast = !(await hasOtherHost(plan, survey, setup));
  const removal = await addLeftovers(await finish(plan, survey, texts, setup), setup, isLast);
  return isLast ? addScheduleRemoval(addCopyRemoval(removal, survey, setup), survey, setup) : removal;
}

/** Projects often link several hosts' instruction files to one. */
async function isShared({ kind, path }: Place, { others }: Survey): Promise<boolean> {
  if (kind !== "block") return false;
  const blocks = others.flatMap(({ entries }) => entries).filter((entry) => entry.kind === "block");
  const locations = await Promise.all(blocks.map((entry) => realLocation(entry.path).catch(() => undefined)));
  return locations.includes(await realLocation(path));
}

function refuseObstacles(host: InstallHost, { lacksAssets, refusal, findings }: Survey): void {
  if (lacksAssets) {
    throw new InstallError(
      "missing_assets",
      `This copy of Ochre does not carry the ${host} plugin. Run this with the ochre from npm or from a clone.`,
    );
  }
  if (refusal) throw new InstallError("refused", refusal);
  const taken = findings.find(({ state, piece }) => state === "foreign" && !piece?.noteIfTaken);
  if (taken) {
    throw new InstallError(
      "refused",
      `Nothing was changed: ${describePlace(taken.place)} is yours, Caveman's or another Ochre version's. Move or delete it, then install again.`,
    );
  }
}

function emptyPlan(action: Plan["action"], host: InstallHost, { env }: Setup, { id }: Survey): Plan {
  return { action, host, changes: [], kept: [], notes: [], left: [], ledger: { path: ledgerFile(env), id } };
}

const editedNote = ({ place }: Finding) => `Kept ${describePlace(place)}: it has been edited.`;

function keep(plan: Plan, finding: Finding, note = editedNote(finding)): void {
  if (!plan.kept.includes(finding.place.path)) plan.kept.push(finding.place.path);
  plan.notes.push(note);
}

function toEntry(piece: Piece, madeParent: boolean): Entry {
  return {
    ...placeSchema.parse(piece),
    fingerprint: fingerprint(piece, piece.content),
    madeParent: madeParent || undefined,
  };
}

/** A shared file with nothing else left in it goes back to being missing or blank, if that is what it was. */
function removeFromTexts({ place, entry }: Finding, texts: Survey["texts"], receipt?: Receipt): void {
  const rest = clearPlace(place, texts.get(place.path) ?? "", entry?.madeParent);
  const original = receipt ? receipt.originals[place.path] : place.kind === "block" ? null : undefined;
  const isEmpty = (place.kind === "setting" ? /^\s*\{\s*\}\s*$/ : /^\s*$/).test(rest ?? "");
  texts.set(place.path, isEmpty && original !== undefined ? (original ?? undefined) : rest);
}

function finish(plan: Plan, survey: Survey, texts: Survey["texts"], setup: Setup): Plan | Promise<Plan> {
  const files = new Map(survey.findings.map((finding) => [finding.place.path, finding]));
  const changes = [...files]
    .map(([path, { place, piece }]) => {
      const { within, copied } = place;
      return {
        path,
        within,
        copied,
        executable: piece?.executable,
        before: survey.texts.get(path),
        after: texts.get(path),
      };
    })
    .filter(({ before, after }) => before !== after);
  return plan.host === "claude-code" ? addClaudeCommands({ ...plan, changes }, setup) : { ...plan, changes };
}
