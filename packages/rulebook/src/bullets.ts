import { existsSync } from "node:fs";
import { isInside } from "@ochre/instruction-files";
import { chooseRuleFile } from "@ochre/instruction-files/hosts";
import type { BulletEdit, Position } from "./bullet-edit.ts";
import { Checkouts, worktreeName } from "./checkouts.ts";
import { RulebookError } from "./error.ts";
import { bookPaths, type Place } from "./place.ts";
import type { Reading } from "./reading.ts";
import type { Rule } from "./rule.ts";
import { fitForGit } from "./wording.ts";

/** Collects the file edits that operations on the book call for. */
export class Bullets {
  readonly edits: BulletEdit[] = [];
  readonly #place: Place;
  readonly #reading: Reading;

  constructor(place: Place, reading: Reading) {
    this.#place = place;
    this.#reading = reading;
  }

  /** Gives a rule its bullet, unless it belongs in the book alone. */
  write(rule: Rule, position?: Position): void {
    const { project, env } = this.#place;
    fitForGit(rule, this.#place);
    if (rule.scope === "project") rule.file ??= chooseRuleFile({ project, env });
    const { file, text, template } = rule;
    if (!file) {
      if (bookPaths(this.#place).project) return;
      throw new RulebookError(
        "usage",
        `A ${rule.scope} rule needs a book to be kept in: give env or stateDir.`,
      );
    }
    const damage = this.#reading.damage.get(file);
    if (damage) throw damage;
    const block = rule.block ?? "learned";
    if (block === "skill" && !existsSync(file))
      throw new RulebookError("refused", `${file} was moved or deleted. Put it back, or reject ${rule.id}.`);

    if (rule.activatedAt && isInside(project, file))
      rule.formerCommits = new Checkouts(project, file).commitsWith(rule);
    Object.assign(rule, { block, worktree: worktreeName(project) });
    this.edits.push({ file, block, to: text, position, template });
    this.#reading.bullets.set(rule, [{ file, block, text, position: Infinity }]);
  }

  /** Gives a guard its bullet, or brings up to date the one that came with it through git. */
  writeGuard(rule: Rule): void {
    if (this.#reading.bullets.get(rule)?.length) this.rewrite(rule, rule.text);
    else this.write(rule);
  }

  /** Gives every bullet of an active rule another text, or deletes it. */
  rewrite(rule: Rule, to: string | undefined): void {
    const bullets = this.#reading.bullets.get(rule) ?? this.#findElsewhere(rule);
    for (const { file, block, text } of bullets) {
      const maker = [rule, ...this.#reading.rules].find(
        (other) => other.file === file && other.createdFolders,
      );
      this.edits.push({
        file,
        block,
        from: text,
        to,
        template: maker?.template,
        createdFolders: maker?.createdFolders,
      });
    }
    const left = to === undefined ? [] : bullets.map((bullet) => ({ ...bullet, text: to }));
    this.#reading.bullets.set(rule, left);
  }

  /** Deletes a rule's bullets from the other worktrees' files too, committed or not. */
  eraseElsewhere(rule: Rule): void {
    const { file, block = "learned", text, formerTexts } = rule;
    if (!file || !isInside(this.#place.project, file)) return;
    for (const copy of new Checkouts(this.#place.project, file).copiesWith(rule))
      for (const from of [text, ...formerTexts]) this.edits.push({ file: copy, block, from });
  }

  /** A rule that another worktree has not committed can be changed from here. One in git cannot. */
  #findElsewhere(rule: Rule) {
    const { file, block = "learned", text, absence } = rule;
    // A guard can be switched off from any checkout.
    if (!file || absence === "wiped" || rule.guard) return [];
    const [damage] = this.#reading.damage.values();
    if (!absence && damage) throw this.#reading.damage.get(file) ?? damage;
    const checkouts = new Checkouts(this.#place.project, file);
    const [holder] = checkouts.branchesWith(rule);
    if (!holder) return checkouts.copiesWith(rule).map((copy) => ({ file: copy, block, text, position: 0 }));
    throw new RulebookError(
      "refused",
      `"${text}" is not in this checkout of ${file}, but ${holder} has it. Nothing was changed. Switch to the branch or apply the stash, and run this again.`,
    );
  }
}
