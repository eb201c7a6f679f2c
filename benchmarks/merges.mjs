// node benchmarks/merges.mjs [--branches 20] [--sizes 5,20,100] [--ochre path/to/ochre.mjs]
// How often two pull requests that each add a lesson conflict where `merge=union` is ignored, as it is by GitHub.
// Every pair of branches is merged by git. Each conflict is then left to `ochre learn check`, which must repair it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createEnvironment } from "../testing/src/environment.mjs";
import { fillStore } from "./fill-store.mjs";

const BUNDLE = fileURLToPath(new URL("../apps/sleep-cli/bundle/ochre.mjs", import.meta.url));
const { values: options } = parseArgs({
  options: {
    branches: { type: "string", default: "20" },
    sizes: { type: "string", default: "5,20,100" },
    ochre: { type: "string", default: BUNDLE },
  },
});
const scratch = mkdtempSync(join(tmpdir(), "ochre-merges-"));
const env = createEnvironment(scratch);

function measure(size) {
  const cwd = join(scratch, `project-${size}`);
  mkdirSync(cwd);
  const run = (program, ...args) => spawnSync(program, args, { cwd, env, encoding: "utf8" });
  const git = (...args) => run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
  const learn = (...args) =>
    JSON.parse(run(process.execPath, options.ochre, "learn", ...args, "--json").stdout);
  const add = (summary) => learn("add", "--type", "learning", "--summary", summary);
  const commit = () => [git("add", "."), git("commit", "-m", "Record a lesson")];

  git("init", "-b", "main");
  writeFileSync(join(cwd, ".git", "info", "attributes"), "*.md !merge\n");
  fillStore(cwd, add("Service NUMBER needs a restart.").id, size, vary);
  commit();
  const branches = Array.from({ length: Number(options.branches) }, (_, n) => `lesson-${n}`);
  for (const branch of branches) {
    git("checkout", "-b", branch, "main");
    add(`Queue ${branch} is drained before a deploy.`);
    commit();
  }
  const pairs = branches.flatMap((one, index) => branches.slice(index + 1).map((other) => [one, other]));
  const conflicts = pairs.filter((pair) => git("merge-tree", "--write-tree", ...pair).status !== 0);
  for (const [one, other] of conflicts) {
    git("checkout", "--force", one);
    assert.notEqual(git("merge", other).status, 0);
    const { entries, problems } = learn("check");
    assert.deepEqual({ entries, problems }, { entries: size + 2, problems: [] });
    git("reset", "--hard");
  }
  const share = ((100 * conflicts.length) / pairs.length).toFixed(1);
  console.log(
    `${size} entries: ${conflicts.length} of ${pairs.length} merges conflict (${share}%), all repaired`,
  );
}

/** Gives a copy of the entry its own summary and key. */
const vary = (text, n) =>
  text
    .replace("NUMBER", String(n))
    .replace(/(?<=<!-- (?:entry |end )?)\w{5}(?= -->)/g, `k${String(n).padStart(4, "0")}`);

try {
  for (const size of options.sizes.split(",")) measure(Number(size));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
