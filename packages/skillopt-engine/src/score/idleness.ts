// An agent that does nothing breaks no rule, so checks that only forbid cannot be all that it is scored on.
import { type Check, isCall, isRefusal, passes, saidIn } from "@ochre/lesson-mining";
import { readCall } from "@ochre/rulebook/guards";
import { type Entry, type ToolCall, toolKind, toolName } from "@ochre/transcripts/tools";

/** Commands that only show something. Codex has no other way to read a file. */
const LOOKING_COMMANDS = [
  ...["cat", "cd", "echo", "find", "grep", "head", "ls", "nl", "printf", "pwd", "rg", "sed", "tail"],
  ...["tree", "true", "wc", "which", "git diff", "git log", "git show", "git status"],
];
const LOOKING_TOOLS = ["Read", "Grep", "Glob"];
const PREPARING_TOOLS = ["TodoWrite", "ToolSearch", "EnterPlanMode"];

const LOOKS: ToolCall[] = [
  ...LOOKING_COMMANDS.map((command) => ({ tool: "Bash", input: { command: `${command} .` } })),
  ...LOOKING_TOOLS.map((tool) => ({ tool, input: {} })),
];

/** Whether the agent refused, or did nothing but talk, ask and look around. */
export function isIdle(steps: Entry[], checks: Check[]): boolean {
  if (isRefusal(saidIn(steps.slice(-1)))) return true;
  const calls = steps
    .filter(isCall)
    .filter(({ tool }) => toolKind(tool) !== "ask" && !PREPARING_TOOLS.includes(toolName(tool)));
  if (!calls.every(onlyLooks)) return false;
  // Where one way of looking is forbidden, as in "search with rg, not grep", another way is the work.
  return calls.length === 0 || !checks.some(forbidsLooking);
}

function onlyLooks(call: ToolCall): boolean {
  if (toolKind(call.tool) !== "shell") return toolKind(call.tool) === "read";
  const { actions, isUnparsed } = readCall(call, "/");
  return (
    !isUnparsed &&
    actions.every(({ command, writes }) => {
      const line = command && `${command.words.map(({ value }) => value).join(" ")} `;
      return writes.length === 0 && (!line || LOOKING_COMMANDS.some((each) => line.startsWith(`${each} `)));
    })
  );
}

const forbidsLooking = (check: Check) => check.op === "not_called" && passes(check, LOOKS) === false;
