import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { changeRules } from "@ochre/rulebook";
import { proposeGuard } from "@ochre/rulebook/guards";
import { eraseFromNights } from "@ochre/skillopt-engine";
import { put } from "@ochre/testing";
import { expect, test } from "vitest";
import { CENTS, createRepository, LINT, PNPM } from "./rule-book.ts";

const QUOTES = [{ at: "2030-01-02T10:00:00Z", text: "no, we use pnpm here" }];

test("a rule is shown, accepted, edited, removed and restored, in one book with the released commands", async () => {
  const { stage, run, text, read } = createRepository();
  const id = await stage(PNPM, { quotes: QUOTES });
  expect((await run("rules")).rules).toMatchObject([
    { id, text: PNPM, scope: "project", status: "pending", evidence: "verified" },
  ]);
  const review = await text("review");
  for (const part of [
    "we use pnpm here",
    "fixed 7 of 7",
    "CLAUDE.md",
    "Codex does not read",
    "ochre rules accept ID",
  ])
    expect(review).toContain(part);
  expect(read()).toBe("# Shop\n");

  expect(await run("rules", "accept", id)).toMatchObject({ status: "active", missed: [{ host: "codex" }] });
  expect((await run("sleep", "rules")).rules).toMatchObject([{ id, evidence: "measured" }]);
  expect(await run("rules", "edit", id, "Use pnpm for every install.")).toMatchObject({
    id,
    evidence: "none",
  });
  expect(read()).toContain("- Use pnpm for every install.\n");
  expect(read()).not.toContain("sleep adopt");
  await run("rules", "remove", id);
  expect(read()).toBe("# Shop\n");

  await stage("Always install the packages with pnpm and never with npm.");
  expect((await run("review")).rules).toEqual([]);
  expect((await run("rules", "refused")).rules).toMatchObject([{ id, ended: "removed" }]);
  expect((await run("rules", "accept", id)).status).toBe("active");
  await run("sleep", "undo");
  expect(read()).toBe("# Shop\n");
  expect(await run("rules", "show", "r000000")).toMatchObject({ exitCode: 2, error: "usage" });
});

test("a waiting promotion is shown beside its opposite, replaces it, and is undone", async () => {
  const { run, text, read, workspace } = createRepository();
  const first = await run("learn", "add", "--type", "learning", "--summary", "Indent with tabs.");
  await run("learn", "promote", first.id, "--kind", "workflow");
  const [old] = (await run("rules")).rules;
  const before = read();
  const entry = await run("learn", "add", "--type", "learning", "--summary", "Indent with spaces.");
  const { id } = await changeRules(workspace(), (book) =>
    book.propose({
      text: "Indent with spaces.",
      origin: "promotion",
      block: "promoted",
      source: entry.id,
      entries: [entry.id],
      contradicts: old.id,
    }),
  );
  const promoted = async () =>
    (await run("learn", "list", "--status", "promoted")).entries.map(({ id }) => id);
  expect(await text("rules", "show", id)).toContain(`${old.id}: Indent with tabs.`);
  await run("rules", "accept", id);
  expect([read(), await promoted()]).toEqual([before.replace("tabs", "spaces"), [entry.id]]);
  await run("rules", "undo");
  expect([read(), await promoted()]).toEqual([before, [first.id]]);
});

test("private rules stay out of git, and one that two projects have is offered as global", async () => {
  const shop = createRepository();
  const blog = shop.at(join(shop.home, "blog"));
  put(blog.path(), "# Blog\n");
  await blog.run("rules", "add", LINT);
  await shop.run("rules", "add", CENTS, "--scope", "personal");
  const id = await shop.stage(LINT);
  expect(await shop.text("review")).toMatch(/Also in +blog, so you may want it global/);
  const accepted = await shop.text("rules", "accept", id, "--scope", "global");
  for (const folder of [shop.env.CODEX_HOME, shop.env.COPILOT_HOME]) expect(accepted).toContain(folder);
  expect(shop.git("status --porcelain")).toBe("");

  // The other project has the same rule under the same ID, and neither gets it twice nor drops the global one.
  await blog.run("rules");
  expect([await shop.delivered(), await blog.delivered()]).toEqual([[CENTS, LINT], []]);
  await shop.run("rules", "scope", id, "project");
  expect([shop.read().includes(LINT), await shop.delivered()]).toEqual([true, [CENTS]]);
});

test("no copy for Codex or Copilot is written where git would see it, and the user is told", async () => {
  const { run, home, path, git } = createRepository();
  mkdirSync(join(home, "dotfiles", ".git"), { recursive: true });
  const dotfile = put(join(home, "dotfiles", "AGENTS.md"), "Mine.\n");
  symlinkSync(dotfile, join(home, ".codex", "AGENTS.md"));
  put(path(".github/instructions/ochre-personal/rules.instructions.md"), "Committed.\n");
  for (const command of ["add .", "commit -m trap"]) git(command);
  const missedBy = async (...args) => (await run("rules", "add", ...args)).missed.map(({ host }) => host);
  expect(await missedBy(LINT, "--scope", "global")).toEqual(["codex"]);
  expect(await missedBy(CENTS, "--scope", "personal")).toEqual(["codex", "copilot"]);
  expect([readFileSync(dotfile, "utf8"), git("status --porcelain")]).toEqual(["Mine.\n", ""]);
});

test("an erased rule leaves its words nowhere, is not proposed again, and costs no other rule", async () => {
  const SECRET = 'Never tell <Acme> about the "falcon" launch_date.';
  const { run, stage, workspace, home, read } = createRepository();
  const id = await stage(
    SECRET,
    {},
    {
      "report.json": JSON.stringify({ rule: SECRET }),
      "report.html": "<p>Never tell &lt;Acme&gt; about the &quot;falcon&quot; launch_date.</p>",
      "report.md": 'Never tell \\<Acme\\> about\nthe "falcon" launch\\_date.',
    },
  );
  await run("sleep", "adopt");
  await stage(LINT);
  await run("sleep", "adopt");
  await stage(CENTS);
  await eraseFromNights(workspace(), await changeRules(workspace(), (book) => book.erase(id)));
  const files = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  expect(
    files.filter((file) => statSync(file).isFile() && readFileSync(file, "utf8").includes("falcon")),
  ).toEqual([]);
  expect(
    (await changeRules(workspace(), (book) => book.propose({ text: SECRET.toLowerCase() }))).status,
  ).toBe("rejected");
  expect((await run("sleep", "adopt")).exitCode).toBe(0);
  for (const _ of [CENTS, LINT, SECRET]) expect((await run("sleep", "undo")).exitCode).toBe(0);
  expect(read()).toBe("# Shop\n");
});

test("no night's rule says what a deleted entry said, whether it came before or after", async () => {
  const { run, stage } = createRepository();
  await stage("Always install the packages using pnpm and never npm.");
  await run("learn", "delete", (await run("learn", "add", "--type", "learning", "--summary", PNPM)).id);
  await stage(PNPM);
  expect((await run("review")).rules).toEqual([]);
});

test("a proposed guard is accepted and undone like any rule", async () => {
  const { run, workspace, git } = createRepository();
  const guard = { command: "git push --force", message: "Use --force-with-lease." };
  const { id } = await changeRules(workspace(), (book) => proposeGuard(book, guard));
  expect((await run("rules", "accept", id)).status).toBe("active");
  await run("rules", "undo");
  expect([(await run("rules", "show", id)).status, git("status --porcelain")]).toEqual(["rejected", ""]);
});
