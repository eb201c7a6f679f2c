import { chmodSync, linkSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadedInstructions } from "@ochre/instruction-files/hosts";
import { addLesson, promoteEntry } from "@ochre/learnings-store";
import { changeRules, readBook } from "@ochre/rulebook";
import { adoptProposal, findBook, removeRules, undoAdoption } from "@ochre/skillopt-engine";
import { put } from "@ochre/testing";
import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { createRepository } from "./rule-book.ts";

const TOPICS = [
  "Deploy staging from the release_branch on Mondays, once the nightly backup has finished and been checked.",
  "Format SQL keywords in *upper case*, and put each joined table on a line of its own with a short alias.",
  "Translate every visible label through the message catalogue, including tooltips and the titles of dialogs.",
  "Rotate expiring certificates with the vault script rather than by copying files between the two servers.",
  "Compress photographs to WebP below two hundred kilobytes before anyone attaches them to a product page.",
  "Document each public function with one runnable example, which the continuous build then executes.",
  "Paginate long API responses by cursor, since numeric offsets skip rows while customers are still ordering.",
  "Encrypt exported spreadsheets with the finance key whenever they hold salaries, invoices or bank details.",
];
const prettify = (text) => format(text, { parser: "markdown", proseWrap: "always" });

async function promote({ workspace }, summary) {
  const { project, env } = workspace();
  const { id } = await addLesson({ type: "learning", summary }, { project, env });
  await promoteEntry({ project, env, id, kind: "workflow", rule: summary });
  return id;
}

test.each([
  ["on another branch", ["switch -c work", "add .", "commit -m rules", "switch main"], "switch work"],
  ["with the change stashed", ["stash -u"], "stash pop"],
])("%s, undo and remove refuse, and work once the rules are back", async (_, away, back) => {
  const repository = createRepository();
  const { run, git, stage, read } = repository;
  const entry = await promote(repository, TOPICS[0]);
  const id = await stage(TOPICS[1]);
  await run("sleep", "adopt");
  away.forEach(git);
  for (const args of [
    ["sleep", "undo"],
    ["rules", "remove", id],
    ["learn", "demote", entry],
  ])
    expect((await run(...args)).exitCode, args.join(" ")).toBe(2);
  git(back);
  await run("sleep", "undo");
  await run("learn", "demote", entry);
  expect(read()).toBe("# Shop\n");
});

test("a project that is a folder of its repository refuses an undo on another branch too", async () => {
  const { at, git, project } = createRepository();
  const { workspace } = at(dirname(put(join(project, "web", "CLAUDE.md"), "# Web\n")));
  for (const command of ["add .", "commit -m web", "switch -c work"]) git(command);
  await adoptProposal({ ...workspace(), only: (book) => [book.request({ text: TOPICS[0] }).id] });
  for (const command of ["add .", "commit -m rule", "switch main"]) git(command);
  await expect(undoAdoption(workspace())).rejects.toThrow(/the branch work has it/);
});

test("after a formatter, undo and demote remove their rules, and the entry keeps its status", async () => {
  const repository = createRepository();
  const { run, stage, read, path } = repository;
  const entry = await promote(repository, TOPICS[0]);
  await stage(TOPICS[1]);
  await run("sleep", "adopt");
  for (const name of ["CLAUDE.md", ".learnings/LEARNINGS.md"]) put(path(name), await prettify(read(name)));
  await run("learn", "demote", entry);
  await run("sleep", "undo");
  expect(read()).toBe("# Shop\n");
  expect(read(".learnings/LEARNINGS.md")).toMatch(/\*\*Status\*\*:\s+pending/);
});

test("a file keeps its hard link and its missing final newline, and a read-only one is refused", async () => {
  const repository = createRepository("# Shop");
  const { run, read, path } = repository;
  linkSync(path(), path("AGENTS.md"));
  const entry = await promote(repository, TOPICS[0]);
  const promoted = read();
  chmodSync(path(), 0o444);
  for (const args of [
    ["learn", "demote", entry],
    ["rules", "add", TOPICS[1]],
  ])
    expect((await run(...args)).error).toBe("read_only");
  expect([read(), (await run("rules")).rules.length]).toEqual([promoted, 1]);
  chmodSync(path(), 0o644);
  await run("learn", "demote", entry);
  expect([read(), read("AGENTS.md"), statSync(path()).nlink]).toEqual(["# Shop", "# Shop", 2]);
});

// Every write ends in a rename. The command dies just before the one that KILL_AT counts to, or whose file it names.
const KILLER = `const fs = require("node:fs/promises");
const { rename } = fs;
const at = process.env.KILL_AT;
let count = 0;
fs.rename = (from, to) =>
  String(++count) === at || to.endsWith("/" + at) ? process.kill(process.pid, "SIGKILL") : rename(from, to);
require("node:module").syncBuiltinESMExports();`;

test.concurrent.each([
  ["promote", true],
  ["demote", false],
])(
  "a %s that was killed before it reached the file does so when it is run again",
  async (action, isThere) => {
    const repository = createRepository();
    const { ochre, read, root, workspace } = repository;
    const id = isThere
      ? (await addLesson({ type: "learning", summary: TOPICS[5] }, workspace())).id
      : await promote(repository, TOPICS[5]);
    const env = { NODE_OPTIONS: `--require ${put(join(root, "killer.cjs"), KILLER)}`, KILL_AT: "CLAUDE.md" };
    expect((await ochre(["learn", action, id], { env })).signal).toBe("SIGKILL");
    expect([(await ochre(["learn", action, id])).exitCode, read().includes(TOPICS[5])]).toEqual([0, isThere]);
  },
);

