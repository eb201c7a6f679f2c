import type { Backend } from "@ochre/backends";
import type { MemoryName } from "@ochre/instruction-files";
import type { Feedback, ReadConversation, Task } from "@ochre/lesson-mining";
import type { Host, Harvest as Transcripts } from "@ochre/transcripts";
import type { Spending } from "../calls/caller.ts";
import type { Workspace } from "../proposal/records.ts";
import type { Replayer } from "../replay/replayer.ts";
import type { Estimate } from "../report/report.ts";
import type { Settings } from "../settings.ts";

export interface Harvest extends Transcripts {
  /** When the reading began, in ISO 8601. The cursor moves here. */
  at: string;
}

/** Where sessions come from. */
export interface History {
  /** Names the hosts that are read. Each name has its own cursor, and a night reads on from the earliest. */
  source: string | string[];
  /** Names the projects that are read. Each name has its own bank. */
  scope: string;
  /** The hosts that are read. */
  hosts?: Host[];
  /** Hosts whose history the backends may not see. What earlier nights banked from them is left out. */
  withheld?: Host[];
  /** For the report, such as which hosts were left out. `read` are the hosts that had something new. */
  notes?(read: Host[]): string[];
  harvest(window: {
    since?: Date;
    maxSessions: number;
    wanted?: (sessionId: string) => boolean;
  }): Promise<Harvest>;
  /** Gives a session's calls. Without it, moments hold only what the user and the agent said. */
  readConversation?: ReadConversation;
  /** Names the project of a working folder, if it can. Give it only where several projects are read. */
  projectOf?(cwd: string): string | undefined;
  feedback?: Feedback;
}

export interface GivenTasks {
  tasks: Task[];
  /** A person has read them. Only a simulated backend takes tasks that nobody has. */
  reviewed: boolean;
}

export type Stage = "harvest" | "mine" | "replay" | "reflect" | "gate" | "stage" | "adopt";

export type ProgressEvent =
  | { type: "stage"; stage: Stage; detail: string }
  | { type: "estimate"; estimate: Estimate }
  | { type: "call"; spending: Spending };

export interface NightOptions extends Workspace {
  /** The SKILL.md to evolve, and the name it gets if it has to be created. */
  skill: { path: string; name: string };
  /** The host whose instruction files a task is replayed under, unless it names its own. Claude Code by default. */
  host?: Host;
  /** Which memory file to evolve when the project has both, or neither. `CLAUDE.md` by default. */
  memoryName?: MemoryName;
  /** The private folder in which hooks keep the corrections that they noticed. */
  inbox?: string;
  input: History | GivenTasks;
  /** Answers the replays. */
  backend: Backend;
  /** Mines, judges and reflects. The same as `backend` by default. */
  optimizer?: Backend;
  /** Replays and scores tasks in place of `backend`. */
  replayer?: Replayer;
  /** The backend that the estimate is for, which for a preview is not `backend`, and a way to find out who pays. */
  billing?: Pick<Backend, "name" | "stepOverheadTokens"> & {
    describe(): Promise<Pick<Estimate, "model" | "payer">>;
  };
  /** Takes the place of `billing` in a preview, given the first host that had something new to read. */
  billingFor?(host: Host): NightOptions["billing"];
  /** Reads the history and asks no model: the report has a `preview`, and no rules. */
  preview?: boolean;
  settings?: Partial<Settings>;
  /** Stages and stores nothing. */
  dryRun?: boolean;
  /** Nobody is watching. */
  scheduled?: boolean;
  /** Put at the head of the report's notes. */
  notes?: string[];
  now?: () => Date;
  signal?: AbortSignal;
  onProgress?(event: ProgressEvent): void;
}
