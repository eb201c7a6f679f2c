import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { changeRules, listRules, readBook } from "@ochre/rulebook";
import {
  proposeGuard,
  readStops,
  readUnparsed,
  requestGuard,
  sharedGuardsPath,
} from "@ochre/rulebook/guards";
import { createSandbox, put } from "@ochre/testing";
import { onPrompt, onToolCall, onToolDone, readDiagnostics, rulesPage } from "@ochre/turn-policy";
import { expect, it } from "vitest";

const FORCE = { command: "git push --force", message: "Use --force-with-lease." };
const bash = (command) => ({ tool: "Bash", input: { command } });

/** A user with a repository of their own, or with a clone of `origin`'s. */
function createUser(origin?) {
  const { project, env, home } = createSandbox();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.com", ...args], {
      cwd: project,
      env,
      stdio: "pipe",
    });
  const commit = () => [git("add", "-A"), git("commit", "-qm", "Change")];
  if (origin) git("clone", "-q", origin.project, ".");
  else [git("init", "-qb", "main"), put(join(project, "AGENTS.md"), "# Shop\n"), commit()];
  const place = { project, env };
  const host = { name: "claude-code", env, stateFolder: join(home, "modes"), asksUser: true };
  let sessions = 0;
  const eventOf = (call, session = {}) => ({
    session: { id: `s${sessions++}`, cwd: project, ...session },
    call: typeof call === "string" ? bash(call) : call,
  });
  return {
    ...{ project, home, place, host, git, commit },
    change: (operation) => changeRules(place, operation),
    add: (guard, about?) =>
      changeRules(place, (book) => {
        const rule = requestGuard(book, guard, about);
        return rule.status === "active" ? rule : book.accept(rule.id);
      }),
    tries: (call, session?) => onToolCall(host, eventOf(call, session)),
    ran: (call, session, failed?) => onToolDone(host, { ...eventOf(call, session), failed }),
    statuses: () => readBook(place).rules.map(({ status }) => status),
  };
}

it("stops a call, hands a third try to the user, and can be paused for one session", async () => {
  const { add, tries, host, project, place } = createUser();
  const { id } = await add(FORCE);
  const session = { id: "one", cwd: project };
  expect(tries("git push --force-with-lease", session)).toEqual({});
  for (const _ of [1, 2])
    expect(tries("git push -f", session)).toEqual({ stop: expect.stringContaining(FORCE.message) });
  expect(tries("git push -f", session)).toEqual({ ask: expect.stringContaining("/guards pause") });
  expect(tries("git push -f", { ...session, headless: true }).stop).toContain("ask the user");
  expect(readStops(place)).toEqual(Array(3).fill({ id, session: "one", at: expect.any(String) }));

  onPrompt(host, { session, text: "What does /guards pause do?" });
  expect(tries("git push -f", session).ask).toBeDefined();
  expect(onPrompt(host, { session, text: "/guards pause" }).answer).toContain("paused");
  expect(tries("git push -f", session)).toEqual({});
  expect(tries("git push -f").stop).toBeDefined();
  onPrompt(host, { session, text: "/ochre:guards resume" });
  expect(tries("git push -f", session)).not.toEqual({});
});

it("says how to allow new files, and then lets the agent go on working on its own", async () => {
  const { add, tries, project, statuses } = createUser();
  const guard = { path: "db/**", message: "Add a new migration." };
  const [old, fresh] = [put(join(project, "db", "1.sql"), ""), join(project, "db", "2.sql")];
  const writes = (file_path, id) => tries({ tool: "Write", input: { file_path } }, { id });
  await add(guard, { scope: "personal" });
  const remedy = expect.stringContaining("--existing");
  expect(writes(fresh, "one")).toEqual({ stop: remedy, notice: remedy });
  expect(writes(old, "two")).toEqual({ stop: expect.not.stringContaining("--existing") });

  expect((await add({ ...guard, existing: true })).scope).toBe("personal");
  expect(statuses()).toEqual(["active"]);
  expect(writes(fresh, "one")).toEqual({});
  put(fresh, "");
  expect(writes(fresh, "one")).toEqual({});
  expect([writes(old, "one"), writes(fresh, "two")]).toEqual(Array(2).fill({ stop: expect.any(String) }));
});

