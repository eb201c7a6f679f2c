import { redact } from "@ochre/redact";
import { type ConversationOptions, entriesOf, needsResults } from "../entries.ts";
import { fingerprint } from "../fingerprint.ts";
import { MAX_PROMPT_LENGTH } from "../intake.ts";
import { type Fields, fieldsOf, MAX_RECORD_BYTES, parseFields, parseJson, stringOf } from "../lines.ts";
import type { Recorded } from "../session.ts";
import type { Digest } from "../source.ts";
import type { Query } from "../sqlite/database.ts";
import { timeOf } from "../time.ts";
import { Timeline } from "../timeline.ts";
import { sessionOf } from "../turns.ts";
import { commandUtterance, readUtterance, type Utterance } from "../typed-text.ts";
import { type Part, readParts, shownText } from "./opencode-steps.ts";
import { recogniseCommand, type Template } from "./opencode-templates.ts";

/** `octet_length` reads the row's header only, so an oversized value is never loaded. */
const DATA = `CASE WHEN octet_length(data) <= ${MAX_RECORD_BYTES} THEN data END AS data`;
const MESSAGES = `SELECT id, time_created, ${DATA} FROM message WHERE session_id = ? ORDER BY time_created, id`;
const PARTS = `SELECT ${DATA} FROM part WHERE message_id = ? ORDER BY id`;

export interface About {
  id: string;
  cwd: string;
  file: string;
  createdAt: number;
  permission: unknown;
  templates: Template[];
}

export async function readDigest(query: Query, about: About): Promise<Digest> {
  const { timeline, skipped, hasReplay } = await new SessionReader(query, about, false).read();
  const session = sessionOf({ ...about, host: "opencode" }, timeline);
  // The mark of `opencode run` stays on a session that a person goes on with, and nothing marks their prompts.
  const wasContinued = session !== undefined && session.turns.length > 1;
  if (isHeadless(about.permission) && !wasContinued) return { sightings: [], headless: 1, skipped };
  if (!session || (session.turns.length === 0 && hasReplay))
    return { sightings: [], headless: Number(hasReplay), skipped };
  const kind = session.turns.some((turn) => turn.inherited) ? "fork" : "original";
  return { sightings: [{ session, kind, createdAt: about.createdAt }], headless: 0, skipped };
}

export async function readEntries(
  query: Query,
  about: About,
  options: ConversationOptions,
): Promise<Recorded[]> {
  const { timeline } = await new SessionReader(query, about, needsResults(options)).read();
  return entriesOf(timeline, options);
}

/** `opencode run` starts its sessions by denying the tools that ask the user something. */
function isHeadless(permission: unknown): boolean {
  const rules = parseJson(permission);
  const denied = (Array.isArray(rules) ? rules : []).map(fieldsOf).filter(({ action }) => action === "deny");
  return ["question", "plan_enter", "plan_exit"].every((name) =>
    denied.some((rule) => rule.permission === name),
  );
}

class SessionReader {
  readonly timeline = new Timeline<Part>({
    steps: ({ step }) => [step],
    results: ({ result }) => (result ? [result] : []),
  });
  readonly skipped = { malformed: 0, oversized: 0, unknown: 0 };
  hasReplay = false;
  private lastPrompt: string | undefined;
  private overflowed = false;
  /** When the agent finished its latest message. A prompt from before then was typed while it worked. */
  private busyUntil = 0;
  private readonly query: Query;
  private readonly about: About;
  private readonly keepsResults: boolean;

  constructor(query: Query, about: About, keepsResults: boolean) {
    this.query = query;
    this.about = about;
    this.keepsResults = keepsResults;
  }

  async read(): Promise<this> {
    for await (const row of this.query(MESSAGES, this.about.id)) await this.take(row);
    return this;
  }

