import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { renderRules } from "@ochre/caveman-rules";
import { writeSessionMode } from "@ochre/session-state";
import {
  createHostSandbox,
  createRelease,
  createSandbox,
  describeHost,
  installPlugin,
  put,
  startClaudeTerminal,
} from "@ochre/testing";
import { recordFailure } from "@ochre/turn-policy";
import { execa } from "execa";
import { beforeAll, expect, it } from "vitest";

const read = (...path) => readFileSync(join(...path), "utf8");
const list = (folder) => readdirSync(folder, { recursive: true }).sort();
const times = (folder) =>
  list(folder).map((name) => [
    name,
    statSync(join(folder, name)).isFile() && statSync(join(folder, name)).mtimeMs,
  ]);
const cliOf = (root) => join(root, "apps", "sleep-cli", "bundle", "ochre.mjs");
const OPENCODE_BUNDLE = "apps/claude-code/cli/opencode/bundle/ochre.js";
const SETTINGS = '{\r\n\t"theme":   "dark",\r\n\t"env": { "A": "b" }\r\n}';

let release: Awaited<ReturnType<typeof createRelease>>;
/** What npm installs: the root package's `files`. */
let packed: string;
beforeAll(async () => {
  const { root, env } = createSandbox();
  release = await createRelease(join(root, "release"));
  const options = { cwd: root, env, extendEnv: false };
  const { stdout } = await execa("npm", ["pack", "--offline", "--silent", release.folder], options);
  await execa("tar", ["xf", stdout], options);
  packed = join(root, "package");
});

async function ochre(box, args, cli = cliOf(packed)) {
  const options = { cwd: box.project, env: box.env, extendEnv: false, reject: false };
  const [program, ...rest] = cli.endsWith(".mjs") ? ["node", cli] : [cli];
  return JSON.parse((await execa(program, [...rest, ...args, "--json"], options)).stdout);
}

it("installs opencode once, and its own copy can check and remove it", async () => {
  const box = createSandbox();
  const folder = join(box.env.XDG_CONFIG_HOME, "opencode");
  const before = list(box.home);
  await ochre(box, ["install", "opencode"]);
  expect(read(folder, "plugins", "ochre.js")).toBe(read(packed, OPENCODE_BUNDLE));
  expect(read(folder, "ochre", "SKILL.md")).toBe(read(packed, "packages/caveman-rules/SKILL.md"));
  const installed = times(box.home);
  await ochre(box, ["install", "opencode"], cliOf(release.folder));
  expect(times(box.home)).toEqual(installed);

  const copy = join(folder, "ochre", "bin", "ochre");
  expect(await ochre(box, ["doctor"], copy)).toMatchObject({
    ok: true,
    hosts: { opencode: { installed: true } },
  });
  expect((await ochre(box, ["install", "claude-code"], copy)).message).toContain("does not carry");
  await ochre(box, ["uninstall", "opencode"], copy);
  expect(list(box.home)).toEqual(before);
});

it("has doctor report a damaged bundle, with a fix that works", async () => {
  const box = createSandbox();
  await ochre(box, ["install", "opencode"]);
  const plugin = put(join(box.env.XDG_CONFIG_HOME, "opencode", "plugins", "ochre.js"), "");
  expect((await ochre(box, ["doctor"])).problems).toEqual([
    { problem: expect.stringContaining(plugin), fix: `Delete ${plugin}, then run: ochre install opencode` },
  ]);
  rmSync(plugin);
  await ochre(box, ["install", "opencode"]);
  expect((await ochre(box, ["doctor"])).problems).toEqual([]);
});

