import { type Command, Option } from "commander";
import { handle } from "../output.ts";
import type { GuardFlags } from "./actions.ts";

const EXAMPLES = `
Examples:
  ochre guard add --command "git push --force" --message "Use --force-with-lease."
  ochre guard add --command "git commit" --branch main --message "Make a branch first."
  ochre guard add --command "git push" --unless "npm test" --message "Run the tests first."
  ochre guard add --command "git stash" --except "list show" --message "Leave my changes in place."
  ochre guard add --path "db/migrations/**" --existing --message "Add a new migration."
  ochre guard test --command "git push --force"

Guards prevent mistakes. They are no security boundary.`;

export function addGuardCommands(program: Command): void {
  const guard = program
    .command("guard")
    .description("stop the agent's calls that break a rule")
    .addHelpText("after", EXAMPLES);
  const action = (name: string, description: string) =>
    guard
      .command(name, { isDefault: name === "list" })
      .description(description)
      .option("--project <path>", "the project (default: the one around the working directory)");
  const load = () => import("./actions.ts");

  const add = withPattern(action("add", "add a guard, which is on at once"))
    .addOption(
      new Option("--scope <scope>", "project (the default) is shared through git").choices([
        "project",
        "personal",
        "global",
      ]),
    )
    .addHelpText("after", EXAMPLES);
  handle<GuardFlags>(add, async (flags) => (await load()).add(flags));
  handle<GuardFlags>(
    action("list", "list the guards, and how often each has stopped a call"),
    async (flags) => (await load()).list(flags),
  );
  handle<GuardFlags>(action("remove <id>", "switch a guard off for good"), async (flags, [id = ""]) =>
    (await load()).remove(flags, id),
  );
  const test = withPattern(action("test [id]", "run a guard over your recorded calls, with no model"))
    .addOption(
      new Option("--scope <scope>", "global tests it on every project").choices([
        "project",
        "personal",
        "global",
      ]),
    )
    .option("--all", "show every call that it would have stopped");
  handle<GuardFlags>(test, async (flags, [id]) => (await import("./test.ts")).test(flags, id));
  for (const name of ["pause", "resume"]) {
    const command = action(name, `${name} all guards for one session, as /guards ${name} does`).option(
      "--session <id>",
      "the session (default: the present one, else the last that a guard stopped)",
    );
    handle<GuardFlags>(command, async (flags) => (await load()).pause(flags, name === "pause"));
  }
}

const withPattern = (command: Command) =>
  command
    .option("--command <words>", "stop this command, whatever other flags and arguments it has")
    .option("--path <glob>", "stop writes to these files")
    .option("--tool <name>", "stop this tool, which may be an MCP tool")
    .option("--message <text>", "what the agent should do instead (a guard that is on keeps its own)")
    .option("--branch <name>", "only on this branch")
    .option("--unless <words>", "not if this command has succeeded since the last edit")
    .option("--except <words>", "with --command: not if it has any of these flags, arguments or wrappers")
    .option("--existing", "with --path: let the agent create new files");
