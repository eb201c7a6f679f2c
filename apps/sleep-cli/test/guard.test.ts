import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { changeRules } from "@ochre/rulebook";
import { proposeGuard } from "@ochre/rulebook/guards";
import { setMorningNotice } from "@ochre/session-state";
import { put } from "@ochre/testing";
import { onSessionStart, onToolCall } from "@ochre/turn-policy";
import { expect, it } from "vitest";
import { withCli } from "./cli.ts";

const FORCE = ["--command", "git push --force", "--message", "Use --force-with-lease."];

it("adds, lists, pauses and removes a guard, and shows a broken file", async () => {
  const { json, ochre, project, home, env } = withCli();
  mkdirSync(join(home, ".codex"), { recursive: true });
  put(join(project, "AGENTS.md"), "# Shop\n");
  const call = { tool: "Bash", input: { command: "git push --force" } };
  const isStopped = () =>
    "stop" in onToolCall({ name: "test", env }, { session: { id: "a", cwd: project }, call });

  expect((await json(["guard", "add", "--command", "git push"])).exitCode).toBe(2);
  expect((await ochre(["guard", "add", ...FORCE])).stdout).toMatch(
    /In Codex.* it is delivered as a plain rule/,
  );
  const { id } = await json(["guard", "add", ...FORCE]);
  expect(isStopped()).toBe(true);
  expect((await json(["guard", "list"])).guards).toMatchObject([
    { id, scope: "project", status: "active", stops: 1 },
  ]);
  expect(await json(["guard", "pause"])).toMatchObject({ session: "a", paused: true });
  expect(isStopped()).toBe(false);
  await ochre(["guard", "resume"]);
  expect(isStopped()).toBe(true);
  const own = await json(["guard", "add", "--command", "pip", "--message", "Use uv.", "--scope", "personal"]);
  expect((await ochre(["guard", "list"])).stdout).toMatch(
    new RegExp(`For ${id}:\\n.*\\n  In Codex[^]*For ${own.id}:[^]*Codex.* misses this guard`),
  );
  for (const each of [id, own.id]) await ochre(["guard", "remove", each]);
  expect(isStopped()).toBe(false);

  await ochre(["guard", "add", ...FORCE]);
  const path = put(join(project, ".ochre", "guards.json"), { version: 1, guards: [{ command: "ls" }] });
  onToolCall({ name: "claude-code", env }, { session: { id: "b", cwd: project }, call });
  const { problems, hosts } = await json(["doctor"]);
  expect(hosts["claude-code"].last_failure.message).toContain(path);
  expect(problems.filter(({ problem }) => problem.includes(path))).toMatchObject([
    { problem: expect.stringContaining("needs a message") },
  ]);
});

it("takes back whatever was last put in force, and counts a guard's tokens where it has any", async () => {
  const { json, ochre, env } = withCli();
  const rule = await json(["rules", "add", "Store prices as cents."]);
  const guard = await json(["guard", "add", ...FORCE]);
  await ochre(["guard", "add", ...FORCE]);
  const undo = async () => (await ochre(["rules", "undo"])).stdout;
  const { stdout } = await ochre(["rules"]);
  const [total, ...each] = [...stdout.matchAll(/about (\d+) tokens/g)].map(([, count]) => Number(count));
  expect(each).toHaveLength(2);
  expect(total).toBe(each[0] + each[1]);

  const changed = await json(["guard", "add", ...FORCE.slice(0, 2), "--except=-n", "--scope", "personal"]);
  expect(changed).toMatchObject({ id: guard.id, except: "-n", message: guard.message });
  expect(await undo()).toContain("as it was before that change");
  expect((await json(["guard", "list"])).guards).toMatchObject([{ text: guard.text, scope: "project" }]);
  expect(await undo()).toContain(`Took back ${guard.id}:\n  This guard is off: "${guard.text}"`);
  expect((await json(["guard", "list"])).guards).toEqual([]);
  await ochre(["rules", "accept", guard.id]);
  expect(await undo()).toContain(`Took back ${guard.id}:`);
  expect(await undo()).toContain(`Took back ${rule.id}:\n  No longer in force: "${rule.text}"`);

  await ochre(["guard", "add", ...FORCE, "--scope", "personal"]);
  // Copilot enforces no guard, so it would be given this one as text.
  rmSync(env.COPILOT_HOME, { recursive: true });
  expect((await ochre(["rules"])).stdout).toMatch(/about 0 tokens.*personal; no tokens/s);
});

it("keeps a night's reason for a guard out of the list, and stops announcing the guard once it is settled", async () => {
  const { ochre, project, env } = withCli();
  const propose = (command) =>
    changeRules({ project, env }, (book) =>
      proposeGuard(book, { command, message: "Ask first." }, { seen: "It has not held." }),
    );
  const announced = () => {
    setMorningNotice(env, project, "A guard waits.", { announcesRules: true });
    return onSessionStart({ name: "test", env }, { session: { id: "a", cwd: project } }).notice ?? "";
  };
  const { id } = await propose("git push --force");
  const other = await propose("git reset");
  expect((await ochre(["rules"])).stdout).not.toContain("It has not held.");
  expect((await ochre(["rules", "show", id])).stdout).toContain("It has not held.");
  await ochre(["guard", "remove", other.id]);
  expect(announced()).toContain("A guard waits.");
  await ochre(["guard", "add", ...FORCE]);
  expect(announced()).not.toContain("A guard waits.");
});

it("tests a guard on recorded calls, with their branches, outcomes and objections", async () => {
  const { json, ochre, project, env } = withCli();
  let count = 0;
  const record = (type, content, gitBranch?) => {
    const timestamp = new Date(Date.UTC(2025, 0, 1, 9, count++)).toISOString();
    return JSON.stringify({
      type,
      uuid: `u${count}`,
      timestamp,
      cwd: project,
      gitBranch,
      message: { content },
    });
  };
  const run = (command, branch, error?) => {
    const id = `call${count}`;
    return [
      record("assistant", [{ type: "tool_use", id, name: "Bash", input: { command } }], branch),
      record("user", [{ type: "tool_result", tool_use_id: id, content: error ?? "ok", is_error: !!error }]),
    ];
  };
  const refusal =
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNot on main.";
  const lines = [
    record("user", "Ship the fix"),
    ...run("npm test", "main", "Exit code 1"),
    ...run("git push", "main", refusal),
    ...run("git push", undefined),
    ...run("npm test", "topic"),
    ...run("git push", "topic"),
    ...run("npm test | tail", "topic"),
    ...run("git push", "topic"),
    ...run("echo 'git push", "main"),
  ];
  put(join(env.CLAUDE_CONFIG_DIR, "projects", project.replace(/\W/g, "-"), "one.jsonl"), lines.join("\n"));

  const test = (...flags) => json(["guard", "test", "--command", "git push", ...flags]);
  expect(await test()).toMatchObject({ calls: 8, unparsed: 1, stopped: 4, objected: 1 });
  expect(await test("--branch", "main")).toMatchObject({ stopped: 1, unknown_branch: 1 });
  const { id } = await json([
    "guard",
    "add",
    "--command",
    "git push",
    "--unless",
    "npm test",
    "--message",
    "Test.",
  ]);
  const { stdout } = await ochre(["guard", "test", id]);
  expect(stdout).toContain(
    "stopped 3 of 8 recorded calls in 1 session. You had objected to at least 1 of them.",
  );
  expect(stdout).toContain("In 1 of the stops, `npm test` had run");
  expect(stdout).toContain("You objected: Not on main.");
});
