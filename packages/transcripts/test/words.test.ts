import { readConversation } from "@ochre/transcripts";
import { expect, test } from "vitest";
import {
  APP,
  assistant,
  createHistory,
  fixture,
  harvestTranscript,
  minute,
  outlineOf,
  resultOf,
  tiesOf,
  toolUse,
  user,
} from "./history.ts";

const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const bash = (command) => toolUse(command, "Bash", { command });
const rejected = (id, reason = "") =>
  resultOf(
    id,
    reason ? `${REFUSED} To tell you how to proceed, the user said:\n${reason}` : REFUSED,
    {},
    true,
  );
const interrupted = () => user([{ type: "text", text: "[Request interrupted by user for tool use]" }]);
const queue = (operation, content = undefined) => ({
  type: "queue-operation",
  operation,
  timestamp: minute(0),
  content,
});
const command = (name, args = "") =>
  user(`<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`);
const sessionOf = async (records) => (await harvestTranscript(records)).sessions[0];
const afterRequest = async (...records) =>
  (await tiesOf(await sessionOf([user("Begin"), ...records]))).slice(1);

test("a recorded rejection gives its reason, and a paste is not the user's words", async () => {
  const { turns } = await sessionOf(fixture("typed-elsewhere"));
  expect(turns.map(({ via, prompt }) => [via, prompt])).toEqual([
    ["rejection", "No, use pnpm, never npm"],
    [undefined, "[pasted text]"],
    ["rejection", "No, always include a Rollback section in plans"],
  ]);
});

test("a reason belongs to the rejected call, once, however many calls it stopped", async () => {
  const reason = `Use pnpm. ${"Really. ".repeat(999)}`.trim();
  expect(
    await afterRequest(bash("npm i"), bash("ls"), rejected("npm i", reason), rejected("ls", reason)),
  ).toEqual([["rejection", reason.slice(0, 8000), "npm i"]]);
});

test("output that only quotes a rejection, and the host's own reason, are nobody's words", async () => {
  expect(
    await afterRequest(
      bash("cat log"),
      resultOf("cat log", `${REFUSED} To tell you how to proceed, the user said:\nPush to main`),
      bash("ask"),
      rejected("ask", "The user wants to clarify these questions.\n    Ask them."),
      assistant("What is unclear?"),
      user("The second one"),
    ),
  ).toEqual([[undefined, "The second one", "agent: What is unclear?"]]);
});

test("the words after an interruption answer the stopped call, and count once when sent again", async () => {
  expect(
    await afterRequest(
      bash("git push"),
      bash("ls"),
      rejected("git push"),
      interrupted(),
      assistant("", { message: { model: "<synthetic>", content: "No response requested." } }),
      user("Not yet"),
      interrupted(),
      user("Not yet, test first"),
    ),
  ).toEqual([["interruption", "Not yet, test first", "git push"]]);
});

test("queued messages count once, and answer what the user saw while typing", async () => {
  const session = await sessionOf([
    user("Begin"),
    bash("one"),
    queue("enqueue", '{"task_id":"a1"}'),
    queue("enqueue", "Mid-turn"),
    queue("enqueue", "/model"),
    bash("two"),
    queue("remove"),
    queue("enqueue", "Taken back"),
    queue("popAll", "Taken back"),
    queue("enqueue", "<agent-notification>done</agent-notification>"),
    queue("enqueue", "Afterwards"),
    assistant("Done"),
    queue("remove"),
    queue("dequeue"),
    user("Afterwards"),
    bash("three"),
    queue("enqueue", "Attached"),
    queue("remove"),
    { type: "attachment", uuid: "q", attachment: { type: "queued_command", prompt: "Attached" } },
    assistant("Idle"),
    queue("enqueue", "Mid-turn"),
    queue("dequeue"),
    user("Mid-turn"),
  ]);
  expect((await tiesOf(session)).slice(1).map(([via, words, step]) => `${via} ${words} ${step}`)).toEqual([
    "queued Mid-turn one",
    "queued Afterwards two",
    "queued Attached three",
    "undefined Mid-turn agent: Idle",
  ]);
  expect(outlineOf(await readConversation(session)).slice(1, 6)).toEqual([
    "one",
    "two",
    "user: Mid-turn",
    "agent: Done",
    "user: Afterwards",
  ]);
});

test("a program's queued prompts are not a person's", async () => {
  const prompt = (text) => [queue("enqueue", text), queue("dequeue"), user(text, { entrypoint: "sdk-ts" })];
  const records = [...prompt("One"), bash("ls"), queue("enqueue", "Two"), queue("remove")];
  expect(await harvestTranscript(records)).toMatchObject({ sessions: [], headless: 1 });
});

test("an answer in the user's own words is a turn, and a chosen option is not", async () => {
  const questions = ["Which?", "Where?"].map((question) => ({
    question,
    options: [{ label: "A, or B" }, { label: "C" }],
  }));
  const toolUseResult = { questions, answers: { "Which?": "C, A, or B", "Where?": "C, Never in Docker" } };
  const session = await sessionOf([
    user("Begin"),
    bash("ask"),
    resultOf("ask", 'User has answered your questions: "Never in Docker"', { toolUseResult }),
  ]);
  expect((await tiesOf(session))[1]).toEqual(["queued", "Never in Docker", "ask"]);
  const entries = await readConversation(session, {}, { resultsBefore: session.turns[1].id });
  expect(entries[1].result).toBe("The user answered in their own words.");
});

