// How often the gate verifies a rule of known effect, through the real engine against a simulated model.
//   pnpm compile && node benchmarks/gate.mjs [--runs 1000] [--only TEXT]
// A case of 30 nights gets a fifth of the runs. A missed target exits 1.
import { parseArgs } from "node:util";
import * as engine from "../packages/skillopt-engine/dist/index.js";
import { seeded } from "../testing/src/random.mjs";
import { CASES, runCase } from "./gate-nights.mjs";

const SIZES = [7, 13, 20];
/** The good rule beside a useless one adds 0.4, and has the target of that gain. */
const GOOD_RULE_PASSES = 0.95;
const { values } = parseArgs({
  options: { runs: { type: "string", default: "1000" }, only: { type: "string", default: "" } },
});

const percent = (share) => `${(100 * share).toFixed(1)}%`;

async function cell(scenario, heldOut, count, random) {
  const runs = [];
  while (runs.length < count) runs.push(await runCase(engine, scenario, heldOut, random));
  const mean = (key) => runs.reduce((sum, run) => sum + Number(run[key]), 0) / count;
  const [least, most] = scenario.target;
  const { maxReplays = Number.POSITIVE_INFINITY } = scenario;
  const verified = runs.filter((run) => run.tried && run.replays <= maxReplays).length / count;
  const missed = verified < least || verified > most || (scenario.rules && mean("good") < GOOD_RULE_PASSES);
  if (missed) process.exitCode = 1;
  const good = scenario.rules ? `, good ${percent(mean("good"))}` : "";
  const replays = `${mean("replays").toFixed(0)}/${Math.max(...runs.map((run) => run.replays))}`;
  return `${percent(verified)}${good} (${replays})${missed ? " **missed**" : ""}`;
}

const row = (cells) => console.log(`| ${cells.join(" | ")} |`);
console.log("Simulated. Share of runs that verify the rule (mean/most held-out replays).\n");
const head = ["Case", "Target", "Runs", ...SIZES.map((size) => `${size} held out`)];
row(head);
row(head.map(() => "---"));
for (const [index, scenario] of CASES.entries()) {
  if (!scenario.name.includes(values.only)) continue;
  const count = Math.ceil(Number(values.runs) / (scenario.nights ? 5 : 1));
  const cells = [];
  for (const size of SIZES) cells.push(await cell(scenario, size, count, seeded(100 * index + size)));
  const [least, most] = scenario.target;
  row([scenario.name, least ? `≥ ${100 * least}%` : `≤ ${100 * most}%`, count, ...cells]);
}
