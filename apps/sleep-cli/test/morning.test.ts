import { takeMorningNotice } from "@ochre/session-state";
import { expect, it } from "vitest";
import { withCli } from "./cli.ts";

it.each([
  [
    "a proposal waits",
    ["run"],
    /^Ochre: a proposal from night 1 is waiting \(1 rule verified, simulated\)[^\n]*$/,
  ],
  [
    "a scheduled night failed",
    ["run --scheduled --backend claude"],
    /^Ochre: the scheduled night failed \((?!The night).*claude[^\n]*$/,
  ],
  [
    "a scheduled night could not start",
    ["run --scheduled --tasks-file gone.json"],
    /scheduled night failed.*gone\.json/,
  ],
  ["the proposal was adopted", ["run", "adopt"], /^$/],
  ["it was a dry run", ["dry-run"], /^$/],
  ["the user watched it fail", ["run --backend claude"], /^$/],
])("leaves the right line, for one session, when %s", async (_, commands, expected) => {
  const { ochre, writeTasks, env, project } = withCli();
  for (const [action, ...flags] of commands.map((command) => command.split(" "))) {
    await ochre(["sleep", action, "--tasks-file", writeTasks(), "--claude-path", "no-such-claude", ...flags]);
  }
  expect(takeMorningNotice(env, project) ?? "").toMatch(expected);
  expect(takeMorningNotice(env, project)).toBeUndefined();
});
