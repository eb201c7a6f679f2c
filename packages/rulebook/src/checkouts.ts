// When a rule is missing from its file, git tells whether the user took it out or it is just not checked out.
import { realpathSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { locateInGit, type PathInGit } from "@ochre/instruction-files/files";
import { listWorktrees } from "@ochre/instruction-files/project";
import { readLeniently } from "./read-leniently.ts";
import { type Rule, ruleKey } from "./rule.ts";
import { findBlocks } from "./rule-files.ts";

const REVISIONS = 200;
/** The longest that git takes from making a file to filling it. */
const WRITING_MS = 50;

/** The other versions of one file. Each is read when it is first asked for. */
export class Checkouts {
  readonly #project: string;
  readonly #route: string;
  readonly #git: PathInGit;
  #past?: [commit: string, keys: Set<string>][];
  #stored?: [name: string, keys: Set<string>][];

  constructor(project: string, file: string) {
    this.#project = project;
    this.#route = relative(project, file);
    this.#git = locateInGit(project, this.#route);
  }

  /** Whether the current branch has had the rule in a commit, since the rule last came into force. */
  wasCommittedHere(rule: Rule): boolean {
    this.#past ??= this.#readHistory("HEAD");
    return this.#past.some(([commit, keys]) => holds(keys, rule) && !rule.formerCommits?.includes(commit));
  }

  /** The commits of any branch that changed the file and have the rule. */
  commitsWith(rule: Rule): string[] {
    return this.#readHistory("--all").flatMap(([commit, keys]) => (holds(keys, rule) ? [commit] : []));
  }

  isTracked(): boolean {
    return this.#lines("ls-files", "--", this.#git.route).length > 0;
  }

  /**
   * Whether git wrote the file last, as `git restore` does. Deleting a new line by hand leaves the same bytes, but
   * git makes a new file and records its times in the index.
   */
  wasWrittenByGit(): boolean {
    const stats = statSync(join(this.#project, this.#route), { throwIfNoEntry: false });
    if (!stats || (stats.birthtimeMs > 0 && stats.mtimeMs - stats.birthtimeMs > WRITING_MS)) return false;
    const real = relative(realpathSync(this.#project), realpathSync(join(this.#project, this.#route)));
    const { route } = locateInGit(this.#project, real);
    const lists = (...command: string[]) => this.#lines(...command, "--", route).length > 0;
    return lists("ls-files") && !lists("diff-files", "--name-only");
  }

  /** The branches and stashes that have the rule. */
  branchesWith(rule: Rule): string[] {
    if (!this.#stored) {
      const branches = this.#lines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads");
      const stashes = this.#lines("stash", "list", "--format=%gd");
      const places = [
        ...branches.map((name) => ({ name: `the branch ${name}`, revision: `refs/heads/${name}` })),
        // A stash keeps untracked files in its third parent.
        ...stashes.flatMap((name) => [name, `${name}^3`].map((revision) => ({ name, revision }))),
      ];
      const versions = this.#read(places.map(({ revision }) => revision));
      this.#stored = places.map(({ name }, index) => [name, versions[index] ?? new Set()]);
    }
    return this.#stored.filter(([, keys]) => holds(keys, rule)).map(([name]) => name);
  }

  /** The other worktrees' copies of the file that have the rule. */
  copiesWith(rule: Rule): string[] {
    return listWorktrees(this.#project)
      .filter((worktree) => worktree !== this.#project)
      .map((worktree) => join(worktree, this.#route))
      .filter((path) => holds(keysOf(readLeniently(path)), rule));
  }

  #readHistory(from: string): [commit: string, keys: Set<string>][] {
    const commits = this.#lines("rev-list", `--max-count=${REVISIONS}`, from, "--", this.#git.route);
    return this.#read(commits).map((keys, index) => [commits[index] as string, keys]);
  }

  #read(revisions: string[]): Set<string>[] {
    if (revisions.length === 0) return [];
    const input = revisions.map((revision) => `${revision}:${this.#git.route}\n`).join("");
    const output = this.#git.ask(["cat-file", "--batch", "--follow-symlinks"], input) ?? Buffer.alloc(0);
    let offset = 0;
    return revisions.map(() => {
      const start = output.indexOf("\n", offset) + 1;
      // A header ends in the size of what follows it, unless nothing does.
      const size = / (\d+)\n$/.exec(output.toString("utf8", offset, start))?.[1];
      offset = size === undefined ? start : start + Number(size) + 1;
      return keysOf(output.toString("utf8", start, offset));
    });
  }

  #lines(...args: string[]): string[] {
    return (this.#git.ask(args) ?? "").toString().split("\n").filter(Boolean);
  }
}

/** A name for this worktree that a move of the main folder does not change. */
export const worktreeName = (project: string) =>
  statSync(join(project, ".git"), { throwIfNoEntry: false })?.isFile() ? basename(project) : "";

const holds = (keys: Set<string>, { text, formerTexts }: Rule) =>
  [text, ...formerTexts].some((wording) => keys.has(ruleKey(wording)));

function keysOf(text: string): Set<string> {
  const blocks = findBlocks({ path: "", text });
  return new Set(Array.isArray(blocks) ? blocks.flatMap(({ rules }) => rules.map(ruleKey)) : []);
}
