import { type Command, InvalidArgumentError, Option } from "commander";
import { handle } from "../output.ts";
import { wholeNumber } from "../whole-number.ts";
import type { AddFlags } from "./add.ts";
import type { EditFlags } from "./change.ts";
import type { ReadFlags } from "./find.ts";
import type { ExtractFlags, PromoteFlags, ResolveFlags } from "./write.ts";

export function addLearnCommands(program: Command): void {
  const learn = program.command("learn").description("record, find and promote the lessons in .learnings/");
  const action = (usage: string, description: string) =>
    learn.command(usage).description(description).option("--project <path>", "the project's root");
  const find = () => import("./find.ts");
  const read = () => import("./read.ts");
  const write = () => import("./write.ts");
  const change = () => import("./change.ts");

  handle<AddFlags>(
    withScores(withLessonFlags(action("add", "record a lesson, or count a repeat of one"))),
    async (flags) => (await import("./add.ts")).add(flags),
  );
  handle<ReadFlags>(
    withFilters(action("list", "list the entries in file order")).option(
      "--deleted",
      "list what was deleted instead",
    ),
    async (flags) => (flags.deleted ? (await read()).listDeletions(flags) : (await find()).list(flags)),
  );
  handle<ReadFlags>(
    withFilters(action("search <query...>", "find entries and notes, best first")).option(
      "--limit <n>",
      "the most results to give",
      wholeNumber(),
      20,
    ),
    async (flags, words) => (await find()).search(words.join(" "), flags),
  );
  handle<ReadFlags>(action("show <id>", "print an entry and its value score"), async (flags, [id = ""]) =>
    (await read()).show(id, flags),
  );
  handle<ResolveFlags>(
    action("resolve <id>", "mark an entry resolved").option("--fix <text>", "what worked"),
    async (flags, [id = ""]) => (await write()).resolve(id, flags),
  );
  handle<EditFlags>(
    withEditFlags(action("edit <id>", "change an entry and the rule made from it")),
    async (flags, [id = ""]) => (await change()).edit(id, flags),
  );
  handle<ReadFlags>(action("delete <id>", "erase an entry and its rule for good"), async (flags, [id = ""]) =>
    (await change()).remove(id, flags),
  );
  handle<ReadFlags>(
    action("allow <id>", "let a deleted lesson be recorded again"),
    async (flags, [id = ""]) => (await change()).allow(id, flags),
  );
  handle<PromoteFlags>(
    withScores(withRuleFlags(action("promote <id>", "put an entry's rule into an instruction file"))),
    async (flags, [id = ""]) => (await write()).promote(id, flags),
  );
  handle<ReadFlags>(action("demote <id>", "take a promotion back"), async (flags, [id = ""]) =>
    (await write()).demote(id, flags),
  );
  handle<ExtractFlags>(
    withScores(action("extract <id>", "write an entry as a skill in .claude/skills/"))
      .option("--name <name>", "the skill's name")
      .option("--description <text>", "when the agent should use it")
      .option("--non-obvious", "it took debugging or exploring to find")
      .option("--cross-project", "it holds beyond this project"),
    async (flags, [id = ""]) => (await write()).extract(id, flags),
  );
  handle<ReadFlags>(
    action("check", "repair merge conflicts, and name other problems by line"),
    async (flags) => (await read()).check(flags),
  );
  handle<ReadFlags>(
    action("inbox", "list the failures, corrections and wishes that hooks noticed"),
    async (flags) => (await read()).inbox(flags),
  );
}

const choice = (flags: string, description: string, choices: string) =>
  new Option(flags, description).choices(choices.split(" "));

const typeOption = () => choice("--type <type>", "the kind of entry", "learning error feature");

const scopeOption = (description: string) =>
  choice("--scope <scope>", description, "project personal global");

function withEditFlags(command: Command): Command {
  for (const name of ["summary", "fix", "rule", "command", "error", "details", "context", "title"])
    command.option(`--${name} <text>`, `the new ${name}`);
  return command
    .addOption(choice("--priority <level>", "the new priority", "low medium high critical"))
    .addOption(scopeOption("move the entry and its rule to this scope"));
}

function withFilters(command: Command): Command {
  return command
    .addOption(typeOption())
    .addOption(scopeOption("only entries of this scope"))
    .option("--status <status>", "only entries with this status");
}

function withRuleFlags(command: Command): Command {
  return command
    .option("--rule <text>", "the lesson as one instruction")
    .addOption(
      choice("--kind <kind>", "sends the rule to AGENTS.md, TOOLS.md or SOUL.md", "workflow tool behavior"),
    );
}

function withLessonFlags(command: Command): Command {
  command
    .addOption(typeOption().makeOptionMandatory())
    .requiredOption("--summary <text>", "what happened, or what is true, in a sentence")
    .addOption(scopeOption("for the team and in git (the default), for you here, or for you everywhere"))
    .option("--fix <text>", "the suggested action, fix or implementation");
  return withRuleFlags(command)
    .option("--command <text>", "the command that failed")
    .option("--error <text>", "what it printed")
    .option("--details <text>", "the longer story")
    .option("--context <text>", "inputs, environment or use case")
    .option("--pattern-key <key>", "entries of a type with the same key are one lesson")
    .option("--repeat-of <id>", "confirm that this is the same lesson as that entry or rejected rule")
    .option(
      "--see-also <ids>",
      "related entries, separated by commas",
      (text) => text.match(/[^\s,]+/g) ?? [],
    )
    .option("--title <text>", "the heading after the ID")
    .addOption(choice("--priority <level>", "high for an error, else medium", "low medium high critical"))
    .option("--category <name>", "correction, knowledge_gap, best_practice or task_review")
    .option("--area <name>", "such as research, infra, tools, docs or config")
    .option("--source <name>", "error, correction, user_feedback, task_review or best_practice")
    .addOption(choice("--reproducible <answer>", "for an error", "yes no unknown"))
    .addOption(choice("--frequency <answer>", "for a feature", "first_time recurring"))
    .addOption(choice("--complexity <estimate>", "for a feature", "simple medium complex"))
    .option("--tags <text>", "tags, separated by commas")
    .option("--related-files <paths>", "files, separated by commas")
    .addOption(new Option("--session <id>", "a session counts once per entry").env("CLAUDE_CODE_SESSION_ID"));
}

function withScores(command: Command): Command {
  return command
    .option("--reuse <0-10>", "VFM: will later tasks use it?", score)
    .option("--prevention <0-10>", "VFM: does it stop a mistake?", score)
    .option("--quality <0-10>", "VFM: does it make the work more accurate?", score)
    .option("--efficiency <0-10>", "VFM: does it save time?", score);
}

function score(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text) && Number(text) <= 10) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 10.");
}
