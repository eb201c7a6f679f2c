/** @module-tag slow */
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { changeRules, readBook } from "@ochre/rulebook";
import { recordGuardEvent } from "@ochre/rulebook/guards";
import { adoptProposal, readHoldings, undoAdoption, writeReportPage } from "@ochre/skillopt-engine";
import { put } from "@ochre/testing";
import { describe, expect, it } from "vitest";
import {
  bash,
  createHistoryNights,
  installing,
  miner,
  PNPM,
  stepping,
  unrelated,
} from "./scripted-history.ts";

const NPM = { tool: "Bash", arg: String.raw`\bnpm install` };
const GUARD = { command: "npm install", message: "Use pnpm add." };
const CHECKED = { applies: [{ tool: "Bash", arg: "pnpm add" }], breaks: [NPM] };
const obeying = (name) => [{ user: `Add ${name}` }, bash(`pnpm add ${name}`), { text: "Done." }];
const describing = (about) => ({
  describe: ({ items }) => ({ rules: items.map(({ n, rule }) => ({ n, ...(about[rule] ?? about) })) }),
});
const kinds = ({ changes }) => changes.map(({ kind, about }) => [kind, about]);

function createShop() {
  const nights = createHistoryNights();
  const { workspace, options } = nights;
  let made = 0;
  return {
    ...nights,
    addRules: (...texts) =>
      changeRules(workspace, (book) => texts.map((text) => book.add({ text }).id), { now: options.now() }),
    accept: (id) => adoptProposal({ ...workspace, only: [id], now: options.now() }),
    active: () => readBook(workspace).rules.flatMap(({ status, text }) => (status === "active" ? text : [])),
    recordMany(count, entries) {
      for (const end = made + count; made < end; made++) nights.record(`s${made}`, entries(`lib${made}`));
    },
    run: async (script, settings) =>
      (await nights.night({ backend: miner(script), settings: { lookback_hours: 0, ...settings } })).report,
  };
}

describe("a rule that was added by hand", () => {
  it("is counted before and after, gets a guard when it is still broken, and then holds", async () => {
    const shop = createShop();
    const script = describing({ ...CHECKED, guard: GUARD });
    shop.record("early", installing("zod", "No, use pnpm here."));
    shop.recordMany(2, installing);
    const [id] = await shop.addRules(PNPM);
    shop.passDays(7);
    shop.recordMany(3, obeying);
    shop.record("late", installing("ky", "I said pnpm."));
    shop.record("fork", unrelated("billing"), { forkOf: "late" });

    const report = await shop.run(script, { auto_adopt: true });
    expect(report.held).toMatchObject([
      {
        id,
        before: { sessions: 3, prompts: 4, applied: 3, broken: 3, said: 1 },
        after: { sessions: 4, prompts: 6, applied: 4, broken: 1, said: 1 },
        still_broken: true,
      },
    ]);
    expect(report.repeats.weeks.filter(({ repeats }) => repeats > 0)).toMatchObject([{ repeats: 1 }]);
    expect(report.changes).toMatchObject([
      {
        kind: "guard",
        about: PNPM,
        test: expect.stringMatching(/stopped 4 of 12 .* objected to at least 2/),
      },
    ]);
    await expect(adoptProposal(shop.workspace)).rejects.toThrow("No accepted proposal");
    expect(shop.active()).toEqual([PNPM]);
    const page = readFileSync((await writeReportPage(shop.workspace)).path, "utf8");
    expect(page).toMatch(/per 100 prompts[\s\S]*broken on 1 of 4 occasions[\s\S]*Too few sessions/);

    const guard = report.changes[0].id;
    await shop.accept(guard);
    shop.record("guarded", [
      { user: "Add ms" },
      { ...bash("npm install ms"), failed: true },
      bash("pnpm add ms"),
      { text: "Done." },
    ]);
    recordGuardEvent(shop.workspace, { id: guard, at: new Date().toISOString(), session: "guarded" });
    const held = { after: { applied: 5, broken: 1 }, stopped: 1, still_broken: false };
    expect(await shop.run(script)).toMatchObject({ held: [held], changes: [], spending: { calls: 1 } });
    expect(await shop.run(script)).toMatchObject({ held: [held], spending: { calls: 0 } });
    const holdings = () => readHoldings(shop.workspace, readBook(shop.workspace).rules);
    expect((await holdings()).get(id)).toMatchObject(held);

    await changeRules(shop.workspace, (book) => book.edit(id, "Add dependencies with `pnpm add`."));
    expect((await holdings()).size).toBe(0);
    expect((await shop.run(script)).held).toMatchObject([{ event: "reworded", after: { sessions: 0 } }]);
  });

  it("is judged by the miner where no check fits, and is offered in other words once", async () => {
    const shop = createShop();
    await shop.addRules(PNPM);
    shop.recordMany(2, obeying);
    shop.recordMany(2, installing);
    shop.record("said", installing("ky", "I said pnpm."));
    const script = (text) => ({
      ...describing({ applies: [{ tool: "Bash", arg: "npm" }] }),
      follow: ({ items }) => ({
        cases: items.map(({ n, steps }) => ({
          n,
          finding: steps.join().includes("pnpm") ? "kept" : "broken",
        })),
      }),
      compare: () => ({ same: [], reworded: [{ rule: 1, text }] }),
    });
    const report = await shop.run(script("To add a dependency, run pnpm add."));
    expect(report.held).toMatchObject([{ method: "model", after: { applied: 5, broken: 3 } }]);
    expect(kinds(report)).toEqual([["reword", PNPM]]);
    await changeRules(shop.workspace, (book) => book.reject(report.changes[0].id));
    shop.record("again", installing("qs", "Still pnpm."));
    expect((await shop.run(script("Only one package manager is allowed."))).changes).toEqual([]);
  });
});

