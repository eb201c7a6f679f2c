// What a night leaves for later ones to build on.
import { type Task, taskKey } from "@ochre/lesson-mining";
import { redactDeep } from "@ochre/redact";
import type { NightReport } from "../report/report.ts";
import type { Experience } from "../state.ts";
import type { Learned } from "./build-report.ts";
import { ledgerKey } from "./gate-rules.ts";
import type { Night } from "./open.ts";

export function gainExperience(
  night: Night,
  report: NightReport,
  { drafts, tested = [] }: Partial<Learned>,
): Experience {
  const { rejected, archive, lessons, ledgers } = night.experience;
  const tonight = new Map(
    tested.flatMap(({ candidate, verdict }) =>
      verdict?.ledger.tasks.length ? [[ledgerKey(night, candidate), verdict.ledger] as const] : [],
    ),
  );
  // An edit that only had to wait may be proposed again.
  const waiting = new Set(
    drafts?.refusals.filter(({ status }) => status === "waiting").map(({ reason }) => reason),
  );
  return {
    rejected: [...rejected, ...report.rejected_edits.filter(({ reason }) => !waiting.has(reason))],
    archive: drafts && !drafts.mined ? mergeArchive(archive, drafts.tasks) : archive,
    lessons: { ...lessons, ...redactDeep(drafts?.mined?.lessons) },
    ledgers: Object.fromEntries([
      ...Object.entries(ledgers).filter(([key]) => !tonight.has(key)),
      ...tonight,
    ]),
  };
}

/** One copy of each task, newest last. A task that was ever held out stays held out. */
function mergeArchive(archive: Task[], tonight: Task[]): Task[] {
  const merged = new Map<string, Task>();
  for (const task of [...archive, ...tonight]) {
    const key = taskKey(task);
    const earlier = merged.get(key);
    merged.delete(key);
    merged.set(key, earlier && earlier.split !== "train" ? earlier : task);
  }
  return [...merged.values()];
}
