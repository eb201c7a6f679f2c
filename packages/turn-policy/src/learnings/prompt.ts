import { readPrompt } from "@ochre/prompt-reading";
import { findLearningsSettings, findProject } from "@ochre/session-state";
import type { Host, Outcome, Prompt, Session } from "../events.ts";
import { type Contribution, runFeatures } from "../features.ts";
import { capture } from "./capture.ts";
import { askToRecord } from "./wording.ts";
import { keepWorktreeLessons } from "./worktrees.ts";

/** What the user typed when they rejected calls. No hook fires for that, so a host reports it at its next event. */
interface Rejections {
  session: Session;
  rejections?: string[];
}

/** Most prompts are no signal, so the settings and the inbox are read only after one is found. */
export function noticeSignal(host: Host, { session, text, followsInterruption }: Prompt): Contribution {
  keepWorktreeLessons(host, session);
  const read = readPrompt(text);
  const isRedirection = followsInterruption && read === "request" && !/^\s*(?:\/[\w:-]+\s*)?$/.test(text);
  const kind = isRedirection ? "correction" : read;
  if (kind !== "correction" && kind !== "feature_request") return {};
  const { isNew, problem } = keep(host, session, kind, [text]);
  return isNew ? { context: askToRecord(host, kind), problem } : {};
}

export function noticeRejections(host: Host, { session, rejections = [] }: Rejections): Contribution {
  if (rejections.length === 0) return {};
  const { isNew, problem } = keep(host, session, "correction", rejections);
  return isNew ? { context: askToRecord(host, "rejection"), problem } : {};
}

/** For rejections that come to light at another event than a prompt, such as the end of the session. */
export function onRejections(host: Host, event: Rejections): Outcome {
  keepWorktreeLessons(host, event.session);
  return event.rejections?.length ? runFeatures(host, "rejection", event, [noticeRejections]) : {};
}

function keep(host: Host, session: Session, kind: "correction" | "feature_request", texts: string[]) {
  if (!findLearningsSettings(session.cwd, host.env).enabled) return { isNew: false };
  const project = findProject(host.env, session.cwd);
  const results = texts.map((text) => capture(host, { session, project }, { kind, text }));
  return {
    isNew: results.some(({ seen }) => !seen),
    problem: results.find(({ problem }) => problem)?.problem,
  };
}
