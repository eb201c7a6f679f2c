import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { createHostSandbox, createRelease, describeHost, installPlugin, put } from "@ochre/testing";
import { expect } from "vitest";
import { withCli } from "./cli.ts";
import { fire, it, nightsStarted, registerPlugin, scheduleFrom } from "./scheduler.ts";

const table = ({ crontab }) => readFileSync(crontab, "utf8");

function withoutCommand() {
  const cli = withCli();
  rmSync(join(cli.root, "bin", "ochre"));
  return cli;
}

it("removes the schedules with the last host, and not before", async () => {
  const cli = withCli();
  put(cli.crontab, "0 1 * * * backup\n");
  for (const args of [[], ["--project", cli.home]]) await cli.json(["sleep", "schedule", ...args]);
  expect((await cli.json(["uninstall", "cursor"])).notes.join()).toContain("still scheduled");
  for (const host of ["cursor", "codex", "cline"]) await cli.json(["install", host]);
  rmSync(join(cli.project, ".clinerules"), { recursive: true });
  const keys = put(join(cli.home, ".skillopt-sleep", "env"), "KEY=dummy\n");
  const blog = dirname(put(join(cli.home, "blog", "AGENTS.md"), "# Blog\n"));
  await cli.json(["rules", "add", "Be brief.", "--scope", "global"]);
  await cli.json(["rules", "add", "Be kind.", "--scope", "personal", "--project", blog]);
  const copies = [
    join(cli.env.CODEX_HOME, "AGENTS.md"),
    join(cli.env.COPILOT_HOME, "instructions"),
    join(blog, ".github"),
  ];
  const scheduled = table(cli);
  expect(await cli.json(["uninstall", "cursor"])).toMatchObject({ unscheduled: 0 });
  registerPlugin(cli, true);
  expect(await cli.json(["uninstall", "codex", "--dry-run"])).toMatchObject({ unscheduled: 0 });
  registerPlugin(cli, false);
  expect(await cli.json(["uninstall", "codex", "--dry-run"])).toMatchObject({ unscheduled: 2 });
  expect(table(cli)).toBe(scheduled);

  expect(copies.filter(existsSync)).toEqual(copies);
  const { stdout } = await cli.ochre(["uninstall", "codex"]);
  for (const part of ["scheduled nights of 2 project", keys, ...copies]) expect(stdout).toContain(part);
  expect([keys, ...copies].filter(existsSync)).toEqual([keys]);
  expect(table(cli)).toBe("0 1 * * * backup\n");
  expect(existsSync(join(cli.home, ".skillopt-sleep", "runner"))).toBe(false);
});

it("stops for good once both the command and the plugin are gone, though the plugin's files stay", async () => {
  const cli = withoutCommand();
  const npm = join(cli.home, "node_modules", "ochre");
  await scheduleFrom(cli, npm);
  registerPlugin(cli, true);
  await scheduleFrom(cli, join(cli.env.CLAUDE_CONFIG_DIR, "plugins", "cache", "ochre"));

  registerPlugin(cli, false);
  await fire(cli, { time: "2031-03-01T03:17" });
  rmSync(npm, { recursive: true });
  const opencode = put(join(cli.env.XDG_CONFIG_HOME, "opencode", "plugins", "ochre.js"), "");
  await fire(cli, { time: "2031-03-02T03:17" });
  rmSync(opencode);
  expect((await fire(cli, { time: "2031-03-03T03:17" })).exitCode).toBe(0);
  expect(nightsStarted(cli)).toEqual(["2031-03-01T03:17", "2031-03-02T03:17"]);
  expect(table(cli)).toBe("");
});

it("goes on when an update has moved the command", async () => {
  const cli = withCli();
  const earlier = join(cli.home, "store", "ochre@1");
  await scheduleFrom(cli, earlier);
  rmSync(earlier, { recursive: true });
  await fire(cli);
  expect(nightsStarted(cli)).toHaveLength(1);
});

it("stops the schedule of a project that is gone, and no other", async () => {
  const cli = withCli();
  const other = join(cli.home, "blog");
  cpSync(cli.project, other, { recursive: true });
  for (const project of [cli.project, other]) await cli.json(["sleep", "schedule", "--project", project]);
  rmSync(cli.project, { recursive: true });
  expect((await fire(cli)).exitCode).toBe(0);
  expect(table(cli).match(/--project \S+/g)).toEqual([`--project ${other}`]);
  expect(existsSync(cli.project)).toBe(false);
});

it("lets no night start after the last host, even when the crontab cannot be changed", async () => {
  const cli = withCli();
  await cli.json(["install", "cursor"]);
  await cli.json(["sleep", "schedule"]);
  put(cli.crontab, table(cli).replace(/^# <<<.*\n/m, ""));
  expect(await cli.json(["uninstall", "cursor"])).toMatchObject({ exitCode: 0, left: [expect.any(String)] });
  await fire(cli);
  expect(nightsStarted(cli)).toEqual([]);
});

describeHost("in the real Claude Code", () => {
  it("stops after `claude plugin uninstall`", async () => {
    const box = await createHostSandbox();
    const plugin = await installPlugin(box, await createRelease(join(box.root, "release")));
    const cli = { ...box, exec: box.run };
    const PATH = `${join(plugin, "bin")}:${box.env.PATH}`;
    await box.run("ochre", ["sleep", "schedule"], { env: { PATH } });
    await fire(cli, { time: "2031-03-01T03:17" });
    await box.run("claude", ["plugin", "uninstall", "ochre@ochre"]);
    await fire(cli, { time: "2031-03-02T03:17" });
    expect([nightsStarted(cli), table(cli)]).toEqual([["2031-03-01T03:17"], ""]);
  });
});
