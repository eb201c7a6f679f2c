import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { projectStateFolder } from "@ochre/session-state";
import { put, startFakeModel } from "@ochre/testing";
import { expect, it, onTestFinished } from "vitest";
import { compatibleServer, withCli } from "./cli.ts";

const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const exchangesOf = (word) => [
  ["Add a cart page to the shop", "I added it with npm."],
  [`No, always use ${word} here, never npm.`, "Done."],
];

function typeInClaude({ env, project }, word, cwd = project) {
  const records = exchangesOf(word).flatMap(([prompt, text], index) =>
    [
      { type: "user", uuid: `${word}-u${index}`, message: { role: "user", content: prompt } },
      { type: "assistant", uuid: `${word}-a${index}`, message: { content: [{ type: "text", text }] } },
    ].map((record) => ({ ...record, cwd, timestamp: ago(30 - index) })),
  );
  const folder = join(env.CLAUDE_CONFIG_DIR, "projects", cwd.replace(/[^A-Za-z0-9]/g, "-"));
  return put(join(folder, `${word}.jsonl`), jsonl(records));
}

function typeInCodex({ env, project }, word) {
  const line = (type, payload, minutes) => ({ timestamp: ago(minutes), type, payload });
  const records = exchangesOf(word).flatMap(([prompt, reply], index) => [
    line("event_msg", { type: "user_message", message: prompt }, 20 - index),
    line("event_msg", { type: "agent_message", message: reply }, 20 - index),
  ]);
  const meta = line("session_meta", { id: word, cwd: project, source: "cli", timestamp: ago(21) }, 21);
  put(join(env.CODEX_HOME, "sessions", `rollout-${word}.jsonl`), jsonl([meta, ...records]));
}

/** Runs nights on a provider that has seen no host's history. Each gives its report and all that it sent. */
async function withProvider({ json }) {
  const model = await startFakeModel(() => ({ text: '{"remarks": []}' }));
  onTestFinished(model.close);
  return async (...flags) => {
    const before = model.requests.length;
    const args = ["sleep", "run", "--backend", "azure_openai", "--model", "m", ...flags];
    const night = await json(args, { env: compatibleServer(model) });
    return { ...night, sent: JSON.stringify(model.requests.slice(before)) };
  };
}

it("previews and harvests every host that is there, and says what a night would leave out", async () => {
  const cli = withCli();
  typeInCodex(cli, "bun");
  expect((await cli.ochre(["sleep", "dry-run"])).stdout).toMatch(/run --backend codex$/m);
  utimesSync(typeInClaude(cli, "pnpm"), new Date(ago(9999)), new Date(ago(9999)));
  for (const flags of [[], ["--source", "auto"]]) {
    const onlyCodex = (await cli.ochre(["sleep", "dry-run", ...flags])).stdout;
    expect(onlyCodex).toMatch(/run --backend codex.*\nAbout .* on codex/);
    expect(onlyCodex).not.toContain("leaves them out");
  }
  typeInClaude(cli, "pnpm");
  const { stdout } = await cli.ochre(["sleep", "dry-run"]);
  for (const words of ["use pnpm", "use bun", "run --backend claude", "add --source auto"])
    expect(stdout).toContain(words);
  cli.configure({ backend: "claude" });
  expect(await cli.json(["sleep", "harvest"])).toMatchObject({ n_sessions: 2 });
  expect(await cli.json(["sleep", "harvest", "--source", "codex"])).toMatchObject({ n_sessions: 1 });
});

it("sends another provider only Claude Code's history, until it is told otherwise", async () => {
  const cli = withCli();
  const night = await withProvider(cli);
  utimesSync(typeInClaude(cli, "pnpm"), new Date(ago(25)), new Date(ago(25)));
  typeInCodex(cli, "bun");
  const first = await night();
  expect(first.sent).toContain("use pnpm");
  expect(first.sent).not.toContain("use bun");
  expect(first.notes).toContainEqual(expect.stringMatching(/Left out .* Codex.*--source auto/));
  expect((await cli.ochre(["sleep", "dry-run"])).stdout).toMatch(/run --backend codex$/m);
  expect((await cli.json(["sleep", "dry-run", "--source", "claude"])).preview.older_sessions).toBe(0);
  expect((await night("--source", "auto")).sent).toContain("use bun");
});

it("takes the only history on the machine, but not the only one in the project", async () => {
  const cli = withCli();
  const night = await withProvider(cli);
  typeInCodex(cli, "bun");
  expect((await night()).sent).toContain("use bun");

  typeInCodex(cli, "yarn");
  typeInClaude(cli, "pnpm", join(cli.home, "other"));
  const { sent, notes } = await night();
  expect(sent).toBe("[]");
  expect(notes).toContainEqual(expect.stringContaining("--source codex"));
});

it("keeps a moved project's history, unless another project has taken its place", async () => {
  const cli = withCli();
  typeInClaude(cli, "pnpm");
  await cli.ochre(["sleep", "run"]);
  const moved = join(cli.home, "moved");
  renameSync(cli.project, moved);
  const harvest = () => cli.json(["sleep", "harvest"], { cwd: moved });
  expect(await harvest()).toMatchObject({ n_sessions: 1 });
  mkdirSync(cli.project);
  expect(await harvest()).toMatchObject({ n_sessions: 0 });
});

it("keeps the sessions of a removed work tree that a plugin or a night has seen", async () => {
  const cli = withCli();
  const git = (...args) => execFileSync("git", args, { cwd: cli.project, env: cli.env, stdio: "ignore" });
  git("init");
  git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "--allow-empty", "-m", "Start");
  const useWorktree = async (name, meanwhile) => {
    const folder = join(cli.home, name);
    git("worktree", "add", folder);
    typeInClaude(cli, name, folder);
    await meanwhile(folder);
    git("worktree", "remove", folder);
  };
  await cli.ochre(["sleep", "run"]);
  await useWorktree("overnight", () => cli.ochre(["sleep", "run"]));
  await useWorktree("by-day", (folder) => projectStateFolder(cli.env, folder));
  typeInClaude(cli, "elsewhere", join(cli.home, "never-a-work-tree"));
  expect(await cli.json(["sleep", "harvest"])).toMatchObject({ n_sessions: 2 });
});

it("tells a preview that finds only older sessions how to read them", async () => {
  const cli = withCli();
  utimesSync(typeInClaude(cli, "pnpm"), new Date(ago(9999)), new Date(ago(9999)));
  const { stdout } = await cli.ochre(["sleep", "dry-run"]);
  expect(stdout).toMatch(/1 older session.*run --backend claude --lookback-hours 0$/s);
});

it("says that Codex misses a rule only where it has sessions, and elsewhere only on a change", async () => {
  const cli = withCli();
  put(join(cli.project, "CLAUDE.md"), "# Shop\n");
  typeInCodex({ ...cli, project: join(cli.home, "other") }, "bun");
  const text = async (...args) => (await cli.ochre(["rules", ...args])).stdout;
  expect(await text("add", "Store prices in cents.")).toMatch(
    /^If you use Codex in this project, it misses/m,
  );
  expect(await text()).not.toContain("Codex");
  typeInCodex(cli, "yarn");
  expect(await text()).toMatch(/^Codex misses "Store prices in cents\.": .*CLAUDE\.md/m);
});
