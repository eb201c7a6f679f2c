import { execFile } from "node:child_process";
import { LEARNINGS_SKILL, type Session } from "@ochre/turn-policy";
import * as z from "zod";

export const LEARN_TOOL = "ochre_learn";

const TIMEOUT_MS = 60_000;

const text = z.string().optional();

/** Every request carries this schema, so it holds only the usual fields, and `help` explains them. */
const Schema = z.object({
  action: z.enum(["add", "search", "resolve", "help"]),
  type: z.enum(["learning", "error", "feature"]).optional(),
  summary: text,
  scope: z.enum(["project", "personal", "global"]).optional(),
  fix: text,
  rule: text,
  command: text,
  error: text,
  id: text,
});

/** The flags of `ochre learn add`, which checks them. opencode passes on those that the schema leaves out. */
const FLAGS = [
  "type",
  "summary",
  "scope",
  "fix",
  "rule",
  "command",
  "error",
  "category",
  "kind",
  "details",
] as const;

const GUIDE = `This tool takes the flags below as fields: ${FLAGS.join(", ")} for add (with id in place of --repeat-of), summary for search, and id and fix for resolve. The rest needs the shell.

${LEARNINGS_SKILL.body}`;

type Request = z.infer<typeof Schema> & Partial<Record<(typeof FLAGS)[number] | "query", string>>;

interface ToolContext {
  sessionID: string;
  agent: string;
  abort: AbortSignal;
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>;
}

const permit = (permission: string, pattern: string) => ({
  permission,
  patterns: [pattern],
  always: [pattern],
  metadata: {},
});

/** Runs the installed CLI with no shell, so that recording needs no permission to run commands. */
export function createLearnTool(
  [node, cli]: [string, string],
  findSession: (id: string) => Promise<Session>,
) {
  return {
    description: "add needs type, summary. Project scope is shared",
    args: Schema.shape,
    async execute(request: Request, context: ToolContext): Promise<string> {
      if (request.action === "help") return GUIDE;
      // Allowed by default. opencode applies a user's "ask" only if the tool itself asks.
      await context.ask(permit(LEARN_TOOL, "*"));
      // Planning changes no files, unless the user's own permissions say otherwise.
      if (context.agent === "plan" && request.action !== "search")
        await context.ask(permit("edit", ".learnings/*"));
      const session = await findSession(context.sessionID);
      const args = [cli, "learn", request.action, ...toArguments(request, session)];
      const env = { ...process.env, NO_COLOR: "1", OCHRE_AGENT: "1" };
      const options = { cwd: session.cwd, env, timeout: TIMEOUT_MS, signal: context.abort };
      return new Promise((resolve, reject) => {
        execFile(node, args, options, (error, stdout, stderr) => {
          if (error) reject(new Error(stderr.trim() || `ochre learn did not finish (${error.code}).`));
          else resolve(`${stdout}${stderr}`.trim());
        });
      });
    },
  };
}

/** A value is joined to its flag or follows `--`, so that one with a leading dash stays a value. */
function toArguments(request: Request, session: Session): string[] {
  const flag = (name: string, value: string | undefined) => (value ? [`--${name}=${value}`] : []);
  const query = request.query ?? request.summary;
  if (request.action === "search") return ["--", ...(query ? [query] : [])];
  if (request.action === "resolve")
    return [...flag("fix", request.fix), "--", ...(request.id ? [request.id] : [])];
  return [
    ...FLAGS.flatMap((name) => flag(name, request[name])),
    ...flag("repeat-of", request.id),
    ...flag("session", session.id),
  ];
}