const ACTIONS = [
  "add",
  "personal",
  "promote",
  "adopt",
  "adopt",
  "reject",
  "restore",
  "edit",
  "remove",
  "undo",
  "undo",
  "switch",
  "switch",
  "reformat",
  "kill",
];

/** The system under test beside its model: which rules are active, on which branch, and what `undo` takes next. */
function createWorld() {
  const repository = createRepository();
  const { workspace, git, stage, read, path, ochre } = repository;
  const killer = put(join(repository.root, "killer.cjs"), KILLER);
  git("branch other");
  const rules = [];
  const undoable = [];
  let branch = "main";
  let kills = 0;

  const change = async (operate) => changeRules(await findBook(workspace()), operate);
  const isInReach = (rule) => !rule.isActive || rule.isPersonal || rule.branch === branch;
  const activate = (rule) => Object.assign(rule, { isActive: true, branch });
  async function create(make, fields = {}) {
    const text = TOPICS[rules.length];
    if (!text) return undefined;
    await make(text);
    rules.push({ id: readBook(workspace()).find(text).id, text, branch, isActive: true, ...fields });
    return rules.at(-1);
  }
  async function addByHand(scope) {
    const only = (text) => (book) => [book.request({ text, scope }).id];
    const rule = await create((text) => adoptProposal({ ...workspace(), only: only(text) }), {
      isPersonal: scope === "personal",
    });
    if (rule) undoable.push(rule);
  }
  /** Succeeds exactly when this checkout can change the rule. */
  async function attempt(rule, action, then?) {
    if (isInReach(rule)) return action().then(then);
    await expect(action()).rejects.toThrow(/the branch .* has it/);
  }
  const undone = () => Object.assign(undoable.pop(), { isActive: false });

  const steps = {
    add: () => addByHand("project"),
    personal: () => addByHand("personal"),
    promote: () => create((text) => promote(repository, text)),
    async adopt() {
      const rule = await create((text) => stage(text).then(() => adoptProposal(workspace())));
      if (rule) undoable.push(rule);
    },
    reject: () => create(async (text) => removeRules(workspace(), [await stage(text)]), { isActive: false }),
    async restore(rule) {
      if (!rule || rule.isActive) return;
      await adoptProposal({ ...workspace(), only: (book) => [book.reopen(rule.id).id] });
      undoable.push(activate(rule));
    },
    edit: (rule) =>
      rule?.isActive &&
      attempt(rule, () => change((book) => book.edit(rule.id, `${rule.text} No exceptions.`))),
    remove: (rule) =>
      rule &&
      attempt(
        rule,
        () => removeRules(workspace(), [rule.id]),
        () => Object.assign(rule, { isActive: false }),
      ),
    undo: () => undoable.length > 0 && attempt(undoable.at(-1), () => undoAdoption(workspace()), undone),
    switch() {
      branch = branch === "main" ? "other" : "main";
      for (const command of ["add .", "commit --allow-empty -m work", `switch ${branch}`]) git(command);
    },
    reformat: async () => put(path(), await prettify(read())),
    /** Kills an undo, or an adoption if there is none to take back, and runs it again as its user would. */
    async kill(_rule, count) {
      const isUndo = undoable.length > 0 && isInReach(undoable.at(-1));
      const rule = isUndo ? undone() : await create(stage);
      if (!rule) return;
      if (!isUndo) undoable.push(rule);
      const args = ["sleep", isUndo ? "undo" : "adopt"];
      const { signal } = await ochre(args, {
        env: { NODE_OPTIONS: `--require ${killer}`, KILL_AT: `${1 + (count % 5)}` },
      });
      expect(git("status --porcelain --untracked-files=all")).not.toMatch(/^\?\? (?!\.learnings\/[\w.]+$)/m);
      if (!signal) return;
      kills++;
      expect((await ochre(args)).exitCode).toBe(0);
    },
  };
  return {
    countKills: () => kills,
    step: (action, count) => steps[action](rules[count % rules.length], count),
    async check(label) {
      const loaded = loadedInstructions("claude", { cwd: repository.project }).map(({ text }) => text);
      const received = [...loaded, ...(await repository.delivered())].join("\n");
      const book = readBook(await findBook(workspace()));
      expect(
        rules.map(({ id, text }) => [received.split(text.split(" ")[0]).length - 1, book.get(id).status]),
        label,
      ).toEqual(rules.map(({ isActive }) => (isActive ? [1, "active"] : [0, "rejected"])));
    },
  };
}

test("after any sequence of operations, exactly the rules that should be active reach the model, once each", async () => {
  const step = fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(1000));
  const options = { seed: Number(process.env.OCHRE_TEST_SEED ?? 13), numRuns: 3, unbiased: true };
  const sequences = fc.sample(fc.array(step, { minLength: 24, maxLength: 24 }), options);
  let kills = 0;
  for (const sequence of sequences) {
    const world = createWorld();
    for (const [index, [action, count]] of sequence.entries()) {
      await world.step(action, count);
      await world.check(sequence.slice(0, index + 1).join("; "));
    }
    kills += world.countKills();
  }
  expect(new Set(sequences.flat().map(([action]) => action))).toEqual(new Set(ACTIONS));
  expect(kills).toBeGreaterThan(0);
});
