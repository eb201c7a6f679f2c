// node benchmarks/harvest.mjs [--megabytes 500] [--rounds 5] [--cpu] [--command FILE] [--history FOLDER]
// Times the whole `ochre` process against readline and JSON.parse on the same generated history.
// Rounds are interleaved, files are in the page cache, and a missed target exits 1.
// --cpu compares CPU time, which a busy machine disturbs less. --command names another bundle's ochre.mjs.
// --history times only the cold harvest, on a copy of a real Claude Code folder: the one that holds projects/.
import assert from "node:assert/strict";
import { existsSync, linkSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { createEnvironment } from "../testing/src/environment.mjs";
import { startFakeModel } from "../testing/src/fake-model.mjs";
import { createMeter, median } from "./measure.mjs";

const BUNDLED = fileURLToPath(new URL("../apps/claude-code/cli/bundle/ochre.mjs", import.meta.url));
const GENERATOR = fileURLToPath(new URL("../testing/src/generate-history.mjs", import.meta.url));
const EVERYTHING = ["--scope", "all", "--lookback-hours", "0", "--json"];
const REAL_NIGHT = ["run", "--backend", "azure_openai", "--model", "fake"];
const BASELINE = `(async () => {
  const { createReadStream, readdirSync } = require("node:fs");
  const { createInterface } = require("node:readline");
  for (const name of readdirSync(".", { recursive: true })) {
    if (!name.endsWith(".jsonl")) continue;
    for await (const line of createInterface({ input: createReadStream(name), crlfDelay: Infinity })) JSON.parse(line);
  }
})()`;

const { values: options } = parseArgs({
  options: {
    megabytes: { type: "string", default: "500" },
    rounds: { type: "string", default: "5" },
    cpu: { type: "boolean", default: false },
    command: { type: "string", default: BUNDLED },
    history: { type: "string" },
  },
});
const OCHRE = resolve(options.command);
const CLOCK = options.cpu ? "cpuMilliseconds" : "milliseconds";
assert(existsSync(OCHRE), "Build the command first: pnpm --filter @ochre/sleep-cli bundle");

const scratch = mkdtempSync(join(tmpdir(), "ochre-harvest-"));
const model = await startFakeModel(() => ({ text: '{"remarks": []}' }));
const history = resolve(options.history ?? join(scratch, "history"));
const measure = createMeter(scratch);
const createUser = () => createEnvironment(mkdtempSync(join(scratch, "user-")));

/** `ochre sleep` for someone who has never run it. */
function createSleep() {
  const server = { AZURE_OPENAI_ENDPOINT: model.url, AZURE_OPENAI_AUTH_MODE: "openai_compatible" };
  const env = { ...createUser(), ...server, CLAUDE_CONFIG_DIR: history };
  const cwd = join(env.HOME, "shop");
  const command = (args) => [OCHRE, "sleep", ...args, ...EVERYTHING];
  mkdirSync(cwd);
  return {
    time: (args) => measure(command(args), { env, cwd }),
    // The fake model lives in this process, so a run that calls it must not block.
    run: (args) => execa(process.execPath, command(args), { env, cwd, extendEnv: false }),
  };
}

async function measureRound(sessions) {
  const baseline = measure(["--eval", BASELINE], { env: createUser(), cwd: history });
  const cold = createSleep().time(["harvest"]);
  assert.equal(JSON.parse(cold.stdout).n_sessions, sessions, "The harvest must find every session");
  const real = createSleep();
  const read = JSON.parse((await real.run(REAL_NIGHT)).stdout);
  assert.equal(read.n_sessions, sessions, "The first night must read every session");
  const quiet = real.time(REAL_NIGHT);
  assert.equal(JSON.parse(quiet.stdout).n_sessions, 0, "The second night must find nothing new");
  const mock = createSleep();
  const [first, again] = [mock.time(["run"]), mock.time(["run"])];
  assert.equal(JSON.parse(again.stdout).n_sessions, sessions, "A preview must cover every session");
  return { baseline, cold, quiet, first, again };
}

/** Every link is read in full and held in memory; only at the end do they count as forks of each other. */
function multiplyHistory(times) {
  const projects = join(history, "projects");
  for (const name of readdirSync(projects, { recursive: true })) {
    if (!name.endsWith(".jsonl")) continue;
    const path = join(projects, name);
    for (let copy = 1; copy < times; copy++) linkSync(path, join(dirname(path), `${copy}-${basename(path)}`));
  }
}

function judge(label, value, target) {
  const met = value <= target;
  console.log(`${label}: ${value.toPrecision(3)} (target ${target}, ${met ? "met" : "MISSED"})`);
  if (!met) process.exitCode = 1;
}

function report(rounds, tenfold) {
  const time = (name) => median(rounds.map((round) => round[name][CLOCK]));
  const ratio = (name) => median(rounds.map((round) => round[name][CLOCK] / round.baseline[CLOCK]));
  const peak = Math.max(
    ...rounds.flatMap(({ cold, first, quiet }) => [cold, first, quiet].map((run) => run.megabytes)),
  );
  console.log(`readline and JSON.parse: ${time("baseline").toFixed(0)} ms`);
  console.log(`a first preview, ratio: ${ratio("first").toPrecision(3)}`);
  console.log(`a second preview, which has the cache but no cursor, ratio: ${ratio("again").toPrecision(3)}`);
  judge(`cold harvest (${time("cold").toFixed(0)} ms), ratio`, ratio("cold"), 0.2);
  judge(`night with nothing new (${time("quiet").toFixed(0)} ms), ratio`, ratio("quiet"), 0.05);
  judge("peak memory, MB", peak, 150);
  judge("peak memory at ten times the history, MB", tenfold, 150);
}

/** A real history has several times as many words for its size, and all of them have to be redacted. */
function measureRealHistory() {
  const rounds = Array.from({ length: Number(options.rounds) }, () => ({
    baseline: measure(["--eval", BASELINE], { env: createUser(), cwd: history }),
    cold: createSleep().time(["harvest"]),
  }));
  const ratio = median(rounds.map(({ cold, baseline }) => cold[CLOCK] / baseline[CLOCK]));
  const time = median(rounds.map(({ cold }) => cold[CLOCK]));
  judge(`cold harvest (${time.toFixed(0)} ms), ratio`, ratio, 0.2);
  judge("peak memory, MB", Math.max(...rounds.map(({ cold }) => cold.megabytes)), 150);
}

async function measureGeneratedHistory() {
  const generated = measure([GENERATOR, history, options.megabytes], { env: createUser() });
  const { sessions } = JSON.parse(generated.stdout);
  console.log(`${options.megabytes} MB, ${sessions} sessions, Node ${process.version}`);
  const rounds = [];
  while (rounds.length < Number(options.rounds)) rounds.push(await measureRound(sessions));
  multiplyHistory(10);
  const tenfold = ["harvest", "run"].map((action) => createSleep().time([action]).megabytes);
  report(rounds, Math.max(...tenfold));
}

try {
  await (options.history ? measureRealHistory() : measureGeneratedHistory());
} finally {
  await model.close();
  rmSync(scratch, { recursive: true, force: true });
}
