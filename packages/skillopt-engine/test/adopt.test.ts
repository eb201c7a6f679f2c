import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { adoptProposal, listAdoptions, undoAdoption } from "@ochre/skillopt-engine";
import { put } from "@ochre/testing";
import { expect, test } from "vitest";
import { add, createProject, read, remove, replace, rewrite, snapshot, withRules } from "./staging-setup.ts";

const refused = (message) => ({ code: "refused", message: expect.stringMatching(message) });

test("adoption writes the proposed files, a backup, a receipt and a record", async () => {
  const { workspace, memory, skill, stage } = createProject("# Shop\r\n");
  const dir = await stage([add("Use pnpm."), add("Be brief.", "skill")]);
  const adoption = await adoptProposal(workspace);
  expect(adoption).toMatchObject({
    stagingDir: dir,
    night: 1,
    simulated: true,
    updatedPaths: [memory, skill],
  });
  expect(read(memory)).toBe(read(join(dir, "proposed_CLAUDE.md")));
  expect(read(skill)).toBe(read(join(dir, "proposed_SKILL.md")));
  expect(read(join(dir, "backup/CLAUDE.md"))).toBe("# Shop\r\n");
  expect(JSON.parse(read(join(dir, "adopted_legacy.json")))).toMatchObject([
    { target: "memory", live_path: memory, backup_path: join(dir, "backup/CLAUDE.md") },
    { target: "skill", sha256_before: "", backup_path: "" },
  ]);
  expect(adoption.files[0]).toMatchObject({ added: ["Use pnpm."], removed: [] });
  expect(await listAdoptions(workspace)).toEqual([adoption]);
});

test("superseded and undone proposals need naming; adopted and rejected ones are refused", async () => {
  const { workspace, memory, stage } = createProject(withRules());
  const [older, newer] = [await stage([add("a")]), await stage([add("b")])];
  const rejected = await stage([add("c")], { accepted: false });
  const adopt = (staging?) => adoptProposal({ ...workspace, staging });
  await adopt();
  await expect(adopt()).rejects.toMatchObject({ code: "nothing_pending" });
  await expect(adopt(newer)).rejects.toMatchObject(refused(/already adopted/));
  await expect(adopt(rejected)).rejects.toMatchObject(refused(/accepted no change/));
  await undoAdoption(workspace);
  await expect(adopt()).rejects.toThrow(`--staging ${basename(newer)}`);
  await adopt(basename(newer));
  await adopt(older);
  expect(read(memory)).toBe(withRules("b", "a"));
});

test("of two simultaneous adoptions one wins", async () => {
  const { workspace, memory, stage } = createProject(withRules());
  await stage([add("a")]);
  const results = await Promise.allSettled([adoptProposal(workspace), adoptProposal(workspace)]);
  expect(results.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(read(memory)).toBe(withRules("a"));
});

test.each([
  ["a new rule that holds the anchor", replace("npm", "yarn"), ["use npm", "npm ci"], ["yarn", "npm ci"]],
  ["the same addition", add("Be brief"), ["use npm", "be  brief"], ["use npm", "be  brief"]],
  ["the same replacement", replace("npm", "yarn"), ["yarn"], ["yarn"]],
  ["the same deletion", remove("npm"), ["mine"], ["mine"]],
  ["a rewording of another rule", add("new"), ["prefer npm"], ["prefer npm", "new"]],
])("the user's edit merges: %s", async (_, edit, edited, expected) => {
  const { workspace, memory, stage } = createProject(withRules("use npm"));
  await stage([edit]);
  put(memory, `Mine.\n${withRules(...edited)}`);
  await adoptProposal(workspace);
  expect(read(memory)).toBe(`Mine.\n${withRules(...expected)}`);
});

test.each([replace("npm", "yarn"), remove("npm")])(
  "a reworded rule stops a $op in both files",
  async (edit) => {
    const { home, workspace, memory, stage } = createProject(withRules("use npm"));
    await stage([add("Be brief.", "skill"), edit]);
    put(memory, withRules("use npm 11"));
    const before = snapshot(home);
    await expect(adoptProposal(workspace)).rejects.toMatchObject(refused(/"use npm".*reworded/));
    expect(snapshot(home)).toEqual(before);
  },
);

test("a failure after the live files were written rolls them back", async () => {
  const { home, workspace, stage } = createProject("# Shop\n");
  const dir = await stage([add("a"), add("b", "skill")]);
  symlinkSync(join(home, "elsewhere"), join(dir, "adopted_legacy.json"));
  const before = snapshot(home);
  await expect(adoptProposal(workspace)).rejects.toMatchObject(refused(/link/));
  expect(snapshot(home)).toEqual(before);
  expect(await listAdoptions(workspace)).toEqual([]);
});

test.each([undefined, "# Shop\n"])(
  "an AGENTS.md that appeared is not switched off (from %j)",
  async (text) => {
    const { project, workspace, memory, stage } = createProject(text);
    await stage([add("Use pnpm.")]);
    rmSync(memory, { force: true });
    const agents = put(join(project, "AGENTS.md"), "# Agents\n");
    expect((await adoptProposal(workspace)).updatedPaths).toEqual([agents]);
    expect(read(agents)).toMatch(/^# Agents\n.*- Use pnpm\./s);
    expect(existsSync(memory)).toBe(false);
  },
);

test.each(["proposed_CLAUDE.md", "manifest.json"])("a changed %s is refused", async (name) => {
  const { workspace, memory, stage } = createProject("# Shop\n");
  rewrite(join(await stage([add("a")]), name), (text) => text.replace(/- a|CLAUDE/, "other"));
  await expect(adoptProposal(workspace)).rejects.toMatchObject(refused(/changed or removed after staging/));
  expect(read(memory)).toBe("# Shop\n");
});

test("a staging folder that came with the repository is refused", async () => {
  const [theirs, ours] = [createProject(), createProject()];
  const dir = await theirs.stage([add("a", "skill")]);
  cpSync(theirs.project, ours.project, { recursive: true });
  for (const staging of [undefined, basename(dir), dir]) {
    await expect(adoptProposal({ ...ours.workspace, staging })).rejects.toMatchObject(
      refused(/SkillOpt-Sleep.*Run a night/),
    );
  }
  expect([existsSync(theirs.skill), existsSync(ours.skill)]).toEqual([false, false]);
});

test.each(["memory", "skill"])("a %s file in the project cannot lead a write out of it", async (target) => {
  const { home, project, workspace, stage } = createProject();
  const path = put(join(project, target === "skill" ? "SKILL.md" : "CLAUDE.md"), "kept\n");
  await stage([add("a", target)], { skillPath: "SKILL.md" });
  renameSync(path, join(home, "outside.md"));
  symlinkSync(join(home, "outside.md"), path);
  await expect(adoptProposal(workspace)).rejects.toMatchObject({ code: "outside" });
  expect(read(path)).toBe("kept\n");
});