it("updates from a newer Ochre, drops old files, and keeps edited rules", async () => {
  const box = createSandbox();
  const own = join(box.env.XDG_CONFIG_HOME, "opencode", "ochre");
  const older = join(box.root, "older");
  cpSync(packed, older, { recursive: true });
  appendFileSync(join(older, OPENCODE_BUNDLE), "// older\n");
  put(join(older, "apps/claude-code/cli/bundle/old.mjs"), "// older\n");
  await ochre(box, ["install", "opencode"], cliOf(older));
  appendFileSync(join(own, "SKILL.md"), "Mine.\n");
  expect((await ochre(box, ["doctor"])).problems).toEqual([
    { problem: expect.stringContaining("out of date"), fix: "ochre install opencode" },
  ]);

  const { files, kept } = await ochre(box, ["install", "opencode"]);
  expect([files.map(({ change }) => change), kept]).toEqual([["change", "remove"], [join(own, "SKILL.md")]]);
  expect((await ochre(box, ["doctor"])).problems).toEqual([]);
  rmSync(join(own, "bin", "ochre"));
  expect((await ochre(box, ["doctor"])).problems[0].problem).toContain(join(own, "bin", "ochre"));
  await ochre(box, ["uninstall", "opencode"]);
  expect(list(own)).toEqual(["SKILL.md"]);
});

it.each([undefined, "", "{}", SETTINGS, '\uFEFF{ // mine\n  "enabledPlugins": { /* none */ },\n}\n'])(
  "without claude, says what is left, and restores the settings %j",
  async (text) => {
    const box = createSandbox();
    box.env.PATH = join(box.root, "bin");
    symlinkSync(process.execPath, join(box.env.PATH, "node"));
    const settings = join(box.env.CLAUDE_CONFIG_DIR, "settings.json");
    if (text !== undefined) put(settings, text);
    const before = list(box.home);
    expect((await ochre(box, ["install", "claude-code"])).left).toEqual([
      expect.stringContaining("not on PATH"),
    ]);
    expect(read(settings)).toContain("ochre-statusline.sh");
    await ochre(box, ["uninstall", "claude-code"]);
    expect([list(box.home), existsSync(settings) ? read(settings) : undefined]).toEqual([before, text]);
  },
);

it.each([
  ["claude-code", (env) => env.CLAUDE_CONFIG_DIR],
  ["opencode", (env) => join(env.XDG_CONFIG_HOME, "opencode")],
])("removes the state of %s with it, and names what is kept", async (host, folderOf) => {
  const box = createSandbox();
  const folder = folderOf(box.env);
  await ochre(box, ["install", host]);
  writeSessionMode(folder, "a", { mode: "ultra" });
  recordFailure({ name: host, env: box.env }, "prompt", "no luck");
  const cache = put(join(box.env.XDG_STATE_HOME, "ochre", "rule-pages", "a.json"), "{}");
  const learnings = dirname(put(join(box.project, ".learnings", "ERRORS.md"), "Mine.\n"));
  const before = list(box.home);
  const { files } = await ochre(box, ["uninstall", host, "--dry-run"]);
  expect(files).toContainEqual({ path: join(folder, ".caveman-active"), change: "remove" });
  expect(list(box.home)).toEqual(before);

  const { notes } = await ochre(box, ["uninstall", host]);
  expect([list(folder), existsSync(cache)]).toEqual([[".caveman-mode-log.jsonl"], false]);
  expect(notes.map((note) => note.split(": ")[1])).toEqual([
    join(folder, ".caveman-mode-log.jsonl"),
    learnings,
  ]);
  expect((await ochre(box, ["doctor"])).problems).toEqual([]);
});

it("leaves the modes to Caveman, if that is installed", async () => {
  const box = createSandbox();
  const folder = box.env.CLAUDE_CONFIG_DIR;
  put(join(folder, "settings.json"), { enabledPlugins: { "caveman@caveman": true } });
  writeSessionMode(folder, "a", { mode: "ultra" });
  expect((await ochre(box, ["uninstall", "claude-code"])).notes[0]).toContain("Caveman uses");
  expect(read(folder, ".caveman-active")).toBe("ultra");
});

