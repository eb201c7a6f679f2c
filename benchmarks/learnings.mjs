// node benchmarks/learnings.mjs [--rounds 9] [--ochre path/to/ochre.mjs]
// Times whole `ochre learn` processes against `node -e 0`, on stores of 1,000 and 10,000 entries in one file.
// Rounds are interleaved, and a missed target exits 1.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createEnvironment } from "../testing/src/environment.mjs";
import { fillStore } from "./fill-store.mjs";
import { createMeter, median } from "./measure.mjs";

const BUNDLE = fileURLToPath(new URL("../apps/sleep-cli/bundle/ochre.mjs", import.meta.url));
const SIZES = [1000, 10_000];
const TOOLS = "webpack docker pytest cargo helm terraform eslint gradle redis nginx 数据库".split(" ");
const FAULTS = [
  "times out",
  "runs out of memory",
  "reads a stale cache",
  "drops the locale",
  "校验用户身份失败",
];

const { values: options } = parseArgs({
  options: { rounds: { type: "string", default: "9" }, ochre: { type: "string", default: BUNDLE } },
});
assert(existsSync(options.ochre), "Build the command first: pnpm --filter @ochre/sleep-cli bundle");

const scratch = mkdtempSync(join(tmpdir(), "ochre-learnings-"));
const env = createEnvironment(scratch);
const measure = createMeter(scratch);
const learn = (cwd, ...args) => measure([options.ochre, "learn", ...args, "--json"], { env, cwd });

/** Copies of one entry as Ochre writes it, each with its own ID, summary and log row. */
function createStore(size) {
  const project = join(scratch, `project-${size}`);
  mkdirSync(project);
  const texts = ["--details", "It was seen in CI and again locally.", "--fix", "Clear the cache and retry."];
  const { id } = JSON.parse(
    learn(project, "add", "--type", "learning", "--summary", "SUMMARY", ...texts).stdout,
  );
  const summaryOf = (n) =>
    `${TOOLS[n % 11]} ${FAULTS[n % 5]} when service ${n} is deployed before its migration`;
  fillStore(project, id, size, (text, n) => text.replace("SUMMARY", summaryOf(n)));
  return project;
}

function measureStore(project, size, round) {
  const summary = `docker times out when worker ${round} is deployed before its migration`;
  const runs = {
    add: learn(project, "add", "--type", "learning", "--summary", summary),
    list: learn(project, "list"),
    search: learn(project, "search", "docker stale cache"),
  };
  assert.equal(JSON.parse(runs.add.stdout).outcome, "added");
  assert.equal(JSON.parse(runs.list.stdout).entries.length, size + round + 1);
  assert.match(JSON.parse(runs.search.stdout).entries[0].summary, /docker reads a stale cache/);
  return runs;
}

function report(label, value, target) {
  console.log(`${label}: ${value.toFixed(1)} (target ${target}, ${value <= target ? "met" : "MISSED"})`);
  if (value > target) process.exitCode = 1;
}

try {
  const projects = SIZES.map(createStore);
  const rounds = Array.from({ length: Number(options.rounds) }, (_, round) => {
    const baseline = measure(["-e", "0"], { env }).milliseconds;
    const [small, large] = SIZES.map((size, index) => measureStore(projects[index], size, round));
    return { baseline, small, large };
  });
  console.log(
    `node -e 0: ${median(rounds.map(({ baseline }) => baseline)).toFixed(0)} ms, Node ${process.version}`,
  );
  // Once a rule has been refused, each new lesson is held against the rule book.
  const [small] = projects;
  for (const action of [["add", "Sign each tag."], ["undo"]])
    measure([options.ochre, "rules", ...action], { env, cwd: small });
  const withRefusal = rounds.map((_, round) => {
    const baseline = measure(["-e", "0"], { env }).milliseconds;
    return measureStore(small, SIZES[0], rounds.length + round).add.milliseconds / baseline;
  });
  report("add at 1,000 entries with a refused rule, times node -e 0", median(withRefusal), 8);
  for (const name of ["add", "list", "search"]) {
    const ratios = rounds.map(({ baseline, small }) => small[name].milliseconds / baseline);
    const growth = rounds.map(({ small, large }) => large[name].milliseconds / small[name].milliseconds);
    report(`${name} at 1,000 entries, times node -e 0`, median(ratios), 8);
    report(`${name} at 10,000 entries, times 1,000`, median(growth), 10);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
