/** @module-tag slow */
import {
  allowDeleted,
  checkStore,
  deleteEntry,
  demoteEntry,
  editEntry,
  extractSkill,
  listDeleted,
  promoteDueEntry,
  resolveEntry,
} from "@ochre/learnings-store";
import { addSignal, readInbox } from "@ochre/learnings-store/inbox";
import { recallFix } from "@ochre/learnings-store/recall";
import { changeRules } from "@ochre/rulebook";
import { projectStateFolder } from "@ochre/session-state";
import { expect, test } from "vitest";
import { createUserProject, ERRORS, FIRST, handwritten, LEARNINGS } from "./project.ts";

const PNPM = "Use pnpm instead of npm to install packages in this repository.";
const REWORDED = "This repository installs packages with pnpm instead of npm.";
const OPPOSITE = "Use npm instead of pnpm to install packages in this repository.";
const [command, output] = ["npm test", "Error: no such table: users"];
const GUESS = {
  type: "error",
  summary: "Tests start without tables",
  command,
  error: output,
  fix: "Maybe clear the cache.",
};

test.each(["project", "global"])(
  "deleting a %s entry leaves its text in no file, and it stays away",
  async (scope) => {
    const { add, addThrice, place, list, notes, rules, filesWith, env, project } = createUserProject();
    const inbox = projectStateFolder(env, project);
    for (const text of [`No! ${PNPM}`, "No, sign the tag."])
      addSignal(inbox, { kind: "correction", session_id: "a", text }, new Date());
    const kept = await add({ summary: "Logs rotate daily.", scope });
    const { id } = await addThrice({ summary: PNPM, details: "pnpm is quicker.", scope, seeAlso: [kept.id] });
    await add({ summary: REWORDED, scope });
    await add({ summary: REWORDED, repeatOf: id });
    if (scope === "project") await extractSkill({ ...place, id });

    await deleteEntry({ ...place, id });
    expect(filesWith("pnpm")).toEqual([]);
    expect([list(), checkStore(place).problems]).toMatchObject([[{ id: kept.id }], []]);
    expect(readInbox(inbox, new Date())).toMatchObject([{ text: "No, sign the tag." }]);
    expect(listDeleted(place)[0]).toMatchObject({ id, scope });

    expect(await add({ summary: `Please ${PNPM}` })).toMatchObject({ outcome: "declined", id });
    const again = await addThrice({ summary: "Packages here are installed using pnpm, and never npm." });
    expect([again.promotion.reason, rules("pending"), rules("active")]).toEqual(["refused", [], []]);
    await add({ summary: OPPOSITE });
    expect(notes().match(/.*npm.*/g)).toEqual([`- ${OPPOSITE}`]);

    for (const deleted of listDeleted(place)) await allowDeleted({ ...place, id: deleted.id });
    expect((await addThrice({ summary: PNPM })).promotion).toMatchObject({ outcome: "promoted" });
  },
);

test("a deleted lesson that never had a rule is not proposed either", async () => {
  const { add, place } = createUserProject();
  await deleteEntry({ ...place, id: (await add({ summary: PNPM })).id });
  expect(await changeRules(place, (book) => book.propose({ text: REWORDED }))).toMatchObject({
    status: "rejected",
  });
});

test("deleting a handwritten entry leaves every other byte", async () => {
  const [before, after] = [`# Notes\n\n${handwritten("LRN-20260601-002", "One.")}`, "A note of mine.\n"];
  const { place, read } = createUserProject({ [LEARNINGS]: before + handwritten(FIRST, "Two.") + after });
  await deleteEntry({ ...place, id: FIRST });
  expect(read(LEARNINGS)).toBe(before + after);
});

test("a demoted lesson is not recalled or promoted in other words", async () => {
  const { addThrice, place, notes } = createUserProject();
  await demoteEntry({ ...place, id: (await addThrice({ summary: PNPM })).id });
  expect((await addThrice({ summary: REWORDED })).promotion).toMatchObject({ reason: "refused" });
  expect(notes()).toBe("");
});

test("what may be a paraphrase of a refused lesson waits, and the recording model can settle it", async () => {
  const { add, addThrice, place, notes, rules } = createUserProject();
  const refuse = (text) => changeRules(place, (book) => book.reject(book.propose({ text }).id));
  const [exports, cents] = [
    await refuse("Prefer named exports over default exports."),
    await refuse("Store every price as whole cents."),
  ];
  const deleted = await add({ summary: "Deploy to staging first." });
  await deleteEntry({ ...place, id: deleted.id });
  await addThrice({ summary: "Avoid export default in modules." });
  await addThrice({ summary: "Production releases come only after a staging rollout." });
  expect(rules("pending").map(({ resembles }) => resembles)).toEqual([exports.id, deleted.id]);
  await add({ summary: "Named exports are listed at the end of each module." }, { unattended: true });
  expect(notes().match(/.*export.*/g)).toEqual(["- Named exports are listed at the end of each module."]);

  const unlike = { summary: "Money amounts are integers, never floats." };
  expect(await add({ ...unlike, repeatOf: cents.id })).toMatchObject({ outcome: "declined" });
  expect((await add(unlike)).rejected).toContainEqual({ id: cents.id, text: cents.text });
  await add({ ...unlike, repeatOf: cents.id });
  expect([(await addThrice(unlike)).promotion.reason, notes().includes("Money")]).toEqual(["refused", false]);
  expect((await addThrice({ summary: "Sign each tag." })).promotion.outcome).toBe("promoted");
});

