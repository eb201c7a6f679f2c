import { stripVTControlCharacters } from "node:util";
import { redact, redactForGit } from "@ochre/redact";
import type { Scope } from "@ochre/rulebook";
import { LearningsError } from "./error.ts";
import type { EntryType, Priority } from "./format/vocabulary.ts";
import type { Scores } from "./promotion/value.ts";

const TEXTS = [
  "summary",
  "details",
  "context",
  "command",
  "error",
  "fix",
  "rule",
  "title",
  "category",
  "area",
  "source",
  "reproducible",
  "frequency",
  "complexity",
  "patternKey",
  "tags",
  "relatedFiles",
] as const;

type Texts = Record<(typeof TEXTS)[number], string>;

export const RULE_KINDS = ["workflow", "tool", "behavior"] as const;
export type RuleKind = (typeof RULE_KINDS)[number];

/** What the agent or the user records. `error` is a tool's output, and everything else is their own writing. */
export interface Lesson extends Partial<Texts> {
  type: EntryType;
  summary: string;
  /** Without it, a lesson is a repeat in whichever scope has it, and a new one belongs to the project. */
  scope?: Scope;
  priority?: Priority;
  kind?: RuleKind;
  scores?: Scores;
  seeAlso?: string[];
  /** Confirms that this is the same lesson as that entry, or as that rejected rule. */
  repeatOf?: string;
}

export type CleanLesson = Lesson & Texts;

const LONG_TEXTS = new Set(["details", "context", "command", "error", "fix"]);

export function cleanLesson(lesson: Lesson, scope: Scope): CleanLesson {
  const texts = Object.fromEntries(
    TEXTS.map((name) => [name, cleanText(name, lesson[name], scope)]),
  ) as Texts;
  if (!texts.summary)
    throw new LearningsError("usage", "The summary is empty. Say in a sentence what happened.");
  return { ...lesson, ...texts };
}

/** What is meant for git also loses email addresses, home folders and bare keys. */
export const redactFor = (scope: Scope) => (text: string) =>
  scope === "project"
    ? redactForGit(text, { home: process.env.HOME || process.env.USERPROFILE })
    : redact(text);

/** Text as it is stored: redacted, trimmed, with `\n` between lines and no terminal codes. */
export function cleanText(name: string, text = "", scope: Scope = "project"): string {
  if (text === "") return "";
  const limit = LONG_TEXTS.has(name) ? 100_000 : 4000;
  if (text.length > limit) {
    throw new LearningsError("usage", `The ${name} is over ${limit} characters. Give the part that matters.`);
  }
  const printable = stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\uFEFF\u202A-\u202E\u2066-\u2069]/gu, "");
  return redactFor(scope)(printable).trim();
}
