// Turns what a night proposes into rules for the book.
import { relative, resolve } from "node:path";
import { isInside } from "@ochre/instruction-files";
import { type Book, type NewRule, type Rule, ruleId } from "@ochre/rulebook";
import { type Edit, matchesAnchor } from "../consolidate/edit.ts";
import { isDefault, isOffered, newSkill } from "./documents.ts";
import type { Proposal, ProposedRule } from "./proposal.ts";
import type { Offer, RuleChange } from "./records.ts";

export interface Skill {
  name: string;
  path: string;
}

type Night = { project: string; proposal: Proposal; skill?: Skill };

/** Makes the night's usable rules pending, and gives every known rule that it judged its new evidence. */
export function offerRules(book: Book, night: Night): Offer[] {
  const { project, proposal } = night;
  return (proposal.rules ?? rulesOf(proposal)).flatMap((proposed) => {
    const { edit } = proposed;
    return changesOf(book, edit).flatMap((change, index) => {
      const own = ruleOf(change, (index === 0 && proposed.id) || undefined);
      const rule = { ...describe(proposed, proposal), ...placeOf(proposed, night), ...own };
      if (!isOffered(proposed)) {
        if (book.rules.some(({ id }) => id === rule.id)) book.judge(rule.id, rule);
        return [];
      }
      const { id, status } = book.propose(rule);
      const file = rule.file && isInside(project, rule.file) ? relative(project, rule.file) : rule.file;
      const offer = {
        rule: { ...rule, id, file },
        edit,
        isDefault: proposal.accepted && isDefault(proposed),
      };
      return status === "pending" ? [offer] : [];
    });
  });
}

/** An anchor ends every learned rule of its target that holds it, and a replacement takes the place of the first. */
function changesOf(book: Book, { target, op, anchor, content }: Edit): RuleChange[] {
  const isTarget = ({ status, block, scope, file = "" }: Rule) =>
    status === "active" &&
    block === "learned" &&
    (target === "skill") === (scope === "global" || /SKILL\.md$/i.test(file));
  const ended =
    op === "add" ? [] : book.rules.filter((rule) => isTarget(rule) && matchesAnchor(rule.text, anchor));
  const removals = ended.map(({ text }) => ({ from: text }));
  return op === "delete" ? removals : [{ ...removals[0], to: content }, ...removals.slice(1)];
}

function describe(proposed: ProposedRule, { night, simulated }: Proposal): Partial<NewRule> {
  const { evidence, seen, quotes, lesson, example, edit } = proposed;
  const origin = { origin: "sleep", source: `sleep night ${night}`, entries: edit.entries } as const;
  return { ...origin, evidence: simulated ? "simulated" : evidence, seen, quotes, lesson, example };
}

function placeOf({ edit, file, scope }: ProposedRule, { project, proposal, skill }: Night): Partial<NewRule> {
  if (file) return { ...inLearnedBlock(project, resolve(project, file)), block: "skill" };
  if (scope === "personal") return { scope };
  const target = scope === "global" ? "skill" : edit.target;
  const live = proposal.documents.find((document) => document.live.target === target)?.live;
  if (live) return { ...inLearnedBlock(project, live.path), template: live.exists ? undefined : live.text };
  if (target === "memory") return { scope: "project" };
  if (!skill) return { scope: "global" };
  return { ...inLearnedBlock(project, resolve(project, skill.path)), template: newSkill(skill.name) };
}

export const inLearnedBlock = (project: string, file: string) =>
  ({ file, block: "learned", scope: isInside(project, file) ? "project" : "global" }) as const;

export function ruleOf({ from, to }: RuleChange, id = ruleId(to ?? `Remove: ${from}`)) {
  return { id, text: to ?? from ?? "", replaces: from, isRemoval: to === undefined || undefined };
}

/** Edits that were made elsewhere come without a verdict on each. */
const rulesOf = ({ accepted, documents }: Proposal): ProposedRule[] =>
  (accepted ? documents : [])
    .flatMap(({ edits }) => edits)
    .map((edit) => ({ id: "", edit, evidence: "untested", seen: "", quotes: [] }));
