import { STOP_NOTICE } from "@ochre/caveman-rules";
import {
  claimStatusLineOffer,
  type DefaultMode,
  findDefaultMode,
  pruneSessions,
  readSessionMode,
  type SessionMode,
} from "@ochre/session-state";
import type { Compaction, Host, SessionStart } from "../events.ts";
import { type Contribution, withProblem } from "../features.ts";
import { recoverMode } from "./history.ts";
import { sendRules } from "./rules.ts";
import { store } from "./store.ts";

const STATUS_LINE_OFFER =
  "Ochre can show the terse mode in your status line. To set that up, type: ! ochre install claude-code";

export const startTerseMode = (host: Host, event: SessionStart) =>
  startWithDefault(host, event, findDefaultMode(event.session.cwd, host.env));

export function startWithDefault(host: Host, event: SessionStart, preset: DefaultMode): Contribution {
  const contribution = keepEarlierMode(host, event) ?? takeDefault(host, event, preset);
  pruneSessions(host.stateFolder);
  return contribution;
}

function keepEarlierMode(host: Host, event: SessionStart): Contribution | undefined {
  const { session, source, parentId, keepsContext } = event;
  if (source === "startup" || source === "clear") return undefined;
  if (source === "fork" && !parentId) return undefined;
  const id = source === "fork" ? parentId : session.id;
  const stored = recoverMode(readSessionMode(host.stateFolder, id), session);
  if (stored.status === "missing") return undefined;
  if (stored.status === "unusable") return reportLostMode(stored.problem);
  // Storing it again keeps the file from being pruned, and the mirror on the session in front of the user.
  return store(host, session, { mode: stored.mode }, keepsContext ? {} : rulesFor(host, stored));
}

function takeDefault(host: Host, { session, source }: SessionStart, preset: DefaultMode): Contribution {
  const isUnasked = host.headlessStartsOff && session.headless && preset.source === "built-in";
  const mode = isUnasked || preset.mode === "manual" ? "off" : preset.mode;
  // The copied conversation of a fork whose parent is unknown may hold rules.
  const mayHoldRules = source === "fork" && mode === "off";
  const contribution = mayHoldRules ? { context: STOP_NOTICE } : rulesFor(host, { mode });
  const problem = preset.problem && `${preset.problem}, so terse mode starts off.`;
  return withProblem(store(host, session, { mode }, contribution), problem);
}

/** Compaction drops the rules. During a one-prompt mode they are sent too, for the prompts after it. */
export function restoreTerseMode(host: Host, { session }: Compaction): Contribution {
  const stored = recoverMode(readSessionMode(host.stateFolder, session.id), session);
  if (stored.status === "missing") return {};
  if (stored.status === "unusable") return reportLostMode(stored.problem);
  return store(host, session, stored, rulesFor(host, stored));
}

export function offerStatusLine(host: Host, { session }: SessionStart): Contribution {
  if (!host.statusLine || session.headless) return {};
  const stored = readSessionMode(host.stateFolder, session.id);
  const isActive = stored.status === "known" && stored.mode !== "off";
  return isActive && claimStatusLineOffer(host.stateFolder) ? { notice: STATUS_LINE_OFFER } : {};
}

const rulesFor = (host: Host, { mode }: SessionMode) => (mode === "off" ? {} : sendRules(host, mode));

const reportLostMode = (problem: string) =>
  withProblem({}, `${problem}, so no terse rules were sent. /caveman sets the mode again.`);
