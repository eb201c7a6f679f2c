import type { BulletEdit, Position } from "./bullet-edit.ts";
import { Bullets } from "./bullets.ts";
import { findInForce, findRefused, type InForce } from "./duplicates.ts";
import { RulebookError } from "./error.ts";
import { checkGuard } from "./guards/check.ts";
import { isSameGuard } from "./guards/guard.ts";
import { setGuard } from "./guards/reconcile.ts";
import type { Place } from "./place.ts";
import type { Reading } from "./reading.ts";
import {
  createRule,
  ERASED,
  indexByText,
  type NewRule,
  type Rule,
  reword,
  ruleKey,
  type Scope,
} from "./rule.ts";
import { clean, forgetWords } from "./wording.ts";

/** The rules of a project, and the operations on them. Nothing is written until `changeRules` saves it. */
export class Book {
  /** What the operations so far ask of the files. */
  readonly edits: BulletEdit[];
  readonly rules: Rule[];
  readonly #place: Place;
  readonly #reading: Reading;
  readonly #bullets: Bullets;
  readonly #now: string;

  constructor(place: Place, reading: Reading, now = new Date()) {
    this.rules = reading.rules;
    this.#place = place;
    this.#reading = reading;
    this.#bullets = new Bullets(place, reading);
    this.edits = this.#bullets.edits;
    this.#now = now.toISOString();
  }

  /** Why the file of shared guards cannot be read, if it cannot. */
  get guardDamage(): RulebookError | undefined {
    return this.#reading.guardDamage;
  }

  get(id: string): Rule {
    const rule = this.rules.find((rule) => rule.id === id.trim().toLowerCase() || rule.id === id);
    if (rule) return rule;
    throw new RulebookError("usage", `No rule has the ID ${id}. \`ochre rules\` lists them.`);
  }

  /** The rule that has, or once had, this wording. */
  find(text: string): Rule | undefined {
    return indexByText(this.rules).get(ruleKey(text));
  }