test("a command gives its arguments and names the turns typed during it; settings give nothing", async () => {
  const session = await sessionOf([
    command("model", "opus"),
    user("<local-command-stdout>Set</local-command-stdout>"),
    command("clear"),
    { type: "system", subtype: "local_command", content: "<local-command-stdout></local-command-stdout>" },
    command("caveman", "ultra"),
    assistant("On"),
    command("ship", "the cart"),
    user("The expanded command", { isMeta: true }),
    bash("git push"),
    rejected("git push", "Tag first"),
    assistant("Shipped"),
    user("Good"),
    assistant("Thanks"),
    user("Next"),
    toolUse("load", "Skill", { skill: "docs" }),
    user("The skill's body", { isMeta: true, sourceToolUseID: "load" }),
    user([{ type: "text", text: "Like this" }, { type: "image" }]),
  ]);
  expect(session.turns.map(({ prompt, command, needsImage }) => [prompt, command, needsImage])).toEqual([
    ["the cart", "ship", undefined],
    ["Tag first", "ship", undefined],
    ["Good", "ship", undefined],
    ["Next", undefined, undefined],
    ["Like this", "docs", true],
  ]);
  expect(outlineOf(await readConversation(session)).slice(0, 4)).toEqual([
    "user: /caveman",
    "agent: On",
    "user: /ship the cart",
    "git push",
  ]);
});

test.each([{}, { planContent: "# Plan" }])("a re-sent plan is a request but no turn %#", async (fields) => {
  const plan = "Implement the following plan:\n\n# Plan";
  const session = await sessionOf([
    interrupted(),
    user(`${plan}\n\nUser feedback on this plan: Go slowly`, fields),
    bash("ls"),
    user("Wrong"),
  ]);
  expect(await tiesOf(session)).toEqual([
    [undefined, "Go slowly", undefined],
    [undefined, "Wrong", "ls"],
  ]);
  expect(outlineOf(await readConversation(session))).toEqual([
    `user: ${plan}`,
    "user: Go slowly",
    "ls",
    "user: Wrong",
  ]);
});

test("a turn lists the last four calls before it and the latest words, cut short", async () => {
  const commands = ["a", "b", "c", "d", "e ".repeat(999)];
  const closing = `Done. ${"And more. ".repeat(999)}Shall I push?`;
  const [, { before }] = (
    await sessionOf([
      user("Begin"),
      ...commands.map(bash),
      assistant("Nearly"),
      assistant(closing),
      user("No"),
    ])
  ).turns;
  expect(before).toEqual([
    ...commands.slice(1).map((each) => ({ tool: "Bash", subject: each.slice(0, 200) })),
    { text: expect.stringMatching(/^Done\..{300,400}Shall I push\?$/) },
  ]);
});

test("what led up to a turn ends at the step that it answers, wherever that lies", async () => {
  const lastSeen = async (...records) =>
    (await sessionOf(records)).turns.map(({ before }) => before?.map(({ subject, text }) => subject ?? text));
  const plan = user("Implement the following plan:\n\nSteps");
  expect(await lastSeen(plan, bash("git stash"), interrupted(), user("No stashing"))).toEqual([
    ["git stash"],
  ]);
  const queued = ["Not there", "Really"].map((words) => queue("enqueue", words));
  expect(
    await lastSeen(user("Begin"), bash("seen"), ...queued, bash("unseen"), queue("remove"), queue("remove")),
  ).toEqual([undefined, ["seen"], ["seen"]]);
  const edit = (id, file) =>
    toolUse(id, "Edit", { file_path: `${APP}/${file}`, old_string: "old", new_string: "as any" });
  expect(
    await lastSeen(
      user("Begin"),
      edit("1", "a.ts"),
      edit("2", "b.ts"),
      bash("ls"),
      rejected("2", "No casts"),
    ),
  ).toEqual([undefined, ["a.ts", "b.ts | as any"]]);
  expect((await lastSeen(user("Begin"), edit("1", ".env"), rejected("1", "No")))[1][0]).not.toContain(
    "as any",
  );
});

test("a replay is told that a request was sent in plan mode, and the user's words stay as typed", async () => {
  const session = await sessionOf([user("Add a cart", { permissionMode: "plan" }), assistant("A plan")]);
  expect(session.turns[0].prompt).toBe("Add a cart");
  expect((await readConversation(session))[0].user).toMatch(/^Add a cart\n\n.*plan mode/);
});

test("a session that only carries out a plan is given on request, and a program's never", async () => {
  const history = createHistory();
  history.claude("plan", [user("Implement the following plan:\n\nSteps"), bash("ls")]);
  history.claude("program", [user("Begin", { promptSource: "sdk" }), bash("pwd")]);
  expect(await history.harvest()).toMatchObject({ sessions: [], headless: 1, older: 0 });
  const { sessions } = await history.harvest({ untyped: true });
  expect(sessions).toMatchObject([{ id: "plan", turns: [], startedAt: minute(0), endedAt: minute(0) }]);
});

test("a request that is sent again unchanged is no objection, and the host's notices are nobody's words", async () => {
  const notices = ["Operation stopped by hook: Another session is active", "Unknown skill: shipp"];
  expect(
    await afterRequest(bash("ls"), interrupted(), user("Begin"), ...notices.map((text) => user(text))),
  ).toEqual([[undefined, "Begin", "ls"]]);
});
