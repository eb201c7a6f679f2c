import type { Entry, Host } from "./tools/index.ts";

/** One thing that a person typed, and how the agent answered. Redacted, then cut to length. */
export interface Turn {
  /** The same in every fork that copied the turn. */
  id: string;
  /** ISO 8601, UTC. */
  at: string;
  /** For a command, its arguments. */
  prompt: string;
  /** The agent's last text before the next turn. Empty when there is none. */
  reply: string;
  /** Copied from a session that this one was forked from: context here, counted there. */
  inherited?: boolean;
  /** Typed at a rejected call, while the agent worked, after stopping it, or after a command's name. */
  via?: "rejection" | "queued" | "interruption" | "command";
  /** The command or skill that this turn invokes, or that was running when it was typed. No slash. */
  command?: string;
  /** The ID of the conversation entry that it answers: the rejected call, or the last step before it. */
  answers?: string;
  /** It came with an image, which is not kept. */
  needsImage?: true;
  /** The agent's last few calls and its latest words among them, in short. The last is the step that the turn answers. */
  before?: ({ tool: string; subject: string } | { text: string })[];
}

export interface Session {
  id: string;
  host: Host;
  /** The working directory that the session recorded. */
  cwd: string;
  /** ISO 8601, UTC. */
  startedAt: string;
  endedAt: string;
  turns: Turn[];
  /** The model that answered last. */
  model?: string;
  /** For a fork, the ID of the original session. */
  family?: string;
  /** Where the host keeps it. Absent when only a log of its prompts is left. */
  file?: string;
}

/** An entry of a recorded conversation. A user entry has its turn's ID, and forks keep the IDs. */
export type Recorded = Entry & { id: string; at: string } & Circumstances;

/** Given for each call on request. Only Claude Code records a call's folder and branch. */
interface Circumstances {
  cwd?: string;
  branch?: string;
  /** The user refused the call, so it did not run. */
  rejected?: boolean;
}
