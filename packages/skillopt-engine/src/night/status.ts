import { join } from "node:path";
import { readJsonReply } from "@ochre/backends";
import { readTextFile, writeTextFile } from "@ochre/instruction-files";
import { redact } from "@ochre/redact";
import * as z from "zod";
import { PRIVATE, toJson, type Workspace } from "../proposal/records.ts";
import { listStaged } from "../proposal/staging.ts";
import { readBanks, readState, statePath } from "../state.ts";
import { causeOfFailure } from "./build-report.ts";

const failureSchema = z.object({ at: z.string(), message: z.string() });
type RunFailure = z.infer<typeof failureSchema>;

const failurePath = (stateDir: string) => join(stateDir, "failure.json");

/** Keeps a failure that left no night behind, such as a broken config. It needs no readable state. */
export function recordFailure(stateDir: string, { at, message }: RunFailure): Promise<void> {
  return writeTextFile(failurePath(stateDir), toJson({ version: 1, at, message: redact(message) }), PRIVATE);
}

/** A project's nights so far, oldest first, and what is waiting for the user. */
export async function readStatus(workspace: Workspace) {
  const state = await readState(workspace.stateDir, workspace.project);
  const { history } = state;
  const staged = await listStaged(workspace);
  const stored = (await readTextFile(failurePath(workspace.stateDir))) ?? "";
  const failures = [
    ...history
      .filter(({ status }) => status === "failed")
      .map(({ at, reason }) => ({ at, message: causeOfFailure(reason) })),
    readJsonReply(stored, (value) => failureSchema.safeParse(value).data) ?? [],
  ].flat();
  const banked = Object.values(await readBanks(workspace.stateDir, state)).flatMap(({ tasks }) => tasks);
  return {
    path: statePath(workspace.stateDir),
    history,
    latest: staged[0],
    pending: staged.find(({ status }) => status === "pending"),
    lastFailure: failures.sort((one, other) => one.at.localeCompare(other.at)).at(-1),
    bankedTasks: new Set(banked.map(({ id }) => id)).size,
  };
}
