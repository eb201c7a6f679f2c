import { basename } from "node:path";
import { fingerprint } from "../fingerprint.ts";
import { type Fields, fieldsOf, stringOf } from "../lines.ts";
import { Scan } from "../scan.ts";
import { timeOf } from "../time.ts";
import { readUtterance, textsOf } from "../typed-text.ts";
import { Queue } from "./claude-queue.ts";
import { authorOf, glance, isBookkeeping, isToolResult, utteranceOf } from "./claude-records.ts";
import { reactionsOf, resultsOf, stepsOf } from "./claude-steps.ts";

/** Follows a re-sent plan when the user typed a note while approving it. */
const PLAN_NOTE = "\n\nUser feedback on this plan: ";
const LOCAL_OUTPUT = /^<local-command-std(?:out|err)>/;
/** The host's own commands whose arguments go to a model. The others take settings, as `/model opus` does. */
const TAKES_WORDS = ["compact", "plan", "btw", "goal"];

export class Transcript extends Scan {
  private id = basename(this.file.path, ".jsonl");
  private family: string | undefined;
  private readonly queue = new Queue(this.timeline);
  /** The queue's records do not say who wrote them, so they go by the last prompt. */
  private isProgramSpeaking = false;

  protected glance() {
    return glance(this.lines);
  }

  protected stepsOf(record: Fields, position: number) {
    return stepsOf(record, () => fingerprint([this.id, "step", position]));
  }

  protected resultsOf(record: Fields) {
    return resultsOf(record);
  }

  protected describe() {
    return { id: this.id, host: "claude", family: this.family, createdAt: this.file.createdAt } as const;
  }

  protected override finish(): void {
    if (this.cwd && !this.isProgramSpeaking) this.queue.flush();
  }

  protected take(record: Fields): void {
    if (record.type === "assistant") this.addRecord();
    else if (record.type === "user" && isToolResult(record)) this.takeResult(record);
    else if (record.type === "user" || record.type === "attachment") this.takeMessage(record);
    else if (record.type === "system" && LOCAL_OUTPUT.test(stringOf(record.content) ?? ""))
      this.takeLocalOutput();
    else if (record.type === "queue-operation") {
      const time = timeOf(record.timestamp) ?? this.time;
      if (!this.isProgramSpeaking) this.queue.take(record.operation, record.content, time);
    } else if (!isBookkeeping(record.type)) this.unknown++;
  }

  private takeResult(record: Fields): void {
    this.addResult();
    if (this.isProgramSpeaking && authorOf(record) === "program") return;
    for (const [index, { key, isRefusal, words }] of reactionsOf(record).entries()) {
      const utterance = readUtterance(words);
      if (utterance.kind === "typed") {
        const where = this.locate(record);
        const id = index > 0 ? `${where.id}:${index}` : where.id;
        this.timeline.addUtterance(utterance, {
          ...where,
          id,
          about: key,
          via: isRefusal ? "rejection" : "queued",
        });
      } else if (isRefusal) {
        // Older versions record a refusal and a call that was stopped while running alike.
        this.timeline.addStop(record.toolDenialBeforeRun ? "rejection" : "interruption", key);
      }
    }
  }

  private takeMessage(record: Fields): void {
    const utterance = utteranceOf(record);
    if (utterance.kind === "injected") this.takeContext(record);
    else if (utterance.kind === "malformed") this.lines.malformed++;
    else if (utterance.kind === "headless" || utterance.kind === "replay") {
      this.locate(record);
      this.hasHeadlessPrompt = this.isProgramSpeaking = true;
      this.queue.clear();
      this.timeline.addCue();
    } else if (utterance.kind === "stock") this.takePlan(record, utterance.text);
    else if (utterance.kind === "typed") {
      const where = this.locate(record);
      this.isProgramSpeaking = false;
      const queued = this.queue.claim(utterance.text, where.time, record.type === "attachment");
      this.timeline.addUtterance(utterance, { ...where, ...queued });
    } else this.timeline.addUtterance(utterance, this.locate(record));
  }

  private takePlan(record: Fields, text: string): void {
    const where = this.locate(record);
    const at = text.lastIndexOf(PLAN_NOTE);
    const plan = at < 0 ? text : text.slice(0, at);
    this.timeline.addUtterance({ kind: "stock", text: plan }, { ...where, id: `${where.id}:plan` });
    if (at >= 0) this.timeline.addWords({ ...where, text: text.slice(at + PLAN_NOTE.length) });
  }

  /** A record that the host wrote is no turn, but can be a local command's output, a summary or a loaded skill. */
  private takeContext(record: Fields): void {
    if (record.type !== "user" || record.isSidechain) return;
    const { timeline } = this;
    const text = textsOf(fieldsOf(record.message).content).join("\n");
    if (LOCAL_OUTPUT.test(text)) {
      this.takeLocalOutput();
    } else if (record.isCompactSummary && timeline.position === 0 && timeline.marks.length === 0) {
      // The summary is all that is left of the request.
      timeline.addUtterance({ kind: "stock", text }, this.locate(record));
    } else if (record.isMeta && typeof record.sourceToolUseID === "string") {
      const skill = stringOf(timeline.findCall({ call: record.sourceToolUseID })?.input.skill);
      if (skill) timeline.addSkill(skill);
    }
  }

  /** Shows that the command before it was the host's own, and set no agent to work. */
  private takeLocalOutput(): void {
    const { timeline } = this;
    const last = timeline.marks.at(-1);
    if (last?.position !== timeline.position) return;
    const isSetting =
      last.kind === "words" && last.via === "command" && !TAKES_WORDS.includes(last.command ?? "");
    if (last.kind !== "cue" && !isSetting) return;
    timeline.withdraw(last);
    timeline.addCue();
  }

  /** The ID and time of one of the user's records, which also tells about the session. */
  private locate(record: Fields) {
    this.cwd ??= stringOf(record.cwd);
    this.time = timeOf(record.timestamp) ?? this.time;
    this.id = stringOf(record.sessionId) ?? this.id;
    this.family ??= stringOf(fieldsOf(record.forkedFrom).sessionId);
    const id = stringOf(record.uuid) ?? fingerprint([this.id, this.lines.place().offset]);
    return {
      id,
      time: this.time,
      inherited: Boolean(record.forkedFrom),
      inPlanMode: record.permissionMode === "plan",
    };
  }
}
