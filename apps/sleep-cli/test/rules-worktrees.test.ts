import { spawnSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { addLesson } from "@ochre/learnings-store";
import { ruleId } from "@ochre/rulebook";
import { projectStateFolder } from "@ochre/session-state";
import { createSandbox, put, restoreRelease, sharedBundle } from "@ochre/testing";
import { expect, test } from "vitest";
import { withCli } from "./cli.ts";
import { CENTS, createRepository, LINT, PNPM } from "./rule-book.ts";

function withWorktree() {
  const main = createRepository();
  main.git("worktree add ../second");
  return { main, second: main.at(join(main.home, "second")) };
}

test("worktrees share proposals, personal rules and the undo, and a forced removal loses none", async () => {
  const { main, second } = withWorktree();
  await main.stage(PNPM);
  expect((await second.run("sleep", "adopt")).updated_paths).toEqual([second.path()]);
  expect([main.read(), await main.delivered()]).toEqual(["# Shop\n", [PNPM]]);
  expect((await main.run("sleep", "undo")).updated_paths).toEqual([second.path()]);
  expect(second.read()).toBe("# Shop\n");

  const uncommitted = (await second.run("rules", "add", LINT)).id;
  await second.run("rules", "add", "Answer briefly.", "--scope", "personal");
  const pending = await second.stage(CENTS);
  main.git("worktree remove --force ../second");
  expect(await main.delivered()).toEqual([LINT, "Answer briefly."]);
  await main.run("rules", "accept", uncommitted, pending);
  expect(main.read()).toContain(`- ${LINT}\n- ${CENTS}\n`);
  expect(await main.delivered()).toEqual(["Answer briefly."]);
});

test("the bank, the pending rules and the undo are the same in a worktree and after a move", async () => {
  const box = withCli(restoreRelease(createSandbox()));
  const main = createRepository(readFileSync(join(box.project, "CLAUDE.md"), "utf8"), box);
  main.git("worktree add ../second");
  const stateOf = async ({ run }) => {
    const { night, banked_tasks } = await run("sleep", "status");
    return { night, banked_tasks, pending: (await run("review")).rules.map(({ text }) => text) };
  };
  await main.stage(LINT);
  await main.run("sleep", "adopt");
  await main.stage(CENTS);
  const before = await stateOf(main);
  expect([before.banked_tasks > 0, before.pending.includes(CENTS)]).toEqual([true, true]);
  expect(await stateOf(main.at(join(main.home, "second")))).toEqual(before);

  renameSync(main.project, join(main.home, "store"));
  const moved = main.at(join(main.home, "store"));
  expect(await stateOf(moved)).toEqual(before);
  expect((await moved.run("sleep", "undo")).edits).toMatchObject([{ content: LINT }]);
  await moved.run("sleep", "adopt");
  const memory = moved.read() + moved.read("AGENTS.md");
  expect([memory.includes(LINT), memory.includes(CENTS)]).toEqual([false, true]);
});

test("a rule that version 0.1.0 promoted is delivered after a generator wipes its block", async () => {
  const { project, exec } = withCli(restoreRelease(createSandbox()));
  put(join(project, "AGENTS.md"), "# Generated\n");
  const input = JSON.stringify({ session_id: "a", source: "startup", cwd: project });
  const { stdout } = await exec("node", [join(await sharedBundle("claude-code"), "session-start.cjs")], {
    input,
  });
  expect(stdout.split("Run the migrations before the seed script.")).toHaveLength(2);
  expect(JSON.parse(stdout).systemMessage).toMatch(/gone from .*AGENTS\.md/);
});

test("a promoted rule that its author makes personal does not reach a teammate", async () => {
  const author = createRepository();
  const { id } = await author.run("learn", "add", "--type", "learning", "--summary", PNPM);
  await author.run("learn", "promote", id, "--kind", "workflow");
  await author.run("rules", "scope", ruleId(PNPM), "personal");
  for (const command of ["add .", "commit -m lesson", "clone . ../clone"]) author.git(command);
  expect([await author.delivered(), await author.at(join(author.home, "clone")).delivered()]).toEqual([
    [PNPM],
    [],
  ]);
});

test("removing a committed rule names the worktree that still has it", async () => {
  const { run, git, home } = createRepository();
  const { id } = await run("rules", "add", PNPM);
  for (const command of ["commit -am rule", "worktree add ../second"]) git(command);
  expect((await run("rules", "remove", id)).notes[0]).toContain(join(home, "second"));
});

test("deleting an entry reaches another worktree's file, and a global one reaches another project's nights", async () => {
  const { run, git, home, at, workspace } = createRepository();
  const holders = (text) => spawnSync("grep", ["-rli", "--exclude-dir=.git", text, home]).stdout.toString();
  const learn = async (summary, scope) => {
    const { id } = await run("learn", "add", "--type", "learning", "--summary", summary, "--scope", scope);
    await run("learn", "promote", id, "--kind", "workflow");
    return id;
  };
  const shared = await learn(CENTS, "project");
  for (const command of ["add .", "commit -m rule", "worktree add ../second", "init ../other"]) git(command);
  const other = at(join(home, "other"));
  await other.stage(PNPM, {}, { "report.md": `You said: ${PNPM}` });
  put(join(other.workspace().stateDir, "originals", "0.md"), PNPM);
  put(join(workspace().stateDir, "originals", "0.md"), CENTS);
  put(join(projectStateFolder(workspace().env, other.project), "harvest-cache.json"), `0 ["${PNPM}"]`);
  for (const id of [shared, await learn(PNPM, "global")]) await run("learn", "delete", id);
  expect([holders("whole cents"), holders("with pnpm")]).toEqual(["", ""]);
});

test("a night's rule loses addresses and home folders on its way into git, and only then", async () => {
  const { run, stage, read } = createRepository();
  const text = "Send the reports in /home/ann/out to ann@shop.io.";
  const id = await stage(text);
  expect((await run("rules", "accept", id, "--scope", "personal")).text).toBe(text);
  await run("rules", "scope", id, "project");
  expect(read()).toContain("- Send the reports in ~/out to [EMAIL].");
});

test("a teammate's promotion survives a generator, and ends when it is removed or demoted", async () => {
  const author = createRepository();
  const entries = [];
  const { project, env } = author.workspace();
  for (const summary of [PNPM, LINT, LINT, LINT])
    entries.push((await addLesson({ type: "learning", summary }, { project, env, unattended: true })).id);
  await author.run("learn", "promote", entries[0]);
  // The second is accepted in a review, and once more after an undo.
  for (const action of [["accept", ruleId(LINT)], ["undo"], ["accept", ruleId(LINT)]]) {
    await author.run("rules", ...action);
    expect(author.read(".learnings/LEARNINGS.md").includes(`Rule: ${LINT}`)).toBe(action.length > 1);
  }
  for (const command of ["add .", "commit -m rules", "clone . ../clone"]) author.git(command);
  const clone = author.at(join(author.home, "clone"));
  expect(await clone.delivered()).toEqual([]);
  clone.rewrite(() => "# Generated\n");
  expect(await clone.delivered()).toEqual([PNPM, LINT]);
  const { rules } = await clone.run("rules");
  expect((await clone.run("rules", "edit", rules[0].id, "Use pnpm alone.")).seen).toMatch(/^reworded/);
  await clone.run("rules", "remove", rules[0].id);
  expect(await clone.delivered()).toEqual([LINT]);
  await clone.run("learn", "demote", entries[1]);
  expect(await clone.delivered()).toEqual([]);
  expect((await clone.run("learn", "list")).entries.map(({ status }) => status)).toEqual([
    "pending",
    "pending",
  ]);
});
