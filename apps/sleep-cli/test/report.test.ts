import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { summariseNight } from "@ochre/skillopt-engine";
import { createSandbox, put, restoreRelease, startFakeModel } from "@ochre/testing";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { answer, compatibleServer, RULE, withCli } from "./cli.ts";

const HOSTILE = `</pre></section><img src="http://127.0.0.1:9/x"><script>document.title="owned"</script> | [a](b)\n# Forged\n\`\`\`\n${"W".repeat(150)}`;
const IDLE_RULE = "Sign off <b>warmly</b>.";

const browserPath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

const read = (...path) => readFileSync(join(...path), "utf8");

/** A night on which the agent installs with npm unless `RULE` is in force. Half of the moments are held out. */
async function runNight(cli, moments) {
  const edits = [RULE, IDLE_RULE].map((content) => ({ op: "add", content }));
  const model = await startFakeModel(({ text }) => {
    if (text.includes("Reflect on these failures")) return { text: JSON.stringify(edits) };
    if (text.includes("Review these proposed rules")) return { text: answer(text) };
    return {
      tool: "Bash",
      input: { command: text.includes(RULE) ? "pnpm add zod" : "npm i zod" },
      text: HOSTILE,
    };
  });
  const tasks = cli.writeTasks(moments, {}, (index) => ({
    intent: `Order ${index} ${HOSTILE}`,
    steps: [{ tool: "Bash", input: { command: "ls" }, result: "package.json" }],
    mistake: [{ tool: "Bash", input: { command: "npm install joi" } }],
    corrections: [`Use pnpm ${HOSTILE}`],
    judge: {
      checks: [
        { op: "called", tool: "Bash", arg: "^pnpm " },
        { op: "not_called", tool: "Bash", arg: "^npm " },
      ],
    },
  }));
  const args = ["sleep", "run", "--tasks-file", tasks, "--backend", "azure_openai", "--model", "m"];
  const night = await cli.json(args, { env: compatibleServer(model) });
  await model.close();
  return night;
}

it("says so when there is no night to report on", async () => {
  expect(await withCli().json(["sleep", "report"])).toMatchObject({
    exitCode: 1,
    message: expect.stringContaining("ochre sleep run"),
  });
});

it("labels a simulated night, and does not let its page stand for another night's proposal", async () => {
  const { json, ochre, writeTasks } = withCli();
  const run = ["sleep", "run", "--tasks-file", writeTasks(14)];
  const [older, newer] = [await json(run), await json(run)];
  const report = ({ staging_dir }) => ochre(["sleep", "report", "--staging", staging_dir]);
  expect((await report(older)).stdout).toContain(
    `night 2. To read it: ochre sleep report --staging ${basename(newer.staging_dir)}`,
  );
  expect(read(older.staging_dir, "report.html")).not.toContain("Apply it with");
  await report(newer);
  expect(read(newer.staging_dir, "report.html")).toContain("Apply it with");
  expect((await ochre(run)).stdout).toMatch(/as it stands: ochre sleep adopt --staging \d+/);
  for (const file of ["report.html", "report.md"])
    expect(read(older.staging_dir, file)).toMatch(
      /Night 1: 1 rule verified \(simulated\)[\s\S]*called no model/,
    );
});

