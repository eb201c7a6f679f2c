import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describeHost, put } from "@ochre/testing";
import { expect, it, vi } from "vitest";
import { bash, calling, rulesIn, withOpencode } from "./rig.ts";

const learn = (input) => ({ tool: "ochre_learn", input });
const results = ({ body }) =>
  body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
const FIX = "Run the migrations before the tests.";

describeHost("learnings in the real opencode", () => {
  const rig = withOpencode();
  const inbox = async (project) =>
    (await rig.ochre(project, "learn", "inbox")).signals.map(({ kind, session_id }) => [kind, session_id]);
  async function work(project, ...calls) {
    rig.box.model.respond = calling("Work", ...calls);
    const chat = await rig.server.open(project);
    return { chat, request: await rig.ask(chat, "Work on it") };
  }

  it("gives the guide to learnings through its tool", async () => {
    const { request } = await work(rig.newProject(), learn({ action: "help" }));
    expect(results(request)[0]).toContain("## When to record");
  });

  it("records a failure with its tool, brings the fix back, and promotes it the third time", async () => {
    const project = rig.newProject();
    const events = await rig.server.listen(project);
    put(join(project, "test.sh"), "echo 'Error: no such table: users' >&2; exit 3");
    const error = "Error: no such table: users";
    const lesson = { type: "error", summary: "--tests start without tables", command: "sh test.sh", error };
    const first = await work(project, bash("sh test.sh"), learn({ action: "add", ...lesson, rule: FIX }));
    const [failure, added] = results(first.request);
    expect(failure).toMatch(/no such table.*record it with the ochre_learn tool/s);
    expect(await inbox(project)).toEqual([["error", first.chat.id]]);

    const [id] = /ERR-\d+-\w+/.exec(added);
    const resolved = await work(
      project,
      learn({ action: "resolve", id, fix: FIX }),
      learn({ action: "search", query: "tables" }),
    );
    expect(results(resolved.request)).toEqual([
      expect.stringContaining("Resolved"),
      expect.stringContaining(lesson.summary),
    ]);
    expect(results((await work(project, bash("sh test.sh"))).request)[0]).toContain(FIX);
    expect(existsSync(join(project, "AGENTS.md"))).toBe(false);
    await work(project, bash("sh test.sh"));
    await vi.waitFor(
      () => expect(events.find(({ type }) => type === "tui.toast.show").properties.message).toContain(id),
      30_000,
    );
    expect((await work(project)).request.text.split(FIX)).toHaveLength(2);
  });

  it("recalls a fix when a pipe hides the failure", async () => {
    const project = rig.newProject();
    put(join(project, "test.sh"), "echo 'Error: no such table: users' >&2; exit 3");
    const entry = ["--type=error", "--summary=No tables", "--error=no such table: users", `--fix=${FIX}`];
    await rig.ochre(project, "learn", "add", ...entry);
    expect(results((await work(project, bash("sh test.sh 2>&1 | tail -5"))).request)[0]).toContain(FIX);
    expect(await inbox(project)).toEqual([]);
  });

  it("reports a tool that throws once, and keeps its fix beside it", async () => {
    const project = rig.newProject();
    const read = { tool: "read", input: { filePath: join(project, "settings.toml") } };
    const [error] = results((await work(project, read)).request)[0].split("\n");
    const fix = "Copy settings.example.toml first.";
    await rig.ochre(
      project,
      "learn",
      "add",
      "--type=error",
      "--summary=No settings",
      "--command=read",
      `--error=${error}`,
      `--fix=${fix}`,
    );
    const { chat, request } = await work(project, read, bash("true"));
    expect(results(request)[0].split(fix)).toHaveLength(2);
    await rig.ask(await chat.fork(), "Go on");
    expect(await inbox(project)).toHaveLength(2);
    expect((await rig.ochre(project, "learn", "list")).entries[0].count).toBe(2);
  });

  it("takes no denial, rejection, abort or mistake in recording for a failure, and keeps what the user then says", async () => {
    const project = rig.newProject();
    put(join(project, "opencode.json"), { permission: { bash: { "rm *": "deny", "mv *": "ask" } } });
    const events = await rig.server.listen(project);
    const { chat, request } = await work(project, bash("rm x"), learn({ action: "add" }));
    expect(results(request)).toEqual([
      expect.stringContaining("prevents you"),
      expect.stringContaining("--type"),
    ]);

    rig.box.model.respond = calling("Move", bash("mv a b"));
    const rejected = chat.say("Move it");
    const asked = await vi.waitUntil(() => events.find(({ type }) => type === "permission.asked"), 30_000);
    await chat.post(`permissions/${asked.properties.id}`, { response: "reject" });
    await rejected;

    rig.box.model.respond = calling("Wait", bash("touch began; sleep 60"));
    const aborted = chat.say("Wait a minute");
    await vi.waitUntil(() => existsSync(join(project, "began")), 30_000);
    await chat.post("abort", {});
    await aborted;
    const after = await rig.ask(chat, "The build reports to the status page");
    expect(results(after)).toHaveLength(4);
    expect(after.userText).toContain("Ochre: this may be a correction");

    rig.box.model.respond = calling("Rename", bash("mv c d"));
    const explained = rig.ask(chat, "Rename it");
    const again = await vi.waitUntil(
      () => events.filter(({ type }) => type === "permission.asked")[1],
      30_000,
    );
    const reply = { reply: "reject", message: "Git has to know of renames" };
    await rig.server.call(`/permission/${again.properties.id}/reply`, reply, project);
    expect(results(await explained).at(-1)).toContain("Ochre: the reason that the user gave");
    await rig.ask(chat, "Thanks");
    expect(
      (await rig.ochre(project, "learn", "inbox")).signals.map(({ kind, text }) => [kind, text]),
    ).toEqual(
      ["Wait a minute", "The build reports to the status page", reply.message].map((text) => [
        "correction",
        text,
      ]),
    );

    for (const command of ["ochre learn edit A --rule B", "ochre learn allow A", "ochre rules undo"]) {
      const seen = events.length;
      rig.box.model.respond = calling("Overrule", bash(command));
      const other = await rig.server.open(project);
      const stopped = other.say("Overrule me");
      const { properties } = await vi.waitUntil(
        () => events.slice(seen).find(({ type }) => type === "permission.asked"),
        30_000,
      );
      expect(properties.patterns).toEqual([command]);
      await other.post(`permissions/${properties.id}`, { response: "reject" });
      await stopped;
    }
  });

  it("promotes a personal lesson with a toast, and leaves a subagent's promotion pending", async () => {
    const project = rig.newProject();
    const events = await rig.server.listen(project);
    const summary = "Keep replies to one screen.";
    const record = learn({ action: "add", type: "learning", summary, scope: "personal" });
    const rules = async () => (await rig.ochre(project, "rules")).rules;
    for (const _ of [1, 2])
      await rig.ochre(project, "learn", "add", "--type=learning", `--summary=${summary}`, "--scope=personal");
    const input = { description: "Note", prompt: "You are the helper.", subagent_type: "general" };
    const scripts = [calling("Delegate", { tool: "task", input }), calling("helper", record)];
    rig.box.model.respond = (request) => scripts.map((script) => script(request)).find(Boolean);
    await (await rig.server.open(project)).say("Delegate it");
    expect(await rules()).toMatchObject([{ status: "pending" }]);
    await work(project, record);
    expect(await rules()).toMatchObject([{ status: "active", scope: "personal" }]);
    await vi.waitFor(
      () =>
        expect(events.findLast(({ type }) => type === "tui.toast.show").properties.message).toContain(
          summary,
        ),
      30_000,
    );
    expect(existsSync(join(project, ".learnings"))).toBe(false);
  });

  it("files a subagent's failure and a time-out under the user's session", async () => {
    const project = rig.newProject();
    const input = {
      description: "Look",
      prompt: "No, that's wrong. Use pnpm, not npm.",
      subagent_type: "general",
    };
    const scripts = [
      calling("Work", { tool: "task", input }, bash("sleep 9", { timeout: 50 })),
      calling("pnpm", bash("ls nope")),
    ];
    rig.box.model.respond = (request) => scripts.map((script) => script(request)).find(Boolean);
    const chat = await rig.server.open(project);
    await chat.say("Work on it");
    expect(await inbox(project)).toEqual([
      ["error", chat.id],
      ["error", chat.id],
    ]);
  });

  it("puts ochre on the agent's PATH, where a session counts once, and recalls the lesson", async () => {
    const project = rig.newProject();
    const add = bash("ochre learn add --type learning --summary 'This project uses pnpm.'");
    await work(project, add, add);
    expect(readFileSync(join(project, ".learnings", "LEARNINGS.md"), "utf8")).toContain("uses pnpm");
    expect((await rig.ochre(project, "learn", "list")).entries).toMatchObject([{ count: 1 }]);
    const request = await rig.ask(await rig.server.open(project), "/caveman off");
    expect(request.body.messages[0].content).toMatch(/Ochre learnings.*This project uses pnpm/s);
  });

  it("asks before recording if the user has set that", async () => {
    const project = rig.newProject();
    put(join(project, "opencode.json"), { permission: { ochre_learn: "ask" } });
    const events = await rig.server.listen(project);
    const working = work(project, learn({ action: "add", type: "learning", summary: "Use pnpm." }));
    const { properties } = await vi.waitUntil(
      () => events.find(({ type }) => type === "permission.asked"),
      30_000,
    );
    expect(existsSync(join(project, ".learnings"))).toBe(false);
    await rig.server
      .resume(properties.sessionID, project)
      .post(`permissions/${properties.id}`, { response: "once" });
    expect(results((await working).request)).toEqual([expect.stringContaining("Added")]);
  });

  it("records nothing while planning", async () => {
    const project = rig.newProject();
    rig.box.model.respond = calling("Plan", learn({ action: "add", type: "learning", summary: "Use pnpm." }));
    const chat = await rig.server.open(project);
    const parts = [{ type: "text", text: "Plan the change" }];
    const request = await rig.sentBy(() => chat.post("message", { agent: "plan", parts }));
    expect(results(request)).toEqual([expect.stringContaining("prevents you")]);
    expect(existsSync(join(project, ".learnings"))).toBe(false);
  });

  it("can be switched off without terse mode", async () => {
    const project = rig.newProject();
    put(join(project, ".ochre.json"), { learnings: "off" });
    const { request } = await work(project, bash("ls nope"));
    expect(request.text).not.toMatch(/Ochre learnings|ochre_learn|<name>learnings/);
    expect(rulesIn(request)).toEqual(["full"]);
    expect(await inbox(project)).toEqual([]);
  });
});
