import {
  bankKinds,
  conversationOf,
  emptyBank,
  findLessons,
  findMoments,
  listCorrections,
  planReading,
} from "@ochre/lesson-mining";
import { expect, it } from "vitest";

const WISH = "Use pnpm.";
const minute = (count) => new Date(Date.UTC(2030, 0, 7) + count * 60_000).toISOString();
const turn = (id, at, prompt, fields = {}) => ({ id, at: minute(at), prompt, reply: "Done.", ...fields });
const session = (id, turns, fields = {}) => ({
  ...{ id, host: "claude", cwd: "/shop", startedAt: turns[0].at, endedAt: turns.at(-1).at, turns },
  ...fields,
});
/** A request, and a correction a minute later. */
const corrected = (id, at, fields = {}) =>
  session(
    id,
    [turn(`${id}0`, at, `Add library ${id}`), turn(`${id}1`, at + 1, `No, pnpm for ${id}`)],
    fields,
  );
const numbered = (prompt) =>
  prompt.split("\n").flatMap((line) => (line.startsWith('{"n":') ? JSON.parse(line) : []));

/** A model that takes each message about pnpm for a remark, and all remarks for one lesson. */
const eagerMiner = (quoteOf = (text) => text) => ({
  async ask({ prompt }) {
    const items = numbered(prompt);
    if (prompt.startsWith("Group"))
      return JSON.stringify({ lessons: [{ wish: WISH, remarks: items.map(({ n }) => n) }] });
    const remarks = items.filter(({ user }) => user.includes("pnpm"));
    return JSON.stringify({
      remarks: remarks.map(({ n, user }) => ({ n, quote: quoteOf(user), wish: WISH })),
    });
  },
});

/** The bank after a night on each list of sessions. */
async function afterNights(nights, miner = eagerMiner()) {
  let bank = emptyBank();
  for (const sessions of nights)
    ({ bank } = await findLessons(bank, planReading(bank, sessions), miner, { valFraction: 0.34 }));
  return bank;
}

const MESSAGE = "Ugh.  Dont use npm here,\nwe use pnpm. Now fix the cart";
const WHOLE = "Ugh. Dont use npm here, we use pnpm. Now fix the cart";
it.each([
  ["here, we use pnpm.", "here, we use pnpm."],
  ["We use PNPM!", WHOLE],
  ["Dont use npm … fix the cart", WHOLE],
  ["We use yarn.", undefined],
  ["we use pnpm … and always will", undefined],
  ["Add library a", undefined],
  ["Done.", undefined],
  ["…", undefined],
  ["", undefined],
])("keeps only the user's own words when the model quotes %j", async (quoted, kept) => {
  const sessions = [session("a", [turn("0", 0, "Add library a"), turn("1", 1, MESSAGE)])];
  const { remarks } = await afterNights(
    [sessions],
    eagerMiner(() => quoted),
  );
  expect(remarks.map(({ quote, at }) => [quote, at])).toEqual(kept ? [[kept, minute(1)]] : []);
});

it("counts a session and its forks once, also when they are read on different nights", async () => {
  const original = corrected("a", 0);
  const unmarked = session("d", [...original.turns, turn("d1", 300, "Again, pnpm")]);
  const family = [
    [original],
    [corrected("b", 100, { family: "a" })],
    [corrected("c", 200, { family: "b" })],
    [unmarked],
  ];
  const bank = await afterNights(family);
  expect(bank.remarks.map((remark) => remark.family)).toEqual(["a", "a", "a", "a"]);
  expect(bankKinds(bank)).toEqual([]);
  expect(bankKinds(await afterNights([...family, [corrected("e", 400)]]))).toEqual([WISH]);
});

it.each([
  [2, []],
  [600, [WISH]],
])("takes a message that opens a new session at minute %i for a repeat: %j", async (at, lessons) => {
  const first = corrected("a", 0);
  const next = session("b", [turn("b0", at, first.turns[1].prompt)]);
  expect(bankKinds(await afterNights([[first, next]]))).toEqual(lessons);
});

it("cuts at the step that a late correction meant, and keeps a session with its forks on one side", async () => {
  const bash = (command) => ({ tool: "Bash", input: { command }, result: `Output of ${command}` });
  const readConversation = async ({ turns: [request, correction] }) => [
    { ...request, user: request.prompt },
    ...["ls", "npm install", "git status"].map((command) => ({
      ...bash(command),
      id: command,
      at: request.at,
    })),
    { ...correction, user: correction.prompt },
  ];
  const sessions = ["a", "b", "c"].flatMap((id, index) => [
    corrected(id, 100 * index),
    corrected(`${id}-fork`, 100 * index + 50, { family: id }),
  ]);
  const read = await afterNights([sessions], { ...eagerMiner(), readConversation });
  const study = { occasions: [1, 2, 3].map((n) => ({ n, step: 3 })), rubric: "It uses pnpm." };
  const { tasks } = await findMoments(read, read.lessons, { ask: async () => JSON.stringify(study) });

  expect(tasks.map(({ source_sessions, split }) => [...source_sessions, split])).toEqual([
    ["a", "train"],
    ["b", "train"],
    ["c", "val"],
  ]);
  expect(conversationOf(tasks[1])).toEqual([{ user: "Add library b" }, bash("ls")]);
  expect(tasks[1].mistake[0]).toEqual({ tool: "Bash", input: { command: "npm install" } });
});

it("keeps the newest 1,000 single remarks", async () => {
  const turns = Array.from({ length: 1003 }, (_, index) => turn(`${index}`, index, `pnpm ${index}`));
  const { remarks } = await afterNights([[session("a", turns)]], {
    ...eagerMiner(),
    readConversation: async () => [],
  });
  expect([remarks.length, remarks[0].quote]).toEqual([1000, "pnpm 3"]);
});

it("lists refusals before interruptions, and those before what was typed meanwhile", () => {
  const before = [{ text: "Installing." }, { tool: "exec_command", subject: "npm install" }];
  const turns = ["rejection", "interruption", "queued", undefined].map((via, index) =>
    turn(`${index}`, index, "The other one", { via, before }),
  );
  expect(listCorrections(planReading(emptyBank(), [session("a", turns)]).messages)).toMatchObject(
    ["rejection", "interruption", "queued"].map((via) => ({ via, after: "Bash: npm install" })),
  );
});