it("sends no credential that was typed into a rule", async () => {
  const shop = createShop();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  put(shop.memory, "# Shop\n");
  await shop.addRules("Sort the imports.");
  put(shop.memory, readFileSync(shop.memory, "utf8").replace("- Sort", `- Log in with ${secret}.\n- Sort`));
  shop.record("said", installing("ky", "I said pnpm."));
  const backend = miner(describing({ applies: [NPM] }));
  const { report } = await shop.night({ backend });
  for (const kind of ["group", "describe", "follow", "compare"])
    expect(backend.sent(kind).join()).toContain("Log in with");
  expect(JSON.stringify([backend.calls, report])).not.toContain(secret);
});

describe("a guard for a lesson", () => {
  const stubborn = { step: () => stepping({ tool: "Bash", input: { command: "npm install x" } }) };

  it.each([
    ["that is ineffective", "", GUARD, 5, /mistake stayed/],
    ["that is already there", PNPM, GUARD, 5, /still had to repeat/],
    ["that would stop many calls that the user let pass", PNPM, GUARD, 8, undefined],
    ["that would stop nothing", PNPM, { ...GUARD, command: "yarn add" }, 5, undefined],
  ])("%s", async (_, instructions, guard, silent, reason) => {
    const shop = createShop();
    put(shop.memory, instructions);
    shop.recordLesson(silent);
    const report = await shop.run({ ...stubborn, ...describing({ guard }) }, { auto_adopt: true });
    expect(report.changes).toMatchObject(
      reason ? [{ kind: "guard", reason: expect.stringMatching(reason) }] : [],
    );
    expect(report.notes.some((note) => note.startsWith("No guard is proposed"))).toBe(!reason);
    expect(shop.active()).toEqual([]);
  });
});