test("a rule that was deleted from its file by hand is shown to the next recording too", async () => {
  const { add, addThrice, read, write } = createUserProject();
  await addThrice({ summary: PNPM });
  expect((await add({ summary: "Sign each tag." })).rejected).toBeUndefined();
  write("AGENTS.md", read("AGENTS.md").replace(`- ${PNPM}\n`, ""));
  expect((await add({ summary: "Logs rotate daily." })).rejected).toMatchObject([{ text: PNPM }]);
});

test("a guess waits, and once it is rejected only a better fix is recalled and promoted", async () => {
  const { addThrice, place, rules, read } = createUserProject();
  const { id, promotion } = await addThrice(GUESS);
  expect([promotion.reason, read("TOOLS.md")]).toEqual(["unverified", undefined]);
  await changeRules(place, (book) => book.reject(promotion.pending));
  expect(recallFix({ ...place, command, output })).toEqual({ id });
  await resolveEntry({ ...place, id, fix: "Run the migrations." });
  expect(recallFix({ ...place, command, output }).fix).toBe("Run the migrations.");
  expect(rules("active")).toMatchObject([{ text: expect.stringContaining("Run the migrations.") }]);
});

test("the fix that worked takes the place of a waiting guess", async () => {
  const { addThrice, place, rules, read } = createUserProject();
  await resolveEntry({ ...place, id: (await addThrice(GUESS)).id, fix: "Run the migrations." });
  expect([rules("pending"), read("TOOLS.md").match(/cache|migrations/g)]).toEqual([[], ["migrations"]]);
});

test.each([
  [PNPM, OPPOSITE],
  ["Use tabs for indentation.", "Use spaces for indentation."],
  ["Always squash commits before merging.", "Never squash commits when you merge a branch."],
  ["提交之前要运行测试", "提交之前不要运行测试"],
])("%s is promoted, and its opposite waits beside it", async (first, second) => {
  const { addThrice, rules } = createUserProject();
  await addThrice({ summary: first });
  await addThrice({ summary: second });
  expect(rules("pending")).toMatchObject([{ text: second, contradicts: rules("active")[0].id }]);
});

test("with nobody watching a rule stays pending, and one that the user then rewords is theirs to accept", async () => {
  const { addThrice, place, rules, read } = createUserProject();
  const first = await addThrice({ summary: PNPM }, { unattended: true });
  const second = await addThrice({ summary: "Sign each tag." }, { unattended: true });
  expect([rules("pending").length, read("AGENTS.md")]).toEqual([2, undefined]);
  await changeRules(place, (book) => book.edit(second.promotion.pending, "Sign release tags."));
  for (const { id } of [first, second]) await promoteDueEntry({ ...place, id });
  expect([rules("active"), rules("pending")]).toMatchObject([
    [{ text: PNPM }],
    [{ text: "Sign release tags." }],
  ]);
});

test("an edit reaches the entry, its title and its rule", async () => {
  const { addThrice, place, list, read, write } = createUserProject();
  const { id } = await addThrice({ ...GUESS, command: "", details: "one\ntwo\nthree" });
  await resolveEntry({ ...place, id, fix: "Migrate." });
  const texts = { summary: "The schema is empty", fix: "Run make db.", details: "", context: "In CI." };
  const edit = () => editEntry({ ...place, id, ...texts, priority: "low" });
  const [entries, tools] = [read(ERRORS), read("TOOLS.md")];
  // It stops before the rule is written,
  write("TOOLS.md", tools.replace("<!-- OCHRE:PROMOTED END -->", ""));
  await expect(edit()).rejects.toThrow("never ends");
  expect(read(ERRORS)).toBe(entries);
  write("TOOLS.md", tools);
  // and then between the rule and the entry.
  await edit();
  const finished = read(ERRORS);
  write(ERRORS, entries);
  await edit();
  expect(read(ERRORS)).toBe(finished);
  expect(list()).toMatchObject([
    { ...texts, title: texts.summary, output, priority: "low", status: "promoted" },
  ]);
  expect(read("TOOLS.md").match(/^- .*/gm)).toEqual([
    "- The schema is empty. When that happens: Run make db.",
  ]);
  await expect(editEntry({ ...place, id, summary: " " })).rejects.toMatchObject({ code: "usage" });
});