it.each([
  ["claude-code", "claude", "2.1.99 (Claude Code)", "2.1.281 (Claude Code)"],
  ["opencode", "opencode", "1.9.0", "1.18.10"],
])("has doctor find a %s that is too old", async (host, program, old, recent) => {
  const box = createSandbox();
  await ochre(box, ["install", host]);
  const fixesFor = async (version) => {
    chmodSync(put(join(box.root, "bin", program), `#!/bin/sh\necho '${version}'\n`), 0o755);
    return (await ochre(box, ["doctor"])).problems.map(({ fix }) => fix);
  };
  expect(await fixesFor(old)).toContain(`Update ${program}.`);
  for (const version of [recent, "local"])
    expect(await fixesFor(version)).not.toContain(`Update ${program}.`);
});

it("keeps credentials in the settings out of the diff", async () => {
  const box = createSandbox();
  const key = `sk-ant-${"api03"}-${"Zq7x".repeat(20)}`;
  put(join(box.env.CLAUDE_CONFIG_DIR, "settings.json"), `{"env":{"ANTHROPIC_API_KEY":"${key}"}}`);
  const { diff } = await ochre(box, ["install", "claude-code", "--dry-run"]);
  expect(diff).toContain("statusLine");
  expect(diff).not.toContain(key);
});