it("waits for a command to succeed after the last edit", async () => {
  const { add, tries, ran, project } = createUser();
  await add({ command: "git push", unless: "npm test", message: "Test first." });
  const session = { id: "one" };
  const edit = (file_path) => ({ tool: "Edit", input: { file_path } });
  const steps = [
    ["npm test", true, "stop"],
    ["npm test | tail", false, "stop"],
    ["cd . && npm test", false, undefined],
    ["git commit -m x > /tmp/log", false, undefined],
    [edit("/tmp/plan.md"), false, undefined],
    [edit(join(project, "a.ts")), false, "stop"],
    [{ tool: "Bash", input: { command: "npm test", run_in_background: true } }, false, "stop"],
    ["npm test", false, undefined],
    ["sed -i s/a/b/ a.ts", false, "stop"],
    ["npm test", false, undefined],
    ["npm test", true, "stop"],
  ];
  const verdicts = steps.map(([call, failed]) => {
    ran(call, session, failed);
    return Object.keys(tries("git push", session))[0];
  });
  expect(verdicts).toEqual(steps.map((step) => step[2]));
});

it("leaves switching guards to the user", async () => {
  const { add, change, tries, project, place } = createUser();
  const adding = "ochre guard add --tool WebFetch --message No";
  expect(tries(adding).ask).toBeDefined();
  expect(tries(adding, { headless: true }).stop).toContain("only the user");
  const { id, text } = await change((book) => proposeGuard(book, FORCE));
  await change((book) => book.add({ text, scope: "personal" }));
  expect([tries("git push -f"), tries("ochre rules undo")]).toEqual([{}, {}]);
  await add(FORCE);
  const changing = [
    `cd . && ochre guard remove ${id}`,
    "ochre guard pause",
    `node /opt/ochre.mjs rules remove ${id} --json`,
    `npx ochre rules edit ${id} Fine`,
    `skillopt-sleep adopt --only ${id}`,
    "ochre rules undo",
    "rm -r .ochre",
    { tool: "Write", input: { file_path: sharedGuardsPath(project) } },
  ];
  expect(changing.filter((call) => !tries(call).ask)).toEqual([]);
  const reading = [
    "ochre guard",
    `ochre guard test ${id}`,
    `ochre rules show ${id}`,
    "ochre guard add --help",
    "cat .ochre/guards.json > /tmp/a",
    "echo ochre guard pause",
  ];
  expect(reading.map((call) => tries(call))).toEqual(reading.map(() => ({})));
  const inCodex = { ...place, env: { ...place.env, CODEX_THREAD_ID: "a" } };
  await expect(changeRules(inCodex, (book) => book.remove(id))).rejects.toThrow("Only the user");
});

