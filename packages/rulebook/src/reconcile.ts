// The files say which rules stand in them; the stored book says what is known about each. This joins the two.
import { isInside } from "@ochre/instruction-files";
import { applyEdit } from "./bullet-edit.ts";
import { settleGuard, takeOffer } from "./guards/reconcile.ts";
import { readLosses } from "./losses.ts";
import { explainMissing, isUnsaid, type Missing } from "./missing.ts";
import type { Place } from "./place.ts";
import type { Bullet, Reading } from "./reading.ts";
import { createRule, indexByText, type NewRule, type Rule, reword, ruleId, ruleKey } from "./rule.ts";
import { type FoundBlock, findBlocks, identityOf, type RuleFile, readRuleFiles } from "./rule-files.ts";
import type { StoredBook } from "./stored.ts";

export function reconcile(place: Place, stored: StoredBook): Reading {
  const imports = place.imports ?? [];
  const recorded = [...stored.rules, ...imports].flatMap(({ file }) => file ?? []);
  const files = readRuleFiles(place, recorded);
  const { blocks, damage } = readBlocks(files, stored);
  const vouched = imports.filter(
    (rule) => rule.origin !== "file" || stillHolds(rule, place, stored, { files, blocks }),
  );
  const rules = withImports(stored.rules, vouched);
  const offer = takeOffer(place.project, rules);
  const guards = rules.filter(({ guard }) => guard);
  const bullets = new Map<Rule, Bullet[]>();
  const claim = (rule: Rule, bullet: Bullet) => bullets.set(rule, [...(bullets.get(rule) ?? []), bullet]);

  const ofGuards = guards
    .filter(({ scope }) => scope === "project")
    .flatMap((rule) => [...rule.formerTexts, rule.text].map((text) => [ruleKey(text), rule] as const));
  const known = new Map([...indexByText(rules), ...ofGuards]);
  let strangers: Bullet[] = [];
  for (const { file, block, rules: texts } of blocks) {
    for (const [position, text] of texts.entries()) {
      const rule = known.get(ruleKey(text));
      if (rule) claim(rule, { file, block, text, position });
      else strangers.push({ file, block, text, position });
    }
  }

  const missing = rules.flatMap((rule): Missing[] => {
    const { file } = rule;
    if (rule.status !== "active" || !file || bullets.has(rule) || rule.ended || rule.guard) return [];
    const isItsFile = (other: string) => identityOf(other) === identityOf(file);
    if ([...damage.keys()].some(isItsFile)) return [];
    const isItsBlock = (other: Bullet | FoundBlock) => other.block === rule.block && isItsFile(other.file);
    return [{ rule, file, hasBlock: blocks.some(isItsBlock), strangers: strangers.filter(isItsBlock) }];
  });
  const fates = missing.length > 0 ? explainMissing(place, missing) : [];
  for (const [index, fate] of fates.entries()) {
    const { rule } = missing[index] as Missing;
    if (fate === "deleted") Object.assign(rule, { ended: fate, absence: undefined });
    else if (typeof fate === "string") rule.absence = fate;
    else claim(rule, fate);
    strangers = strangers.filter((bullet) => bullet !== fate);
  }

  for (const bullet of strangers) {
    const { text, file, block } = bullet;
    const scope = isInside(place.project, file) ? "project" : "global";
    const rule = known.get(ruleKey(text)) ?? createRule({ text, scope, origin: "file", file, block }, rules);
    if (!bullets.has(rule)) rules.push(rule);
    known.set(ruleKey(text), rule);
    claim(rule, bullet);
  }
  for (const rule of rules) {
    if (rule.guard) settleGuard(place.project, rule, bullets.get(rule) ?? [], offer);
    else settle(rule, bullets.get(rule) ?? []);
  }
  const isVouched = (rule: Rule) => vouched.some(({ text }) => known.get(ruleKey(text)) === rule);
  const isDormant = (rule: Rule) => rule.origin === "file" && rule.absence !== undefined && !isVouched(rule);
  return {
    rules: rules.filter((rule) => !isDormant(rule)),
    dormant: rules.filter(isDormant),
    bullets,
    files,
    damage,
    guardDamage: offer.damage,
  };
}

/** A rule that stands in a file reaches the model, so it is active whatever the book said. */
function settle(rule: Rule, bullets: Bullet[]): void {
  const bullet = bullets.find(({ text }) => ruleKey(text) === ruleKey(rule.text)) ?? bullets[0];
  if (!bullet) {
    if (rule.ended) rule.status = "rejected";
    return;
  }
  if (rule.file || rule.status === "pending") {
    const home = bullets.find(({ file }) => file === rule.file) ?? bullet;
    Object.assign(rule, { file: home.file, block: home.block });
    reword(rule, bullet.text);
  }
  Object.assign(rule, { status: "active", absence: undefined });
}

/** A record in git speaks for a found rule while its bullet is there, or while its whole block is gone. */
function stillHolds(
  { text, file, block }: NewRule,
  place: Place,
  stored: StoredBook,
  { files, blocks }: { files: RuleFile[]; blocks: FoundBlock[] },
): boolean {
  const key = ruleKey(text);
  const alike = blocks.filter((found) => found.block === block);
  if (alike.some(({ rules }) => rules.some((rule) => ruleKey(rule) === key))) return true;
  const known = indexByText(stored.rules).get(key);
  // A block that was made after the wipe does not have it either.
  if (known?.absence === "wiped" || readLosses(place).includes(known?.id ?? ruleId(text))) return true;
  if (alike.some((found) => identityOf(found.file) === identityOf(file ?? ""))) return false;
  return isUnsaid(place, { files, rules: stored.rules.filter((rule) => rule !== known) }, text);
}

/** An entry follows the edit of its rule, but the evidence that it gives was for the old wording. */
const isEdited = (rule: Rule, given: NewRule) => rule.formerTexts.length > 0 && rule.source === given.source;

function withImports(stored: Rule[], imports: NewRule[]): Rule[] {
  const rules = [...stored];
  const known = indexByText(rules);
  for (const given of imports) {
    const rule = given.isRemoval ? rules.find(({ id }) => id === given.id) : known.get(ruleKey(given.text));
    if (!rule) {
      const created = createRule(given, rules);
      rules.push(created);
      if (!created.isRemoval) known.set(ruleKey(created.text), created);
    } else if (rule.origin === "file" && given.status === "active" && !isEdited(rule, given)) {
      const { id, text, formerTexts, status } = rule;
      Object.assign(rule, createRule(given, []), { id, formerTexts, status });
      reword(rule, text);
    }
  }
  return rules;
}

/** The blocks as they will be once the edits of a killed process are finished. */
function readBlocks(files: RuleFile[], { unfinished }: StoredBook) {
  const blocks: FoundBlock[] = [];
  const damage: Reading["damage"] = new Map();
  for (const file of files) {
    const found = findBlocks(file);
    if (!Array.isArray(found)) damage.set(file.path, found);
    else {
      const edits = found.length > 0 ? unfinished.filter((edit) => edit.file === file.path) : [];
      const finished =
        edits.length > 0 && findBlocks({ ...file, text: edits.reduce(applyEdit, file.text) ?? "" });
      blocks.push(...(Array.isArray(finished) ? finished : found));
    }
  }
  return { blocks, damage };
}
