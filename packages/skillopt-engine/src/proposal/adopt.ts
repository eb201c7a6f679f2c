import { join } from "node:path";
import { sha256 } from "@ochre/lesson-mining";
import { type Book, changeRules, type FileChange, type Rule } from "@ochre/rulebook";
import { markSources } from "../learnings/marks.ts";
import { type Accepted, type Asked, acceptOffer } from "./accept.ts";
import { type Adoption, toAdoption } from "./adoption.ts";
import { findBook } from "./book.ts";
import { watchGuards } from "./changed-guards.ts";
import { chooseProposal, howToPick } from "./choose.ts";
import {
  type AdoptionRecord,
  type ChangedFile,
  type Offer,
  readLedger,
  toJson,
  type Workspace,
  withRecords,
  writeLedger,
} from "./records.ts";
import { readStaged, type Staged } from "./staged.ts";
import { backupName, RECEIPT, writeStagedFile } from "./staging-folder.ts";
import { finishInterrupted } from "./undo.ts";

interface AdoptOptions extends Workspace {
  /** A staging folder's path or name. The default is the newest pending proposal. */
  staging?: string;
  /**
   * The IDs of pending rules, of any night and with any evidence, to take in place of a proposal. A function may
   * first make them pending, or change them, as part of the same change.
   */
  only?: string[] | ((book: Book) => string[]);
  /** Nobody asked for this adoption, so nothing simulated or undone is part of it. */
  unattended?: boolean;
  now?: Date;
}

interface Choice {
  asked: Asked;
  /** The night whose folder takes the backups. */
  staged: Staged | undefined;
  offers: Offer[];
}

/** Puts a proposal's rules in force, in the live files as they are now: all of them, or none. */
export function adoptProposal(options: AdoptOptions): Promise<Adoption> {
  return withRecords(options.stateDir, async () => {
    await finishInterrupted(options);
    const choose = await (isPicking(options) ? pickRules(options) : pickProposal(options));
    return adopt(options, choose).catch(async (error) => {
      await finishInterrupted(options);
      throw error;
    });
  });
}

const isPicking = ({ only = [] }: AdoptOptions) => typeof only === "function" || only.length > 0;

async function pickProposal(options: AdoptOptions): Promise<() => Choice> {
  const staged = await chooseProposal(options, options.staging);
  const asked = options.unattended ? "unattended" : options.staging ? "by_night" : "plainly";
  const offers = staged.offers.filter((offer) => offer.isDefault);
  return () => ({ asked, staged, offers });
}

async function pickRules(options: AdoptOptions): Promise<(book: Book) => Choice> {
  const { only = [] } = options;
  const offered = (await readStaged(options)).flatMap((staged) =>
    staged.offers.map((offer) => ({ ...offer, staged })),
  );
  return (book) => {
    const rules = new Set((Array.isArray(only) ? only : only(book)).map((id) => book.get(id)));
    const found = [...rules].map((rule) => offered.find((offer) => offer.rule.id === rule.id));
    const offers = [...rules].map((rule, index) => found[index] ?? offerOf(rule));
    return { asked: "by_id", staged: found.find(Boolean)?.staged, offers };
  };
}

/** A pending rule that no night staged, in the form in which an adoption records it. */
function offerOf(rule: Rule): Offer {
  const { text: content, replaces: anchor = "", entries, scope, isRemoval } = rule;
  const op = isRemoval ? "delete" : anchor ? "replace" : "add";
  const target = scope === "global" ? "skill" : "memory";
  return { rule, edit: { target, op, content, anchor, rationale: "", entries }, isDefault: false };
}

async function adopt(options: AdoptOptions, choose: (book: Book) => Choice): Promise<Adoption> {
  const { project, stateDir, now = new Date() } = options;
  const ledger = await readLedger(stateDir);
  let adoption!: AdoptionRecord;
  let receipts: object[] = [];
  const accept = (book: Book) => {
    const changedGuards = watchGuards(book);
    const choice = choose(book);
    return {
      ...choice,
      formerGuards: changedGuards(),
      outcomes: choice.offers.map((offer) => acceptOffer(book, options, offer, choice.asked)),
    };
  };
  const { asked, staged, outcomes } = await changeRules(await findBook(options), accept, {
    now,
    async beforeWriting(changes, { asked, staged, offers, outcomes, formerGuards }) {
      const { name = "", night = 0, simulated = false } = staged?.record ?? {};
      const picked =
        asked === "by_id" ? [...offers.map(({ rule }) => rule), ...formerGuards].map(({ id }) => id) : [];
      const files = groupByFile(outcomes.filter((outcome) => typeof outcome !== "string"));
      adoption = { name, night, simulated, picked, adoptedAt: now.toISOString(), state: "adopting", files };
      if (formerGuards.length > 0) adoption.formerGuards = formerGuards;
      await writeLedger(stateDir, [...ledger, adoption]);
      if (staged) receipts = await backUp(staged, files, changes);
    },
  });
  if (staged) await writeStagedFile(staged.root, join(staged.dir, RECEIPT), toJson(receipts));
  const notes = outcomes.filter((outcome) => typeof outcome === "string");
  notes.push(...(await markSources(options, adoption.files, true)));
  await writeLedger(stateDir, [...ledger, { ...adoption, state: "adopted" }]);
  const left = asked === "by_id" ? "" : howToPick(options).trim();
  return toAdoption(project, adoption, left ? [...notes, left] : notes);
}

function groupByFile(accepted: Accepted[]): ChangedFile[] {
  return [...new Set(accepted.map(({ path }) => path))].map((path) => {
    const own = accepted.filter((each) => each.path === path);
    const edits = own.map(({ edit }) => edit);
    return { target: edits[0]?.target ?? "memory", path, edits, changes: own.map(({ change }) => change) };
  });
}

/** Copies each file into the staging folder, and gives the receipts that SkillOpt-Sleep's format has for them. */
async function backUp(
  { root, dir }: Staged,
  adopted: ChangedFile[],
  changes: FileChange[],
): Promise<object[]> {
  const receipts: { target: string; [field: string]: string }[] = [];
  for (const { target, path } of adopted.filter(({ path }) => path !== "")) {
    const { before, after } = changes.find((change) => change.path === path) ?? {};
    const backup = join(dir, backupName(target, receipts.filter((other) => other.target === target).length));
    if (before !== undefined) await writeStagedFile(root, backup, before);
    receipts.push({
      target,
      live_path: path,
      sha256_before: before === undefined ? "" : sha256(before),
      sha256_after: after === undefined ? "" : sha256(after),
      backup_path: before === undefined ? "" : backup,
    });
  }
  return receipts;
}
