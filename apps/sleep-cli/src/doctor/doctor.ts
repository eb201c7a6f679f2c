import { findDefaultMode, findLearningsSettings, findTerseSubagents } from "@ochre/session-state";
import { readSetup } from "../install/setup.ts";
import { type Outcome, paragraphs } from "../output.ts";
import { describeSchedule } from "../sleep/schedule/describe.ts";
import { checkGuards } from "./guards.ts";
import { checkHosts } from "./hosts.ts";
import { checkRules } from "./rules.ts";
import { guard, type Section } from "./section.ts";
import { checkBackends, checkNights, checkSchedule } from "./sleep.ts";

export async function doctor(given: string | undefined): Promise<Outcome> {
  const setup = await readSetup(given);
  const { project } = setup;
  // A session takes its settings from the folder that it starts in, which may lie below the project's root.
  const folder = given ? project : process.cwd();
  const schedule = await describeSchedule(project);
  const sections = {
    hosts: await checkHosts(setup),
    default_mode: await guard("Default mode", () => checkDefaultMode(folder)),
    terse_subagents: await guard("Subagents", () => checkSubagents(folder)),
    learnings: await guard("Learnings", () => checkLearnings(folder)),
    rules: await guard("Rules", () => checkRules(project)),
    guards: await guard("Guards", () => checkGuards(project)),
    backend: await guard("Sleep backend", () => checkBackends(project, schedule.summary.scheduled)),
    schedule: await guard("Schedule", () => checkSchedule(schedule)),
    nights: await guard("Nights", () => checkNights(project, schedule.summary.backend)),
  };
  const all = Object.values(sections);
  // One broken file can fail several checks, and be the cause that a failed hook quotes.
  const found = new Map(all.flatMap((each) => each.problems).map((each) => [each.problem, each]));
  const quotesAnother = (problem: string) =>
    [...found.keys()].some((other) => problem.endsWith(`: ${other}`));
  const problems = [...found.values()].filter(({ problem }) => !quotesAnother(problem));
  const rows: Section["rows"] = [
    ["Project", project],
    ["Node", `${process.versions.node} (${process.execPath})`],
    ...all.flatMap((each) => each.rows),
  ];
  const json = Object.fromEntries(Object.entries(sections).map(([name, section]) => [name, section.json]));
  return {
    json: { ok: problems.length === 0, project, ...json, problems },
    text: paragraphs(
      rows.map(([label, value]) => `${label.padEnd(15)} ${value}`),
      problems.length
        ? problems.map(({ problem, fix }) => `Problem: ${problem}\n    Fix: ${fix}`)
        : ["No problems found."],
    ),
    exitCode: problems.length ? 1 : 0,
  };
}

function checkDefaultMode(folder: string): Section {
  const found = findDefaultMode(folder, process.env);
  const { mode, source, file, problem } = found;
  const origin = source === "built-in" ? source : `from ${file ?? "CAVEMAN_DEFAULT_MODE"}`;
  const fix = file ? 'Make it read, for example, {"defaultMode": "full"}.' : "Correct or unset the variable.";
  return {
    json: found,
    rows: [["Default mode", `${mode} (${origin})`]],
    problems: problem ? [{ problem: `${problem}, so sessions start with terse mode off.`, fix }] : [],
  };
}

function checkSubagents(folder: string): Section {
  const { enabled, problem } = findTerseSubagents(folder, process.env);
  const fix = 'Set it to on or off; in a file, {"terseSubagents": "on"}.';
  return {
    json: { enabled },
    rows: enabled ? [["Subagents", "get the terse rules"]] : [],
    problems: problem ? [{ problem: `${problem}.`, fix }] : [],
  };
}

function checkLearnings(folder: string): Section {
  const { enabled, problem } = findLearningsSettings(folder, process.env);
  const fix = enabled
    ? "Correct or remove that key."
    : 'Set it to on or off; in a file, {"learnings": "on"}.';
  return {
    json: { enabled },
    rows: [["Learnings", enabled ? "on" : "off"]],
    problems: problem ? [{ problem: `${problem}.`, fix }] : [],
  };
}
