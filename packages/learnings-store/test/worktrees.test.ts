import { join } from "node:path";
import { checkStore, deleteEntry, repairStore, resolveEntry } from "@ochre/learnings-store";
import { keepSpareCopies } from "@ochre/learnings-store/recall";
import { put } from "@ochre/testing";
import { expect, test } from "vitest";
import { createUserProject, ERRORS, FIRST, handwritten, LEARNINGS } from "./project.ts";

async function withWorktree() {
  const box = createUserProject();
  box.git("init", "-b", "main");
  const shared = await box.add({ summary: "Logs rotate daily." }, { session: "first" });
  box.commit();
  const path = join(box.home, "linked");
  box.git("worktree", "add", path);
  return {
    ...box,
    shared,
    path,
    linked: box.at(path),
    remove: () => box.git("worktree", "remove", "--force", path),
  };
}

test("worktrees see each other's lessons once, and count them together", async () => {
  const { add, list, notes, linked, shared } = await withWorktree();
  const { id } = await linked.add({ summary: "Sign each tag." });
  await add({ summary: "Quote every path." });
  expect([list().length, linked.list().length]).toEqual([3, 3]);
  expect([notes(), linked.notes()]).toEqual([
    expect.stringContaining("Sign"),
    expect.stringContaining("Quote"),
  ]);
  expect(await add({ summary: "Sign each tag." })).toMatchObject({ id, count: 2 });
  await linked.add({ summary: "Logs rotate daily." }, { session: "second" });
  expect(await add({ summary: "Logs rotate daily." }, { session: "third" })).toMatchObject({
    id: shared.id,
    count: 3,
  });
});

test("removing a worktree by force loses nothing, and check recovers only what no branch has", async () => {
  const { list, read, place, linked, shared, commit, path, remove, git } = await withWorktree();
  await linked.add({ summary: "Sign each tag." });
  commit(path);
  const { id } = await linked.add({ summary: "Quote every path." });
  await resolveEntry({ ...linked.place, id: shared.id, fix: "Copy them first." });
  remove();
  expect(
    list()
      .map(({ summary, fix }) => summary + fix)
      .sort(),
  ).toEqual(["Logs rotate daily.Copy them first.", "Quote every path.", "Sign each tag."]);
  expect(await repairStore(place)).toEqual({ merged: [], recovered: [id] });
  expect(read(LEARNINGS)).toContain("Quote every path.");
  commit();
  git("merge", "linked", "-m", "merge");
  expect(list()).toHaveLength(3);
});

test("entries typed into worktrees outlive them, even under one ID at one path, unless they were taken out again", async () => {
  const { list, place, path, git, remove, add, filesWith, env } = await withWorktree();
  const summaries = () => list().map(({ summary }) => summary);
  const type = (text) => [put(join(path, ERRORS), text), keepSpareCopies(place)];
  type(handwritten(FIRST, "Sign each tag.") + handwritten("ERR-20260601-002", "A slip of the pen."));
  type(handwritten(FIRST, "Sign each tag."));
  remove();
  git("worktree", "add", path);
  type(handwritten(FIRST, "Quote every path.\0"));
  remove();
  expect(summaries().sort()).toEqual(["Logs rotate daily.", "Quote every path.", "Sign each tag."]);
  expect((await repairStore(place)).recovered).toEqual([FIRST, FIRST]);
  await add({ summary: "Pin the base image." });
  expect([summaries().length, filesWith("###", env.XDG_STATE_HOME)]).toEqual([4, []]);
});

test("an entry that is deleted, by command or by hand, does not come back from another worktree", async () => {
  const { list, write, place, linked, filesWith } = await withWorktree();
  await deleteEntry({ ...place, id: (await linked.add({ summary: "Sign each tag." })).id });
  expect(filesWith("sign each")).toEqual([]);
  write(LEARNINGS, "");
  expect(list()).toEqual([]);
});

test.each([
  ["apart", [0.1, 0.7], "merge"],
  ["at the same place", [0.5, 0.5001], "merge"],
  ["at the same place", [0.5, 0.5001], "diff3"],
])("without merge=union, two branches that add lessons %s end up whole (%j, %s)", async (_, draws, style) => {
  const { add, list, git, commit, place, project, write } = createUserProject();
  git("init", "-b", "main");
  write(".git/info/attributes", "*.md !merge\n");
  for (const name of ["api", "web", "mail"]) await add({ summary: `Restart ${name} after a deploy.` });
  commit();
  for (const [index, branch] of ["left", "right"].entries()) {
    git("checkout", "-b", branch, "main");
    for (const when of ["deploy", "rollback"])
      await add(
        { summary: `Restart the ${branch} worker after a ${when}.`, details: "a\nb\nc\nd" },
        { random: () => draws[index] },
      );
    commit();
  }
  const merge = () => git("-c", `merge.conflictStyle=${style}`, "merge", "left", "-m", "merge");
  if (draws[0] === 0.1) merge();
  else expect(merge).toThrow();
  expect((await repairStore(place)).merged).toHaveLength(draws[0] === 0.1 ? 0 : 2);
  expect(checkStore(project)).toEqual({ entries: 7, problems: [] });
  expect(
    list().filter(({ details, status }) => details === "a\nb\nc\nd" && status === "pending"),
  ).toHaveLength(4);
});

test.each(["error", "feature"])("a removed worktree's first %s is kept too", async (type) => {
  const { place, linked, remove } = await withWorktree();
  const { id } = await linked.add({ type, summary: "The export drops the last row." });
  remove();
  expect((await repairStore(place)).recovered).toEqual([id]);
});
