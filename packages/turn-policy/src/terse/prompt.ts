import { LEVELS, type Level, STOP_NOTICE, UNKNOWN_LEVEL_NOTICE } from "@ochre/caveman-rules";
import { type ModeIntent, parseModeIntent } from "@ochre/mode-parser";
import { isScheduledTask, isTaskResult } from "@ochre/prompt-reading";
import { findDefaultMode, readSessionMode, type SessionMode, type StoredMode } from "@ochre/session-state";
import type { Host, Prompt, Session } from "../events.ts";
import { type Contribution, withProblem } from "../features.ts";
import { recoverMode, wasTakenBack } from "./history.ts";
import { sendReminder, sendRules } from "./rules.ts";
import { store } from "./store.ts";

interface Turn {
  host: Host;
  session: Session;
  /** Undefined when the state is lost. The user may have stopped the mode, so only a request starts it. */
  current: SessionMode | undefined;
}

const whenKnown = (stored: StoredMode) => (stored.status === "known" ? stored : undefined);

export function steerTerseMode(host: Host, prompt: Prompt): Contribution {
  if (isScheduledTask(prompt.text)) return {};
  const stored = readSessionMode(host.stateFolder, prompt.session.id);
  const contribution = isTaskResult(prompt.text)
    ? sendReminder(host, whenKnown(stored))
    : obey(host, prompt, stored);
  return stored.status === "unusable" ? { problem: stored.problem, ...contribution } : contribution;
}

function obey(host: Host, { session, text }: Prompt, stored: StoredMode): Contribution {
  const intent = parseModeIntent(text);
  // Only a request is worth reading the conversation for.
  const current = whenKnown(intent.kind === "none" ? stored : recoverMode(stored, session));
  return follow({ host, session, current }, intent);
}

function follow(turn: Turn, intent: ModeIntent): Contribution {
  const { host, session, current } = turn;
  const active = current?.mode === "off" ? undefined : current?.mode;
  switch (intent.kind) {
    case "none":
      return carryOn(turn);
    case "activate":
      return intent.level ? switchTo(turn, intent.level) : activateDefault(turn, { isNamed: true });
    case "brevity":
      if (active) return switchTo(turn, intent.level ?? active);
      return activateDefault(turn, { isNamed: false, level: intent.level });
    case "level":
      return active ? switchTo(turn, intent.level) : carryOn(turn);
    case "deactivate":
      // Also when the state is off: the prompt that carried an earlier stop may have been taken back.
      return store(host, session, { mode: "off" }, { context: STOP_NOTICE });
    case "once": {
      const next: SessionMode = { mode: current?.mode ?? "off", once: intent.mode };
      return store(host, session, next, sendReminder(host, next));
    }
    case "status":
      return reportStatus(turn);
    case "unknown_level":
      return {
        answer: `That is not a caveman level, so the mode is unchanged. Use ${LEVELS.join(", ")} or off.`,
        context: withReminder(turn, UNKNOWN_LEVEL_NOTICE),
      };
  }
}

/** Says what the badge shows. It ends no one-prompt mode, since a host need not redraw the badge after an answer. */
function reportStatus(turn: Turn): Contribution {
  const { host, session, current } = turn;
  const { mode = "off", once } = current ?? {};
  const answer = `Caveman mode: ${once ? `${once}, until your next prompt` : mode}.`;
  const report = { answer, context: withReminder(turn, `Tell the user: ${answer}`) };
  // The badge reads only the file, so a mode that was recovered from the conversation has to go there.
  return current ? store(host, session, current, report) : report;
}

/** Where the model has to relay an answer, `ochre stats` tells the mode of that turn by the reminder. */
function withReminder({ host, current }: Turn, text: string): string {
  const { context } = sendReminder(host, current && { mode: current.mode });
  return context ? `${context}\n\n${text}` : text;
}

/** Ends a one-prompt mode, and reminds the model of the level. */
function carryOn({ host, session, current }: Turn): Contribution {
  if (!current) return {};
  const reminder = sendReminder(host, { mode: current.mode });
  return current.once ? store(host, session, { mode: current.mode }, reminder) : reminder;
}

function switchTo({ host, session, current }: Turn, level: Level): Contribution {
  const next = { mode: level };
  const hasRules = current?.mode === level && !wasTakenBack(level, session);
  return store(host, session, next, hasRules ? sendReminder(host, next) : sendRules(host, level));
}

/** Where the default is off, only a request that names caveman is taken to mean it. */
function activateDefault(turn: Turn, request: { isNamed: boolean; level?: Level }): Contribution {
  const { mode, problem } = findDefaultMode(turn.session.cwd, turn.host.env);
  const level = request.level ?? (mode === "off" || mode === "manual" ? "full" : mode);
  const contribution = mode === "off" && !request.isNamed ? carryOn(turn) : switchTo(turn, level);
  return withProblem(contribution, problem && `${problem}.`);
}
