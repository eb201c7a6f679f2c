// The usual cases, answered without a parser or the rule book, for a host that starts a process for each event.
// Each gives what its namesake would, or `undefined` where the event needs that namesake.
import { existsSync } from "node:fs";
import { mayAskForMode } from "@ochre/mode-parser";
import { isMachineText, readSignal } from "@ochre/prompt-reading";
import { readSessionMode } from "@ochre/session-state";
import { loadBriefing } from "./briefing.ts";
import { recordEvent } from "./diagnostics.ts";
import type { Host, Outcome, Prompt, SessionStart } from "./events.ts";
import { runFeatures, withProblem } from "./features.ts";
import { GUARDS_COMMAND } from "./guards/pause.ts";
import { type Opening, renderPage } from "./rule-book.ts";
import { sendReminder } from "./terse/rules.ts";
import { offerStatusLine, startWithDefault } from "./terse/start.ts";
import { store } from "./terse/store.ts";

/** For a start in a folder where nothing has changed, and the user has nothing to be told. */
export function quickSessionStart(host: Host, event: SessionStart): Outcome | undefined {
  const briefing = loadBriefing(host, event.session.cwd);
  if (!briefing) return undefined;
  const { pages, leftOut, lost, learnings, noticeFile } = briefing;
  if (leftOut > 0 || lost.length > 0 || learnings.problem || existsSync(noticeFile)) return undefined;
  return runFeatures(host, "session_start", event, [
    () => startWithDefault(host, event, briefing.defaultMode),
    () => (host.rulesPerRequest ? {} : { context: renderPage(pages[0], event) }),
    () => (event.keepsContext ? {} : learnings),
    offerStatusLine,
  ]);
}

export function quickRulesPage(host: Host, opening: Opening, page: number): Outcome | undefined {
  const briefing = loadBriefing(host, opening.session.cwd);
  return briefing && { context: renderPage(briefing.pages[page], opening) };
}

/** For a prompt that is no switch, correction or command of Ochre's, and so needs only the reminder. */
export function quickPrompt(host: Host, prompt: Prompt): Outcome | undefined {
  const { session, text, rejections, followsInterruption } = prompt;
  const mayBeGuards = text.trimStart()[0] === "/" && text.toLowerCase().includes(GUARDS_COMMAND.name);
  if (rejections?.length || followsInterruption || mayBeGuards) return undefined;
  if (isMachineText(text) || mayAskForMode(text) || readSignal(text)) return undefined;
  const stored = readSessionMode(host.stateFolder, session.id);
  if (stored.status === "unusable" || (stored.status === "known" && stored.once)) return undefined;
  recordEvent(host, "prompt");
  return stored.status === "known" ? sendReminder(host, stored) : {};
}

/** For a plugin that could not load `onPrompt`. The prompt may have been a stop, which a later reminder would undo. */
export function onUnreadPrompt(host: Host, { session, text }: Prompt): Outcome {
  const mayBeStop = mayAskForMode(text);
  const problem = `the plugin is damaged and could not read this prompt${mayBeStop ? ", so terse reminders are off" : ""}. Reinstall it.`;
  return runFeatures(host, "prompt", session, [
    () => withProblem(mayBeStop ? store(host, session, { mode: "off" }, {}) : {}, problem),
  ]);
}
