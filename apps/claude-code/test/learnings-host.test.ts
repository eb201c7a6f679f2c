import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { setMorningNotice } from "@ochre/session-state";
import {
  createHostSandbox,
  createRelease,
  createSandbox,
  describeHost,
  installPlugin,
  put,
  startClaudeTerminal,
} from "@ochre/testing";
import { beforeAll, expect, it, vi } from "vitest";

const SESSION = "11111111-1111-4111-8111-111111111111";
const FIX = "Run the migrations before the tests.";
const bash = (command) => ({ tool: "Bash", input: { command } });
const addNote = (summary) => `ochre learn add --type learning --summary '${summary}'`;
const count = (text, part) => text.split(part).length - 1;

describeHost("learnings in the real Claude Code", () => {
  let release: Awaited<ReturnType<typeof createRelease>>;
  beforeAll(async () => {
    release = await createRelease(join(createSandbox().root, "release"));
  });

  async function setUp() {
    const box = await createHostSandbox();
    const plugin = await installPlugin(box, release);
    put(join(box.project, "check.sh"), "echo 'Error: no such table: users' >&2; exit 1\n");
    const sent = () => box.model.requests.findLast(({ body }) => body.tools?.length).text;
    /** Makes the model call these tools in its next turn, and then say `closing`. */
    const script = (calls, closing = "ok") => {
      box.model.respond = ({ toolResults, body }) =>
        (body.tools?.length && calls[toolResults]) || { text: closing };
    };
    /** One headless turn in the default permission mode. Gives the calls that needed approval. */
    const turn = async (prompt, calls = [], ...args) => {
      script(calls);
      const flags = ["--output-format", "json", "--permission-mode", "manual", ...args];
      const { stdout } = await box.run("claude", [
        "-p",
        prompt,
        ...flags,
        "--allowedTools",
        "Bash(sh check.sh)",
      ]);
      return JSON.parse(stdout).permission_denials.map(({ tool_input }) => tool_input.command ?? tool_input);
    };
    const ochre = async (...args) =>
      JSON.parse((await box.run(join(plugin, "bin", "ochre"), [...args, "--json"])).stdout);
    return { ...box, sent, script, turn, ochre };
  }

  it("records a failure, recalls its fix in a new session, and promotes it at the third", async () => {
    const box = await setUp();
    const { turn, sent, ochre, project } = box;
    const fail = bash("sh check.sh");
    const before = readdirSync(project);
    await turn("Run the check", [fail, fail], "--session-id", SESSION);
    expect(count(sent(), "Ochre: if this failure")).toBe(1);
    expect(readdirSync(project)).toEqual(before);
    expect((await ochre("learn", "inbox")).signals).toMatchObject([{ kind: "error", session_id: SESSION }]);

    const add = `ochre learn add --type error --summary 'The check starts without tables' --command 'sh check.sh' --error 'Error: no such table: users'`;
    expect(await turn("Note it", [bash(add)], "--resume", SESSION)).toEqual([]);
    const [{ id }] = (await ochre("learn", "list")).entries;
    const resolve = bash(`ochre learn resolve ${id} --fix "${FIX}"`);
    expect(await turn("Fixed", [resolve, fail], "--resume", SESSION)).toEqual([]);
    expect(count(sent(), "Ochre learnings:")).toBe(1);
    expect((await ochre("learn", "list")).entries).toMatchObject([{ status: "resolved", count: 1 }]);

    await turn("Run the check", [fail]);
    expect(sent()).toContain(`Recorded fix: ${FIX}`);
    expect(existsSync(join(project, "TOOLS.md"))).toBe(false);

    box.script([fail], "turn-over");
    const claude = await startClaudeTerminal(box, ["--allowedTools", "Bash(sh check.sh)"]);
    expect(await claude.say("Run the check", "turn-over")).toMatch(/Ochre: .*TOOLS\.md/);
    expect(readFileSync(join(project, "TOOLS.md"), "utf8")).toContain(FIX);
    expect((await ochre("learn", "list")).entries).toMatchObject([{ status: "promoted", count: 3 }]);

    await turn("Hello");
    expect(count(sent(), FIX)).toBe(1);
  });

  it.each(["tail -20", "head"])("recalls a fix when `| %s` hides the failure", async (filter) => {
    const { turn, sent, ochre } = await setUp();
    const entry = ["--summary", "No tables", "--error", "no such table: users", "--fix", FIX];
    await ochre("learn", "add", "--type", "error", ...entry);
    expect(await turn("Run the check", [bash(`sh check.sh 2>&1 | ${filter}`)])).toEqual([]);
    expect(count(sent(), "records this failure")).toBe(1);
  });

  it("records unasked after the skill and on a later turn, and approves nothing else", async () => {
    const { turn, sent, ochre, root } = await setUp();
    const skill = { tool: "Skill", input: { skill: "ochre:learnings" } };
    const first = [skill, bash(addNote("Use pnpm; never npm && yarn."))];
    expect(await turn("No, use pnpm, not npm.", first, "--session-id", SESSION)).toEqual([]);
    expect(sent()).toContain("Ochre: this may be a correction");
    expect(sent()).toContain("Anti-drift");

    const elsewhere = join(root, "elsewhere");
    mkdirSync(elsewhere);
    const refused = [
      `${addNote("Chained")} && touch made`,
      `${addNote("Redirected")} > made`,
      'ochre learn add --type learning --summary "$(touch made)"',
      `${addNote("Elsewhere")} --project ${elsewhere}`,
      "ochre learn promote LRN-20260101-001",
      "ochre learn edit LRN-20260101-001 --summary Other",
      "ochre learn delete LRN-20260101-001",
      "ochre sleep run",
    ];
    const later = [
      `${addNote("Deploy only from main.")} --scope personal`,
      "ochre learn search pnpm",
      ...refused,
    ];
    expect(await turn("Go on", later.map(bash), "--resume", SESSION)).toEqual(refused);
    expect((await ochre("learn", "list")).entries).toMatchObject([
      { scope: "project" },
      { scope: "personal" },
    ]);
  });

  it("keeps an entry that the agent wrote into a worktree which is then removed", async () => {
    const { turn, ochre, run, project } = await setUp();
    const git = (line) => run("git", `-c user.name=test -c user.email=test@example.com ${line}`.split(" "));
    for (const line of ["init", "commit --allow-empty -m start", "worktree add linked"]) await git(line);
    const file_path = join(project, "linked", ".learnings", "ERRORS.md");
    const write = { tool: "Write", input: { file_path, content: "## [ERR-20260601-001] A row is lost\n" } };
    const calls = [write, bash("git worktree remove --force linked")];
    expect(await turn("Note it", calls, "--allowedTools", "Write", "Bash(git worktree *)")).toEqual([]);
    expect(existsSync(file_path)).toBe(false);
    expect((await ochre("learn", "list")).entries).toMatchObject([{ id: "ERR-20260601-001" }]);
  });

  it("gives a rule in AGENTS.md once, wherever a CLAUDE.md stops the host from reading that file", async () => {
    const { ochre, run, sent, project, home, env } = await setUp();
    const cwd = join(project, "src");
    mkdirSync(cwd);
    await run("git", ["init"]);
    const { id } = await ochre("learn", "add", "--type", "learning", "--summary", FIX);
    await ochre("learn", "promote", id);
    expect(readFileSync(join(project, "AGENTS.md"), "utf8")).toContain(FIX);
    for (const folder of [env.CLAUDE_CONFIG_DIR, home, project, cwd]) {
      const memory = put(join(folder, "CLAUDE.md"), "Be kind.\n");
      await run("claude", ["-p", "Hello"], { cwd });
      expect(count(sent(), FIX), folder).toBe(1);
      rmSync(memory);
    }
  });

  it("promotes what the agent records only when the user sees it, and notices rejections and interruptions", async () => {
    const box = await setUp();
    const { turn, sent, ochre, project, script } = box;
    const rule = "Sign every release tag.";
    const statusOfRule = async () => (await ochre("rules")).rules.map(({ status }) => status);
    for (const _ of [1, 2]) await ochre("learn", "add", "--type", "learning", "--summary", rule);
    await turn("Note it", [bash(addNote(rule))]);
    expect(await statusOfRule()).toEqual(["pending"]);

    const claude = await startClaudeTerminal(box, ["--allowedTools", "Bash(sh check.sh)"]);
    const input = { description: "Note", prompt: "You are the helper." };
    box.model.respond = ({ toolResults, body, userText }) => {
      if (userText.includes("<task-notification>")) return { text: "helper-done" };
      if (!body.tools?.length || toolResults > 0) return { text: "ok" };
      return userText.includes(input.prompt) ? bash(addNote(rule)) : { tool: "Agent", input };
    };
    await claude.say("Delegate it", "helper-done");
    expect([await statusOfRule(), (await ochre("learn", "list")).entries[0].count]).toEqual([["pending"], 4]);
    script([bash(addNote(rule))], "recorded");
    expect(await claude.say("Note it", "recorded")).toMatch(/Ochre: Promoted/);
    expect(readFileSync(join(project, "AGENTS.md"), "utf8")).toContain(rule);

    async function reject(reason, closing) {
      script([bash("touch made")]);
      await claude.submit("Make the file");
      await claude.waitFor("Do you want to proceed?");
      script([], closing);
      for (const key of ["Up", "Tab", reason, "Enter"]) {
        // The dialog ignores an answer that comes sooner than a person could give it.
        await setTimeout(700);
        await claude.press(key);
      }
      await claude.waitFor(new RegExp(`${closing}.* for \\d+s`, "s"));
    }
    await reject("Scratch files belong under tmp", "first-refusal");
    put(join(project, "check.sh"), "touch began; sleep 60\n");
    script([bash("sh check.sh")]);
    await claude.submit("Wait for the build");
    await vi.waitUntil(() => existsSync(join(project, "began")), 30_000);
    expect(sent()).toContain("Ochre: the reason that the user gave");
    await claude.press("Escape");
    await claude.waitFor("Interrupted");
    script([], "redirected");
    await claude.say("The build reports to the status page", "redirected");
    expect(sent()).toContain("Ochre: this may be a correction");
    await reject("Ask the owner of that folder", "second-refusal");
    await claude.exit();
    expect((await ochre("learn", "inbox")).signals.map(({ text }) => text)).toEqual([
      "Scratch files belong under tmp",
      "The build reports to the status page",
      "Ask the owner of that folder",
    ]);
  });

  it("leaves the user's own deny rule in force", async () => {
    const { turn, project } = await setUp();
    put(join(project, ".claude", "settings.json"), { permissions: { deny: ["Bash(ochre learn add *)"] } });
    expect(await turn("Note it", [bash(addNote("Denied"))])).toEqual([addNote("Denied")]);
    expect(existsSync(join(project, ".learnings"))).toBe(false);
  });

  it("lets stats give each reply to its mode, and count what learnings cost", async () => {
    const { turn, ochre } = await setUp();
    await turn("Hello", [], "--session-id", SESSION);
    for (const prompt of [
      "/caveman lite",
      "No, use pnpm, not npm.",
      "/caveman-commit",
      "Next",
      "stop caveman",
      "Bye",
    ])
      await turn(prompt, [], "--resume", SESSION);
    expect(await ochre("stats", "--all")).toMatchObject({
      by_mode: { off: { messages: 3 }, lite: { messages: 3 }, commit: { messages: 1 } },
      injected: { rules: { count: 1 }, learnings: { count: 2 } },
    });
  });

  it("shows the morning notice once, to the user alone, after a headless run has passed it by", async () => {
    const box = await setUp();
    setMorningNotice(box.env, box.project, "A proposal from the night is waiting.");
    await box.turn("Hello");
    box.script([], "turn-over");
    const first = await startClaudeTerminal(box);
    expect(await first.say("Hello", "turn-over")).toContain("A proposal from the night");
    const second = await startClaudeTerminal(box);
    expect(await second.say("Hello", "turn-over")).not.toContain("A proposal from the night");
    expect(box.model.requests.filter(({ text }) => text.includes("A proposal from the night"))).toEqual([]);
  });
});
