import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createSandbox, put, restoreRelease, startFakeModel } from "@ochre/testing";
import { expect, onTestFinished } from "vitest";
import { answer, BUNDLE, compatibleServer, withCli } from "./cli.ts";
import { clockAt, fire, it, nightsStarted, registerPlugin, scheduleFrom } from "./scheduler.ts";

const OTHER_JOBS = Buffer.from("MAILTO=me\n\n0 1 * * * backup caf\xe9\n", "latin1");

it("runs a night under cron with every flag, after a plugin update, and shows what it spent", async () => {
  const cli = withCli();
  const model = await startFakeModel(({ text }) => ({ text: answer(text) }));
  onTestFinished(model.close);
  const project = join(cli.home, `it's 100% "my" $HOME\\ 店`);
  const plugin = join(cli.env.CLAUDE_CONFIG_DIR, "plugins", "cache", "v1");
  mkdirSync(project);
  registerPlugin(cli, true);
  rmSync(join(cli.root, "bin", "ochre"));
  cli.writeTasks();
  const flags = [
    ...["--project", project, "--hour", "4", "--backend", "azure_openai", "--model", "m"],
    ...["--tasks-file", "../tasks.json", "--preferences", "50% shorter; never --backend mock"],
  ];
  const env = { ...compatibleServer(model), AZURE_OPENAI_API_KEY: "key-from-the-shell" };
  const { stdout } = await scheduleFrom(cli, plugin, flags, { env });
  expect(stdout).toMatch(/daily at 04:17[\s\S]*will not have AZURE_OPENAI_API_KEY/);
  cli.configure("AZURE_OPENAI_API_KEY=key-from-the-file\n", "env");
  rmSync(plugin, { recursive: true });

  expect(await fire(cli)).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  expect(readFileSync(join(project, ".skillopt-sleep", "cron.log"), "utf8")).toMatch(/starts[\s\S]*Night 1/);
  expect(model.requests.some(({ text }) => text.includes("50% shorter"))).toBe(true);
  expect(model.requests[0].headers.authorization).toContain("key-from-the-file");

  symlinkSync(join(BUNDLE, "ochre.mjs"), join(cli.root, "bin", "ochre"));
  const schedule = { description: "daily at 04:17", backend: "azure_openai", model: "m" };
  const spending = { nights: 1, calls: model.requests.length, tokens: model.requests.length * 442 };
  const doctor = await cli.ochre(["doctor", "--project", project]);
  expect(doctor.stdout).toMatch(
    /Schedule +daily at 04:17, on azure_openai \(m\)[\s\S]*Spent .*tokens over 1 night/,
  );
  expect(doctor.exitCode, doctor.stdout).toBe(0);
  expect(await cli.json(["sleep", "status", "--project", project])).toMatchObject({
    night: 1,
    schedule,
    spending,
  });
});

it("gives the backend this shell's model, provider, proxy and certificates, and stores no key", async () => {
  const cli = withCli();
  const seen = join(cli.root, "seen");
  const claude = put(join(cli.root, "tools", "claude"), `#!/bin/sh\nenv >'${seen}'\nexit 1\n`);
  await cli.exec("chmod", ["+x", claude]);
  const settings = {
    ANTHROPIC_MODEL: "opus",
    CLAUDE_CODE_USE_BEDROCK: "1",
    AWS_PROFILE: "work",
    ANTHROPIC_VERTEX_PROJECT_ID: "shop",
    https_proxy: "http://127.0.0.1:1",
    NODE_EXTRA_CA_CERTS: join(cli.home, "no-such.pem"),
    PATH: `${dirname(claude)}:${cli.env.PATH}`,
  };
  const keys = { AWS_SECRET_ACCESS_KEY: "hunter2", HTTP_PROXY: "http://me:hunter2@127.0.0.1:1" };
  const args = ["sleep", "schedule", "--backend", "claude", "--tasks-file", cli.writeTasks()];
  const { notes, log } = await cli.json(args, { env: { ...settings, ...keys } });
  for (const name of Object.keys(keys)) expect(notes.join()).toContain(name);
  expect(notes.join()).toContain("Nights will fail until this is fixed");
  rmSync(seen);
  expect((await cli.exec("grep", ["-rl", "hunter2", cli.root])).stdout).toBe("");

  await fire(cli);
  const expected = Object.entries(settings).map((pair) => pair.join("="));
  expect(readFileSync(seen, "utf8").split("\n")).toEqual(expect.arrayContaining(expected));
  // Node's warning shows that Ochre's own process started with the certificates too.
  expect(readFileSync(log, "utf8")).toContain("no-such.pem");
  expect((await cli.json(["doctor"])).problems[0].problem).toContain("Scheduled nights will fail");

  // Where the shell's key is all that is missing, storing it is the only advice.
  put(claude, `#!/bin/sh\n[ -n "$ANTHROPIC_API_KEY" ] && echo '{"loggedIn": true}'\n`);
  const withKey = { env: { PATH: settings.PATH, ANTHROPIC_API_KEY: "dummy" } };
  const advice = expect.stringMatching(/Put ANTHROPIC_API_KEY=\.\.\. in .*env \(mode 0600\)\.$/);
  expect((await cli.json(args, withKey)).notes).toEqual([advice]);
  expect((await cli.json(["doctor"], withKey)).problems[0].fix).toEqual(advice);
});

