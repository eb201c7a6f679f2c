import { Argument, type Command, Option } from "commander";
import { handle } from "../output.ts";
import type { RulesFlags } from "./open.ts";

const SCOPES = ["project", "personal", "global"];
const SCOPES_HELP = `
Scopes:
  project   everyone in this repository; the rule is in git
  personal  you, in this repository; never in git
  global    you, everywhere; never in git`;

/** Zod reads its setting as each schema is declared, so that module has to run before the engine loads. */
async function load<Module>(module: () => Promise<Module>): Promise<Module> {
  await import("../sleep/interpret-schemas.ts");
  return module();
}

const withProject = (command: Command) => command.option("--project <path>", "the project's root");

export function addRulesCommands(program: Command): void {
  const rules = program
    .command("rules")
    .description("list, accept, change and remove rules")
    .addHelpText("after", SCOPES_HELP);
  const action = (usage: string, description: string, isDefault = false) =>
    withProject(rules.command(usage, { isDefault }).description(description));
  const scope = (description: string) => new Option("--scope <scope>", description).choices(SCOPES);
  const read = () => load(() => import("./read.ts"));
  const write = () => load(() => import("./write.ts"));

  handle<RulesFlags>(action("list", "list every rule that applies here (the default)", true), async (flags) =>
    (await read()).list(flags),
  );
  handle<RulesFlags>(
    action("show <id>", "show a rule's evidence, its place and the hosts that get it"),
    async (flags, [id = ""]) => (await read()).show(id, flags),
  );
  handle<RulesFlags>(action("refused", "list what you rejected, removed or undid"), async (flags) =>
    (await read()).refused(flags),
  );
  handle<RulesFlags>(
    action(
      "accept <id...>",
      "put a pending or refused rule in force, or a lost one back into its file",
    ).addOption(scope("accept it with this scope")),
    async (flags, ids) => (await write()).accept(ids, flags),
  );
  for (const [name, description] of [
    ["reject", "say no to a pending rule, for good"],
    ["remove", "take an active rule out of force, for good"],
  ] as const) {
    handle<RulesFlags>(action(`${name} <id...>`, description), async (flags, ids) =>
      (await write()).remove(ids, flags),
    );
  }
  handle<RulesFlags & { text?: string }>(
    action("edit <id> [text...]", "reword a rule, which drops its evidence").option(
      "--text <text>",
      "the new wording",
    ),
    async (flags, [id = "", ...words]) => (await write()).edit(id, flags.text ?? words.join(" "), flags),
  );
  handle<RulesFlags>(
    action("scope <id>", "change whom a rule applies to").addArgument(
      new Argument("<scope>").choices(SCOPES),
    ),
    async (flags, [id = "", scope]) =>
      (await write()).changeScope(id, { ...flags, scope } as Required<RulesFlags>),
  );
  handle<RulesFlags>(
    action("add <text...>", "put a rule of your own in force").addOption(
      scope("whom it applies to (default: project)"),
    ),
    async (flags, words) => (await write()).add(words.join(" "), flags),
  );
  handle<RulesFlags>(action("undo", "take back the last accept, add, guard add or adoption"), async (flags) =>
    (await load(() => import("../sleep/adopt.ts"))).undo({ project: flags.project }),
  );
}

export function addReviewCommand(program: Command): void {
  handle<RulesFlags & { json?: boolean }>(
    withProject(program.command("review").description("go through the pending rules, one at a time")),
    async (flags) =>
      process.stdin.isTTY && process.stdout.isTTY && !flags.json
        ? (await load(() => import("../review/review.ts"))).review(flags)
        : (await load(() => import("./read.ts"))).listPending(flags),
  );
}