describeHost("ochre install claude-code, in the real Claude Code", () => {
  async function setUp() {
    const box = await createHostSandbox();
    const getsRules = async () => {
      box.model.requests.length = 0;
      await box.run("claude", ["-p", "hi"], { env: { CAVEMAN_DEFAULT_MODE: "lite" } });
      expect(box.model.requests).not.toEqual([]);
      return box.model.requests.some(({ text }) => text.includes(renderRules("lite")));
    };
    return { ...box, getsRules, settings: join(box.env.CLAUDE_CONFIG_DIR, "settings.json") };
  }

  it("gives rules and a status line, and uninstalling takes them away", async () => {
    const box = await setUp();
    put(box.settings, SETTINGS);
    const source = join(box.root, "source");
    cpSync(packed, source, { recursive: true });
    expect(await ochre(box, ["install", "claude-code"], cliOf(source))).toMatchObject({ ok: true, left: [] });
    rmSync(source, { recursive: true });
    expect(read(box.settings)).toContain(SETTINGS.slice(1));
    const installed = times(box.home);
    const copy = join(box.env.XDG_DATA_HOME, "ochre/marketplace/plugin/bin/ochre");
    for (const cli of [cliOf(packed), copy])
      expect((await ochre(box, ["install", "claude-code"], cli)).changed).toBe(false);
    expect(times(box.home)).toEqual(installed);

    const claude = await startClaudeTerminal(box);
    await claude.say("hi", "ok");
    await claude.waitFor("[CAVEMAN]");
    await claude.exit();
    expect(await box.getsRules()).toBe(true);
    expect(await ochre(box, ["doctor"], copy)).toMatchObject({
      problems: [],
      hosts: { "claude-code": { installed: true, last_event: { time: expect.any(Number) } } },
    });

    await ochre(box, ["uninstall", "claude-code"], copy);
    expect(read(box.settings)).toBe(SETTINGS);
    expect(existsSync(join(box.env.XDG_DATA_HOME, "ochre"))).toBe(false);
    expect((await box.run("claude", ["plugin", "list", "--json"])).stdout).not.toContain("ochre@ochre");
    expect(await box.getsRules()).toBe(false);
  });

  it("keeps comments and the user's status line, and finishes once Claude Code accepts the file", async () => {
    const box = await setUp();
    const mine = '"statusLine": {"type": "command", "command": "echo mine"}';
    put(box.settings, `{\n  // why\n  ${mine}\n}\n`);
    expect((await ochre(box, ["install", "claude-code"])).left).toEqual([
      expect.stringContaining("comments"),
    ]);
    expect((await ochre(box, ["doctor"])).problems[0].problem).toContain("ignores");
    expect(read(box.settings)).toContain(`// why\n  ${mine}`);
    put(box.settings, read(box.settings).replace("  // why\n", ""));
    await ochre(box, ["install", "claude-code"]);
    expect(await box.getsRules()).toBe(true);

    await box.run("claude", ["plugin", "disable", "ochre@ochre"]);
    await ochre(box, ["install", "claude-code"]);
    expect((await ochre(box, ["doctor"])).problems).toMatchObject([
      { fix: "claude plugin enable ochre@ochre" },
    ]);
    await ochre(box, ["uninstall", "claude-code"]);
    expect(JSON.parse(read(box.settings))).toEqual(JSON.parse(`{${mine}}`));
  });

  it("does not switch off a plugin from the git URL that has replaced its own", async () => {
    const box = await setUp();
    await ochre(box, ["install", "claude-code"]);
    await box.run("claude", ["plugin", "marketplace", "remove", "ochre"]);
    await installPlugin(box, release);
    await ochre(box, ["uninstall", "claude-code"]);
    expect(existsSync(join(box.env.XDG_DATA_HOME, "ochre"))).toBe(false);
    expect(await box.getsRules()).toBe(true);
  });

  it("has doctor find a damaged or outdated plugin from the git URL, with fixes that work", async () => {
    const box = await setUp();
    const plugin = await installPlugin(box, release);
    const problems = async () => (await ochre(box, ["doctor"])).problems;
    appendFileSync(join(plugin, "skills", "caveman", "SKILL.md"), "Mine.\n");
    expect(await problems()).toEqual([]);
    const script = put(join(plugin, "bundle", "prompt.cjs"), "\0\0\0");
    put(join(plugin, "hooks", "hooks.json"), "{}");
    rmSync(join(plugin, "bundle", "session-start.cjs"));
    const [{ problem, fix }] = await problems();
    expect(problem).toContain(`${script} and 2 more`);
    await box.run("sh", ["-c", fix]);
    expect([await problems(), await box.getsRules()]).toEqual([[], true]);

    const clone = join(box.env.CLAUDE_CONFIG_DIR, "plugins", "marketplaces", "ochre");
    put(join(clone, "apps/claude-code/.claude-plugin/plugin.json"), { name: "ochre", version: "9.0.0" });
    expect(await problems()).toMatchObject([{ fix: "claude plugin update ochre@ochre" }]);
    rmSync(clone, { recursive: true });
    await box.run("sh", ["-c", (await problems())[0].fix]);
    expect(await problems()).toEqual([]);
  });

  it.each([{ disableAllHooks: true }, { enabledPlugins: { "ochre@ochre": false } }])(
    "has doctor name a project's settings that stop the rules with %j",
    async (settings) => {
      const box = await setUp();
      await ochre(box, ["install", "claude-code"]);
      const path = put(join(box.project, ".claude", "settings.local.json"), settings);
      expect(await box.getsRules()).toBe(false);
      expect((await ochre(box, ["doctor"])).problems).toMatchObject([
        { problem: expect.stringContaining(path) },
      ]);
    },
  );

  it("leaves a plugin from the git URL as it is, whose own CLI can install the rest", async () => {
    const box = await setUp();
    const cli = join(await installPlugin(box, release), "bin", "ochre");
    const before = read(box.settings);
    const { files, commands } = await ochre(box, ["install", "claude-code"], cli);
    expect([files.length, commands]).toEqual([2, []]);
    await ochre(box, ["install", "opencode"], cli);
    expect(await ochre(box, ["doctor"])).toMatchObject({
      ok: true,
      hosts: { opencode: { outdated: false } },
    });
    await ochre(box, ["uninstall", "claude-code"], cli);
    expect(read(box.settings)).toBe(before);
    expect(await box.getsRules()).toBe(true);
  });
});