it("offers a suggested rule without calling it a gain, and keeps transcript text from becoming Markdown", async () => {
  const night = await runNight(withCli(), 2);
  const { rules } = JSON.parse(read(night.staging_dir, "report.json"));
  const markdown = read(night.staging_dir, "report.md");
  expect(markdown.match(/^#.*/gm).slice(0, 5)).toEqual([
    "# Night 1: 2 rules suggested",
    "## Suggested",
    `### ${RULE}`,
    "### Sign off \\<b\\>warmly\\</b\\>.",
    "## Work and cost",
  ]);
  expect(markdown).toContain("Fixed 2 of 2 moments.");
  expect(markdown).toContain(`\`ochre sleep adopt --only ${rules[0].id}\``);
  expect(markdown).toMatch(/- Estimated: About \d+ calls.*\n- Used: \d+ calls/);
  expect(markdown).not.toContain("Held-out score");
  const unescaped = markdown.replace(/\\./g, "");
  expect(unescaped).not.toMatch(/[<[]|```|:\/\//);
  expect(unescaped).toMatch(/^\|[^|]*npm install joi[^|]*\|[^|]* npm i zod[^|]*\|[^|]*pnpm add zod[^|]*\|$/m);
});

it("heads a night with what there is to review, and keeps a long queue of lessons short", async () => {
  const { json, writeTasks } = withCli();
  const { staging_dir } = await json(["sleep", "run", "--tasks-file", writeTasks(2)]);
  const night = JSON.parse(read(staging_dir, "report.json"));
  const quotes = [{ at: "", text: "Please, not that" }];
  const lessons = Array.from({ length: 30 }, (_, index) => ({
    wish: `Wish ${index}.`,
    status: index === 0 ? "tested" : "waiting",
    sessions: 2,
    quotes,
  }));
  const changes = [{ id: "g1", kind: "guard", about: RULE, text: "Not npm.", reason: "", quotes }];
  const report = { ...night, verdict: "inconclusive", simulated: false, rules: [], lessons, changes };
  const text = summariseNight(report).flat().filter(Boolean).join("\n");
  expect(text).toMatch(/^Night 1: 1 guard to review\n/);
  expect(text).toContain("30 lessons: 1 taken up tonight, 29 waiting for a later night.");
  expect(text).toContain("Wish 3. (said in 2 sessions)\n  The report has 26 more.");
});

it("shows a night that version 0.1.0 stored, and claims no evidence for its rules", async () => {
  const { json } = withCli(restoreRelease(createSandbox()));
  const { path } = await json(["sleep", "report"]);
  const stored = JSON.parse(read(path, "..", "report.json"));
  const page = read(path);
  expect(page).toContain("<h1>Night 5: accept</h1>");
  for (const text of [stored.edits[0].content, stored.gate_trials[0].task_deltas[0].candidate_reply])
    expect(page).toContain(text);
  expect(page.split("</style>")[1]).not.toMatch(/undefined|NaN|verified/i);
});

describe.skipIf(!browserPath && process.env.CI !== "true")("the report page (needs Chromium on PATH)", () => {
  const cli = withCli();
  const session = {};

  beforeAll(async () => {
    await cli.json(["sleep", "run", "--tasks-file", cli.writeTasks(14)]);
    const { staging_dir } = await runNight(cli, 14);
    // A tasks file has no quotations or lessons, so they are added as a night on history would store them.
    const report = JSON.parse(read(staging_dir, "report.json"));
    const quotes = [{ at: "2026-03-04T10:00:00Z", text: HOSTILE }];
    const lesson = { wish: HOSTILE, instruction: HOSTILE, quotes, sessions: 2, moments: 2 };
    put(join(staging_dir, "report.json"), {
      ...report,
      approximate: true,
      rules: report.rules.map((rule) => ({ ...rule, quotes })),
      lessons: ["already_there", "waiting"].map((status) => ({ ...lesson, status, reason: HOSTILE })),
    });
    await cli.json(["sleep", "run"]);
    session.report = await cli.json(["sleep", "report"]);
    session.browser = await chromium.launch({ executablePath: browserPath });
  });
  afterAll(() => session.browser?.close());

  async function open(options) {
    const page = await session.browser.newPage({ offline: true, ...options });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(session.report.path).href);
    return { page, requests };
  }

  it("shows the last night that did any work, with transcript text as text and nothing loaded", async () => {
    const { page, requests } = await open();
    const texts = (selector) => page.locator(selector).allTextContents();
    expect(statSync(session.report.path).mode & 0o777).toBe(0o600);
    expect(await page.title()).toBe("Ochre night 2: 1 rule verified, 1 dropped");
    expect(await texts("h2")).toEqual([
      "Verified",
      "Dropped",
      "Proposed change",
      "Already there, and ignored",
      "Waiting for a later night",
      "Trend over nights",
      "Work and cost",
    ]);
    expect(await texts(".badge")).toEqual(["verified", "not needed"]);
    expect(await texts(".verified blockquote > *")).toEqual([HOSTILE, "2026-03-04"]);
    expect(await texts(".notice")).toEqual([expect.stringContaining("Approximate replays")]);
    expect(await texts("dt")).toEqual(["Read", "Models", "Estimated", "Used", "Verdict"]);
    expect(await texts(".trend title")).toEqual([
      expect.stringContaining("(simulated)"),
      "Night 2: accept, 0.00 → 1.00",
    ]);
    expect([await page.locator("img, script, b").count(), requests.length]).toEqual([0, 1]);
  });

  it("puts what the agent did then beside what it does without and with the rule", async () => {
    const { page } = await open();
    const sides = await page
      .locator(".verified .task[open] pre")
      .evaluateAll((all) => all.map((side) => [side.textContent, side.getBoundingClientRect().top]));
    const [[, top]] = sides;
    expect(sides).toEqual(
      [/npm install joi/, /\bnpm i zod/, /pnpm add zod/].map((call) => [expect.stringMatching(call), top]),
    );
  });

  it.each(["light", "dark"])("is legible in %s at phone width", async (colorScheme) => {
    const { page } = await open({ colorScheme, viewport: { width: 360, height: 700 } });
    const {
      overflow,
      contrast,
      page: brightness,
    } = await page.evaluate(() => {
      const luminance = (colour) =>
        colour
          .match(/\d+/g)
          .slice(0, 3)
          .reduce(
            (sum, part, index) =>
              sum + [0.2126, 0.7152, 0.0722][index] * ((part / 255 + 0.055) / 1.055) ** 2.4,
            0.05,
          );
      const page = luminance(getComputedStyle(document.body).backgroundColor);
      const inks = [...document.querySelectorAll("body *")].map((element) =>
        luminance(getComputedStyle(element).color),
      );
      const contrast = Math.min(...inks.map((ink) => Math.max(ink, page) / Math.min(ink, page)));
      return { overflow: document.documentElement.scrollWidth - window.innerWidth, contrast, page };
    });
    expect(overflow).toBeLessThanOrEqual(0);
    expect(contrast).toBeGreaterThan(4.5);
    expect(brightness > 0.5).toBe(colorScheme === "light");
  });
});