  private async take(row: Fields): Promise<void> {
    const message = this.decode(row.data);
    // An unreadable message may have been a prompt, so later answers must not be tied to the prompt before it.
    if (!message) return this.timeline.addCue();
    const time = timeOf(fieldsOf(message.time).created) ?? timeOf(row.time_created) ?? this.about.createdAt;
    if (message.role === "user") this.takePrompt(await this.partsOf(row), time);
    else if (message.role !== "assistant") this.skipped.unknown++;
    else if (!message.summary) this.takeAnswer(message, await this.partsOf(row), time);
  }

  private takePrompt(parts: Fields[], time: number): void {
    const utterance = utteranceOf(parts, this.about.templates);
    // After a compaction that an overflow forced, opencode says the last prompt again, with notes on attachments.
    const isRepeat =
      this.overflowed &&
      utterance.kind === "typed" &&
      this.lastPrompt &&
      utterance.text.includes(this.lastPrompt);
    this.overflowed = parts.some((part) => part.type === "compaction" && part.overflow);
    if (utterance.kind === "injected" || isRepeat) return;
    this.hasReplay ||= utterance.kind === "replay";
    this.lastPrompt = utterance.kind === "typed" ? utterance.text : undefined;
    const via = time < this.busyUntil ? "queued" : undefined;
    this.timeline.addUtterance(utterance, { ...this.locate(utterance, time), via });
  }

  private takeAnswer(message: Fields, parts: Fields[], time: number): void {
    const { timeline } = this;
    const read = readParts(message, parts, time);
    for (const part of read) {
      const { step } = part;
      timeline.addRecord({ step });
      if (this.keepsResults) timeline.addResult(part);
      const skill = "tool" in step && step.tool === "skill" && stringOf(step.input.name);
      if (skill) timeline.addSkill(skill);
    }
    for (const { step, refusal } of read) {
      if (!refusal) continue;
      const about = { call: step.id };
      const utterance = readUtterance(refusal.reason);
      if (utterance.kind !== "typed") timeline.addStop("rejection", about);
      else
        timeline.addUtterance(utterance, {
          ...this.locate(utterance, refusal.time),
          via: "rejection",
          about,
        });
    }
    if (fieldsOf(message.error).name === "MessageAbortedError") timeline.addStop("interruption");
    this.busyUntil = timeOf(fieldsOf(message.time).completed) ?? 0;
  }

  /** A fork gives its copies new IDs and keeps their times, which are before its own beginning. */
  private locate(utterance: Utterance, time: number) {
    const words = "text" in utterance ? redact(utterance.text ?? "").slice(0, MAX_PROMPT_LENGTH) : "";
    return { id: fingerprint(["opencode", time, words]), time, inherited: time < this.about.createdAt };
  }

  private async partsOf(message: Fields): Promise<Fields[]> {
    const parts = [];
    for await (const { data } of this.query(PARTS, String(message.id))) parts.push(this.decode(data) ?? {});
    return parts;
  }

  private decode(data: unknown): Fields | undefined {
    const fields = parseFields(data);
    if (!fields) this.skipped[data === null ? "oversized" : "malformed"]++;
    return fields;
  }
}

function utteranceOf(parts: Fields[], templates: Template[]): Utterance {
  const subtask = parts.find(({ type }) => type === "subtask");
  const text = stringOf(subtask?.prompt) ?? shownText(parts);
  const needsImage = parts.some(({ type, mime }) => type === "file" && stringOf(mime)?.startsWith("image/"));
  const command = recogniseCommand(text, templates);
  if (command || subtask)
    return commandUtterance(stringOf(subtask?.command) ?? command?.name, command?.args, needsImage);
  // Ochre's plugin marks every command that it sees run.
  const isMarked = parts.some(({ metadata }) => fieldsOf(metadata).ochreCommand);
  // A picture alone, or a part that could not be read, begins another exchange as a command does.
  const isWordless = !text && parts.some(({ type }) => type === "file" || type === undefined);
  if (isMarked) return { kind: "stock", text };
  if (isWordless) return { kind: "command" };
  const utterance = readUtterance(text);
  return utterance.kind === "typed" && needsImage ? { ...utterance, needsImage } : utterance;
}