it("catches up once after waking, and never runs twice in a day", async () => {
  const cli = withCli();
  await cli.json(["sleep", "schedule"], { env: clockAt(cli, "2031-03-01T14:00") });
  const catchUp = (time) => fire(cli, { tag: "# catch-up", time });
  await catchUp("2031-03-01T14:15");
  await Promise.all([catchUp("2031-03-05T09:00"), catchUp("2031-03-05T09:00")]);
  await catchUp("2031-03-05T09:15");
  await fire(cli, { time: "2031-03-06T03:17" });
  await catchUp("2031-03-06T03:30");
  expect(nightsStarted(cli)).toEqual(["2031-03-05T09:00", "2031-03-06T03:17"]);

  put(cli.crontab, readFileSync(cli.crontab, "utf8").replace(/^17 3 /m, "#$&"));
  await catchUp("2031-03-09T09:00");
  expect(nightsStarted(cli)).toHaveLength(2);
});

it("never writes its log through a link that arrives later", async () => {
  const cli = withCli();
  const { log } = await cli.json(["sleep", "schedule"]);
  const outside = put(join(cli.home, ".profile"), "mine\n");
  rmSync(log);
  symlinkSync(outside, log);
  expect((await fire(cli)).exitCode).not.toBe(0);
  expect(readFileSync(outside, "utf8")).toBe("mine\n");
  expect((await cli.json(["sleep", "status"])).last_failure.message).toContain("symbolic link");
});

it("keeps a line of version 0.1.0 working, and brings it up to date", async () => {
  const cli = withCli(restoreRelease(createSandbox()));
  const released = readFileSync(cli.crontab, "utf8").replace(/ PATH=\S+/, ` PATH=${cli.env.PATH}`);
  put(cli.crontab, released);
  cli.configure("// The copy of 0.1.0", "runner/ochre.mjs");
  await cli.json(["install", "cursor"]);
  const updated = readFileSync(cli.crontab, "utf8");
  expect(updated).toMatch(/^5 4 \* \* \* HOME=.*AZURE_OPENAI_ENDPOINT=.* --backend mock --max-tasks 12 /m);
  expect(updated).not.toContain("cron.log");
  expect((await fire(cli, { tag: "# catch-up", time: "2099-01-01T09:00" })).exitCode).toBe(0);

  put(cli.crontab, released);
  expect((await fire(cli, { time: "2099-01-02T04:05" })).exitCode).toBe(0);
  expect(nightsStarted(cli)).toEqual(["2099-01-01T09:00", "2099-01-02T04:05"]);
});

it("keeps one entry per project, and gives other jobs back byte for byte", async () => {
  const { json, crontab, home, project } = withCli();
  put(crontab, OTHER_JOBS);
  for (const args of [[], ["--minute", "5"], ["--project", home]]) await json(["sleep", "schedule", ...args]);
  expect(readFileSync(crontab, "utf8").match(/^\d+ 3 /gm)).toEqual(["5 3 ", "17 3 "]);
  rmSync(project, { recursive: true });
  expect(await json(["sleep", "unschedule", "--project", project], { cwd: home })).toMatchObject({
    removed: 1,
  });
  expect(await json(["sleep", "unschedule", "--all"], { cwd: home })).toMatchObject({ removed: 1 });
  expect(readFileSync(crontab)).toEqual(OTHER_JOBS);
});

it("writes nothing when the crontab cannot be read", async () => {
  const { json, crontab, root } = withCli();
  put(crontab, OTHER_JOBS);
  put(
    join(root, "bin", "crontab"),
    `#!/bin/sh\n[ "$1" = -l ] && { echo "Permission denied" >&2; exit 1; }\ncat >'${crontab}'\n`,
  );
  for (const action of ["schedule", "unschedule"]) {
    expect(await json(["sleep", action])).toMatchObject({
      exitCode: 1,
      message: expect.stringContaining("Permission denied"),
    });
  }
  expect(readFileSync(crontab)).toEqual(OTHER_JOBS);
});

it("writes nothing when a marker is missing", async () => {
  const { json, crontab } = withCli();
  const damaged = "# >>> skillopt-sleep (managed) >>>\n0 1 * * * backup\n";
  put(crontab, damaged);
  expect(await json(["sleep", "schedule"])).toMatchObject({
    exitCode: 1,
    message: expect.stringContaining("line 1"),
  });
  expect(readFileSync(crontab, "utf8")).toBe(damaged);
});

it("prints the command where there is no cron", async () => {
  const { exec, project } = withCli();
  const { stdout } = await exec(process.execPath, [join(BUNDLE, "ochre.mjs"), "sleep", "schedule"], {
    env: { PATH: project },
  });
  expect(stdout).toMatch(/no cron[\s\S]*ochre\.mjs sleep run .*--project/);
});

it("keeps a scheduled night's failure to start for status", async () => {
  const cli = withCli();
  await cli.json(["sleep", "schedule"]);
  const config = cli.configure("{broken");
  expect((await fire(cli)).exitCode).toBe(1);
  rmSync(config);
  expect((await cli.json(["sleep", "status"])).last_failure.message).toContain(config);
});

it.each([
  ["0.0.1", true],
  ["10.0.0", false],
])("refreshes cron's copy of version %s: %s", async (version, refreshed) => {
  const cli = withCli();
  await cli.json(["sleep", "schedule"]);
  const entry = cli.configure("// another build", "runner/ochre.mjs");
  cli.configure(`${version}\n`, "runner/version");
  await cli.json(["sleep", "run"]);
  expect(readFileSync(entry).equals(readFileSync(join(BUNDLE, "ochre.mjs")))).toBe(refreshed);
});

it("keeps the log private and out of git after its folder was cleaned away", async () => {
  const cli = withCli();
  await cli.json(["sleep", "schedule"]);
  const folder = join(cli.project, ".skillopt-sleep");
  rmSync(folder, { recursive: true });
  cli.configure("{broken");
  expect((await fire(cli)).exitCode).toBe(1);
  expect(statSync(join(folder, "cron.log")).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("*\n");
});