it("shares a guard through git, and enforces only the version that each user accepted", async () => {
  const author = createUser();
  const { id } = await author.add(FORCE);
  author.commit();
  const mate = createUser(author);
  const pull = () => [author.commit(), mate.git("pull", "-q")];
  expect([mate.statuses(), mate.tries("git push -f")]).toEqual([["pending"], {}]);
  await mate.change((book) => book.accept(id));
  expect(mate.tries("git push -f").stop).toContain(id);
  expect(String(mate.git("status", "--porcelain"))).toBe("");

  const path = sharedGuardsPath(author.project);
  put(path, `\uFEFF${readFileSync(path, "utf8").replace("push --force", "push").replaceAll("\n", "\r\n")}`);
  pull();
  expect([mate.statuses(), mate.tries("git push -f")]).toEqual([["pending"], {}]);
  await author.change((book) => book.accept(id));
  pull();
  await mate.change((book) => book.accept(id));
  expect(mate.tries("git push").stop).toBeDefined();

  const doubter = createUser(author);
  await doubter.change((book) => book.reject(id));
  expect([doubter.statuses(), String(doubter.git("status", "--porcelain"))]).toEqual([["rejected"], ""]);

  await author.change((book) => book.remove(id));
  expect(readdirSync(author.project).sort()).toEqual([".git", "AGENTS.md"]);
  expect(readFileSync(join(author.project, "AGENTS.md"), "utf8")).toBe("# Shop\n");
  const again = { command: "git push", message: "In other words." };
  expect((await author.change((book) => proposeGuard(book, again))).status).toBe("rejected");
  pull();
  expect([mate.statuses(), mate.tries("git push")]).toEqual([["rejected"], {}]);
});

it("holds after a stash, on another branch and in another work tree", async () => {
  const { add, change, git, commit, tries, home } = createUser();
  git("switch", "-qc", "topic");
  const { id } = await add({ command: "git commit", branch: "main", message: "Make a branch." });
  git("stash", "-u");
  git("switch", "-q", "main");
  expect(tries("git commit").stop).toBeDefined();
  git("switch", "-q", "topic");
  git("stash", "pop");
  commit();
  expect(tries("git commit")).toEqual({});
  git("worktree", "add", "-q", join(home, "second"), "main");
  expect(tries("git commit", { cwd: join(home, "second") }).stop).toBeDefined();
  git("switch", "-q", "--detach", "main");
  await change((book) => book.remove(id));
  expect(tries("git commit", { cwd: join(home, "second") })).toEqual({});
});

it("keeps personal and global guards out of the project, and out of its reach", async () => {
  const { add, change, tries, project, home, host, place } = createUser();
  const { id } = await add(FORCE, { scope: "global" });
  await add({ tool: "WebFetch", message: "Stay offline." }, { scope: "personal" });
  expect(existsSync(sharedGuardsPath(project))).toBe(false);
  expect(rulesPage(host, { session: { id: "a", cwd: project } })).toBeUndefined();
  expect(tries("git push -f", { cwd: home }).stop).toBeDefined();
  expect(tries({ tool: "WebFetch", input: {} }, { cwd: home })).toEqual({});
  put(sharedGuardsPath(project), { version: 1, guards: [{ id, command: "ls", message: "Mine now." }] });
  expect([tries("ls").stop, tries("git push -f").stop]).toEqual([undefined, expect.any(String)]);

  rmSync(sharedGuardsPath(project));
  await change((book) => book.edit(book.setScope(id, "project").id, "Ask first."));
  expect(tries("git push -f").stop).toContain("Ask first.");
  const hosts = [
    { name: "opencode", hasPlugin: true },
    { name: "codex", hasPlugin: false },
  ];
  const reach = listRules(place, hosts).find((rule) => rule.id === id).hosts;
  expect(reach.map(({ via }) => via)).toEqual(["guard", "file"]);
});

it("lets a call through when the file or the command cannot be read, and keeps a record", async () => {
  const { add, tries, project, host, place } = createUser();
  await add(FORCE);
  expect(tries("git push --force 'unclosed")).toEqual({});
  expect(readUnparsed(place)).toHaveLength(1);
  put(join(place.env.XDG_STATE_HOME, "ochre", "guard-index.json"), "{");
  expect(tries("git push --force").stop).toBeDefined();
  const path = put(sharedGuardsPath(project), "<<<<<<< HEAD");
  expect(tries("git push --force")).toEqual({});
  expect(readDiagnostics(host).lastFailure.message).toContain(path);
  await expect(add({ tool: "Task", message: "No." })).rejects.toThrow(path);
  expect(readFileSync(path, "utf8")).toBe("<<<<<<< HEAD");
});