  findInForce(text: string): InForce | undefined {
    return findInForce(this.#place, this.#reading, text);
  }

  findRefused(text: string): Rule | undefined {
    return findRefused(this.rules, text);
  }

  /** Its place in its block, for `add` and `restore`. */
  positionOf(rule: Rule): number | undefined {
    return this.#reading.bullets.get(rule)?.[0]?.position;
  }

  /** Makes a rule pending, or brings the evidence of a known one up to date. A refused rule is returned as it is. */
  propose(given: NewRule): Rule {
    const text = clean(given.text);
    const byId = this.rules.find(({ id }) => id === given.id);
    const known = given.isRemoval ? byId : (this.find(text) ?? byId ?? this.findRefused(text));
    if (!known) return this.create({ ...given, text });
    if (known.status !== "rejected") this.judge(known.id, { ...given, text });
    return known;
  }

  /** Records what a test of `text` showed, if the rule still reads so. A simulation never outweighs a real test. */
  judge(id: string, { text, evidence, seen = "", quotes = [], example }: NewRule): void {
    const rule = this.get(id);
    const isWeaker =
      !evidence || (evidence === "simulated" && !["simulated", "none"].includes(rule.evidence));
    if (isWeaker || ruleKey(text) !== ruleKey(rule.text)) return;
    Object.assign(rule, { evidence, seen, example }, quotes.length > 0 && { quotes });
  }

  /** Puts a rule in force at the user's request, which overrules an earlier no. */
  add(given: NewRule, position?: Position): Rule {
    const text = clean(given.text);
    const rule = this.find(text) ?? this.create({ ...given, text });
    if (rule.status === "active") return rule;
    reword(rule, text);
    this.#activate(Object.assign(rule, createRule({ ...rule, ...given, text, id: rule.id }, [])), position);
    return rule;
  }

  /** Makes a rule pending at the user's request, which overrules an earlier no. An active one stays as it is. */
  request(given: NewRule): Rule {
    const text = clean(given.text);
    const rule = this.find(text) ?? this.create({ ...given, text });
    if (rule.status === "active") return rule;
    reword(this.reopen(rule.id), text);
    return this.setScope(rule.id, given.scope ?? rule.scope);
  }

  /** The rule that accepting this one would end. */
  predecessorOf({ replaces, contradicts }: Rule): Rule | undefined {
    return replaces === undefined ? this.rules.find(({ id }) => id === contradicts) : this.find(replaces);
  }

  /** Puts a pending rule in force, and ends the one that it replaces. */
  accept(id: string): Rule {
    const rule = this.#require(id, "pending");
    const old = this.predecessorOf(rule);
    const isStanding = old?.status === "active";
    const isChanged = isStanding ? ruleKey(old.text) !== ruleKey(rule.replaces ?? "") : !rule.isRemoval;
    if (rule.replaces && isChanged) {
      throw new RulebookError(
        "refused",
        `${rule.id} changes the rule "${rule.replaces}", which has since been reworded or removed. Nothing was changed. Put that rule back, or run the night again.`,
      );
    }
    if (rule.isRemoval) this.rules.splice(this.rules.indexOf(rule), 1);
    // The new rule goes in first, so that a block does not lose its place in the file by being empty for a moment.
    else this.#activate(rule, old?.text);
    if (isStanding) this.remove(old.id, rule.isRemoval ? "removed" : "replaced");
    return rule;
  }

  reject(id: string): Rule {
    return this.remove(this.#require(id, "pending").id, "rejected");
  }

  /** Takes a rule out of force for good, or refuses when this checkout cannot. */
  remove(id: string, ended: Rule["ended"] = "removed"): Rule {
    const rule = this.get(id);
    if (rule.status === "rejected") return rule;
    if (rule.status === "active") this.#bullets.rewrite(rule, undefined);
    rule.accepted = undefined;
    return Object.assign(rule, { status: "rejected", ended, endedAt: this.#now, absence: undefined });
  }

  /** Removes a rule and forgets its words, which it returns. It is still recognised when it is proposed again. */
  erase(id: string): string[] {
    const rule = this.remove(id);
    this.#bullets.eraseElsewhere(rule);
    const successors = this.rules.filter((other) => this.predecessorOf(other) === rule);
    return rule.sketches ? [] : forgetWords(rule, successors);
  }

  /** Writes an active rule that this checkout's file lacks into it again. */
  putBack(id: string): Rule {
    const rule = this.#require(id, "active");
    if (rule.absence) this.#bullets.write(rule);
    return Object.assign(rule, { absence: undefined });
  }

  /** Puts a rejected rule in force again, at its old place. */
  restore(id: string, position?: Position): Rule {
    const rule = this.#require(id, "rejected");
    this.#activate(rule, position);
    return rule;
  }

  /** Makes a rule pending again, whatever its status. */
  reopen(id: string): Rule {
    if (this.get(id).text === ERASED)
      throw new RulebookError(
        "refused",
        `${id} was deleted, and its words with it. \`ochre rules add\` adds it anew.`,
      );
    return Object.assign(this.remove(id), { status: "pending", ended: undefined, endedAt: undefined });
  }

  /** For a guard, the wording is its message. */
  edit(id: string, wording: string): Rule {
    const rule = this.#require(id, "pending", "active");
    if (rule.guard) {
      // An editor is opened on the whole text, which begins with what the guard stops.
      const opening = rule.text.slice(0, -rule.guard.message.length);
      const message = wording.startsWith(opening) ? wording.slice(opening.length) : wording;
      setGuard(rule, checkGuard({ ...rule.guard, message }));
      if (rule.status === "active") this.#switchOn(rule);
      return rule;
    }
    const text = clean(wording);
    const twin = this.find(text) ?? rule;
    if (twin !== rule || rule.isRemoval) {
      const why = rule.isRemoval ? "only removes another rule" : `would be the same as ${twin.id}`;
      throw new RulebookError("usage", `${rule.id} ${why}. Nothing was changed.`);
    }
    if (rule.status === "active") this.#bullets.rewrite(rule, text);
    reword(rule, text);
    return rule;
  }

  /** A project rule stands in the project's instruction file. The others are kept in the book alone. */
  setScope(id: string, scope: Scope): Rule {
    const rule = this.#require(id, "pending", "active");
    if (rule.scope === scope) return rule;
    if (rule.block === "skill" || rule.isRemoval) {
      const why = rule.isRemoval ? "only removes another rule" : `belongs to ${rule.file}`;
      throw new RulebookError("usage", `${rule.id} ${why}, so it has no other scope.`);
    }
    if (rule.status === "active") this.#bullets.rewrite(rule, undefined);
    const unwritten = { file: undefined, block: undefined, template: undefined, createdFolders: undefined };
    Object.assign(rule, unwritten, { scope, absence: undefined });
    // A found rule would end with its bullet.
    if (rule.origin === "file") rule.origin = "user";
    if (rule.status === "active") this.#bullets.write(rule);
    return rule;
  }

  /** A new pending rule, with no check for duplicates. */
  create(given: NewRule): Rule {
    const { dormant } = this.#reading;
    const twin = dormant.findIndex(({ text }) => ruleKey(text) === ruleKey(given.text));
    if (twin >= 0) dormant.splice(twin, 1);
    const rule = createRule({ proposedAt: this.#now, ...given, status: "pending" }, [
      ...this.rules,
      ...dormant,
    ]);
    this.rules.push(rule);
    return rule;
  }

  #require(id: string, ...statuses: Rule["status"][]): Rule {
    const rule = this.get(id);
    if (statuses.includes(rule.status)) return rule;
    throw new RulebookError("usage", `${rule.id} is ${rule.status}, not ${statuses.join(" or ")}.`);
  }

  #switchOn(rule: Rule): void {
    const { guard, accepted = [] } = rule;
    if (guard) rule.accepted = [...accepted.filter((version) => !isSameGuard(version, guard)), guard];
    this.#bullets.writeGuard(rule);
  }

  #activate(rule: Rule, position?: Position): void {
    if (rule.guard) this.#switchOn(rule);
    else this.#bullets.write(rule, position);
    Object.assign(rule, { status: "active", activatedAt: this.#now, ended: undefined, endedAt: undefined });
  }
}