describe("keeping the book small", () => {
  it("retires an unused rule, but none that is obeyed or whose use cannot be seen, and can be undone", async () => {
    const shop = createShop();
    const [UNUSED, UNSEEN] = ["Deploy with the blue script.", "Leave the vendor folder alone."];
    put(shop.memory, "# Shop\n");
    await shop.addRules(PNPM, UNUSED, UNSEEN);
    const before = readFileSync(shop.memory, "utf8");
    const script = describing({ [PNPM]: CHECKED, [UNUSED]: { applies: [{ tool: "Bash", arg: "deploy" }] } });
    // A call that no words follow is a use too.
    shop.recordMany(30, (name) => obeying(name).slice(0, -1));
    expect((await shop.run(script)).changes).toEqual([]);
    shop.passDays(61);
    expect((await shop.run(script)).changes).toEqual([]);
    shop.recordMany(1, (name) => obeying(name).slice(0, -1));
    const report = await shop.run(script, { auto_adopt: true });
    expect([kinds(report), shop.active().length]).toEqual([[["retire", UNUSED]], 3]);
    await shop.accept(report.changes[0].id);
    expect(shop.active()).toEqual([PNPM, UNSEEN]);
    await undoAdoption({ ...shop.workspace });
    expect(readFileSync(shop.memory, "utf8")).toBe(before);
  });

  it("retires a rule whose file or script is gone, but not one whose file has moved or never was", async () => {
    const shop = createShop();
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], {
        cwd: shop.project,
        env: shop.env,
      });
    const needs = {
      "old.md": "path",
      seed: "script",
      "moved.md": "path",
      "never.md": "path",
      lint: "script",
    };
    const rules = Object.keys(needs).map((name) => `Use ${name}.`);
    put(join(shop.project, "package.json"), { scripts: { seed: "a", lint: "b" } });
    for (const name of ["old.md", "docs/moved.md"]) put(join(shop.project, name), "text");
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "Start"],
    ])
      git(...args);
    git("rm", "-q", "old.md");
    put(join(shop.project, "package.json"), { scripts: { lint: "b" } });
    await shop.addRules(...rules);
    shop.recordMany(1, obeying);
    const script = describing({ needs: Object.entries(needs).map(([name, kind]) => ({ kind, name })) });
    const report = await shop.run(script);
    expect(kinds(report)).toEqual(rules.slice(0, 2).map((rule) => ["retire", rule]));

    await shop.accept(report.changes[0].id);
    await undoAdoption(shop.workspace);
    shop.recordMany(1, obeying);
    put(join(shop.project, "never.md"), "text");
    expect((await shop.run(script)).changes).toEqual([]);
    rmSync(join(shop.project, "never.md"));
    expect(kinds(await shop.run(script))).toEqual([["retire", "Use never.md."]]);
  });

  it("merges twins without losing both, and replaces a rule only for a later remark", async () => {
    const shop = createShop();
    const rules = [
      "Sort the imports.",
      "Keep imports in order.",
      "Pin versions.",
      "Use exact versions.",
      "Use yarn.",
    ];
    shop.record("earlier", installing("ky", "Try pnpm."));
    await shop.addRules(...rules);
    shop.record("later", installing("zod", "We have moved to pnpm."));
    const pairs = [
      [2, 1],
      [3, 4],
      [4, 3],
    ];
    const report = await shop.run({
      group: () => ({ lessons: [] }),
      compare: ({ prompt }) => ({
        same: pairs.map(([rule, keep]) => ({ rule, keep })),
        reversed: prompt.includes("Try pnpm") ? [] : [{ rule: 5, remark: 1, text: PNPM }],
      }),
    });
    expect(report.changes).toMatchObject([
      { kind: "merge", about: rules[1] },
      { kind: "replace", about: rules[4], text: PNPM, quotes: [{ text: "We have moved to pnpm." }] },
    ]);
    for (const { id } of report.changes) await shop.accept(id);
    expect(shop.active()).toEqual([rules[0], rules[2], rules[3], PNPM]);
  });

  it.each([
    ["no longer needs", "pnpm add x", [["retire", PNPM]]],
    ["still needs", "npm install x", []],
  ])("replays a rule that the model %s", async (_, command, expected) => {
    const shop = createShop();
    shop.recordLesson();
    await shop.accept((await shop.run()).rules[0].id);
    shop.passDays(61);
    const step = ({ instructions }) => {
      expect(instructions).not.toContain(PNPM);
      return stepping({ tool: "Bash", input: { command } });
    };
    shop.recordMany(1, obeying);
    const report = await shop.run({ step });
    expect([kinds(report), report.spending.calls <= 30]).toEqual([expected, true]);
    expect(report.spending).toMatchObject({
      failed_calls: 0,
      calls_by_purpose: { replay: expect.toSatisfy((n) => n >= 6) },
    });
    shop.recordMany(1, obeying);
    expect((await shop.run({ step })).spending.calls_by_purpose.replay).toBe(0);
  });

  it("lets a verified rule displace the weakest of a full block, but only by the user's choice", async () => {
    const shop = createShop();
    const rules = Array.from({ length: 30 }, (_, index) => `Check item${index}x.`);
    const add = (text, index) => ({ text, evidence: index >= 5 && index <= 7 ? "none" : "verified" });
    await changeRules(shop.workspace, (book) => rules.map(add).map((rule) => book.add(rule)));
    // Of the three that are unverified, the use of one cannot be seen, one is in use and one is not.
    const applying = (arg) => ({ applies: [{ tool: "Bash", arg }] });
    shop.recordMany(1, unrelated);
    await shop.run(describing({ [rules[6]]: applying("git"), [rules[7]]: applying("deploy") }));
    shop.recordLesson();
    const group = ({ items }) => ({ lessons: [{ wish: "pnpm", remarks: items.map(({ n }) => n) }] });
    const report = await shop.run({ group }, { auto_adopt: true });
    expect(report).toMatchObject({
      accepted: false,
      rules: [{ evidence: "verified", edit: { anchor: rules[7] } }],
    });
    expect(shop.active()).toEqual(rules);
    await shop.accept(report.rules[0].id);
    expect(shop.active()).toEqual([...rules.toSpliced(7, 1), PNPM]);
  });

  it("stays within a quiet night's calls with thirty rules to judge, and reaches them all in turn", async () => {
    const shop = createShop();
    await shop.addRules(...Array.from({ length: 30 }, (_, index) => `Check item${index}x.`));
    const script = describing({ applies: [NPM] });
    const judged = [];
    for (const _ of [1, 2, 3, 4, 5]) {
      shop.recordMany(1, installing);
      const { spending, held } = await shop.run(script);
      expect(spending.calls).toBeLessThanOrEqual(30);
      judged.push(held.filter(({ after }) => after.applied > 0).length);
    }
    expect(judged).toEqual([6, 12, 18, 24, 30]);
  });
});
