import { assignmentRules } from "./assignments.ts";
import { commandRules } from "./commands.ts";
import { isSecretField } from "./names.ts";
import { nearbyRules } from "./nearby.ts";
import { proseRules } from "./prose.ts";
import { protocolRules } from "./protocols.ts";
import { PLACEHOLDER, type Span, tailOf } from "./rule.ts";
import { findInTables } from "./tables.ts";
import { tokenRules } from "./tokens.ts";
import { unnamedRules } from "./unnamed.ts";

const RULES = [
  ...tokenRules,
  ...protocolRules,
  ...assignmentRules,
  ...proseRules,
  ...nearbyRules,
  ...unnamedRules,
];
const WITH_COMMANDS = [...RULES, ...commandRules];
/** One search in place of two dozen, for the many texts that name no such program. */
const COMMAND_HINT = new RegExp(commandRules.map(({ hint }) => hint.source).join("|"), "i");
const MAX_PASSES = 8;

function findSecrets(text: string): Span[] {
  const spans = findInTables(text);
  let lastHint: RegExp | undefined;
  let isHinted = false;
  for (const { hint, pattern, locate = tailOf } of COMMAND_HINT.test(text) ? WITH_COMMANDS : RULES) {
    // Neighbouring rules often share their hint.
    if (hint !== lastHint) isHinted = hint.test(text);
    lastHint = hint;
    if (!isHinted) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const span = locate(match, text);
      if (!span) continue;
      pattern.lastIndex = Math.max(pattern.lastIndex, span.end);
      const rest = text.slice(span.start, span.end).replaceAll(PLACEHOLDER, "");
      if (/[^\s"'`\\.,;:)\]}]/.test(rest)) spans.push(span);
    }
  }
  return spans;
}

function mask(text: string, spans: Span[]): string {
  let result = "";
  let position = 0;
  for (const { start, end } of spans.sort((left, right) => left.start - right.start)) {
    if (start > position || result === "") result += text.slice(position, start) + PLACEHOLDER;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}

/** Replaces every credential with `[REDACTED]` and leaves the rest as it is. */
export function redact(text: string): string {
  // Removing one secret can reveal its neighbour, so repeat until none is found. Only crafted
  // text needs many passes; dropping it whole keeps the result safe and the time linear.
  let result = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const spans = findSecrets(result);
    if (spans.length === 0) return result;
    result = mask(result, spans);
  }
  return PLACEHOLDER;
}

/** Whether `redact` would change the text. */
export function containsCredential(text: string): boolean {
  return findSecrets(text).length > 0;
}

function redactField(name: string, value: unknown): unknown {
  if (typeof value === "string") return isSecretField(name, value) ? PLACEHOLDER : redact(value);
  if (Array.isArray(value)) {
    // In an argument list, a flag names the item after it.
    const flagAt = (index: number) => typeof value[index] === "string" && /^--[\w-]+$/.test(value[index]);
    return value.map((item, index) =>
      redactField(flagAt(index - 1) && !flagAt(index) ? value[index - 1] : name, item),
    );
  }
  if (Object.prototype.toString.call(value) !== "[object Object]") return value;
  return Object.fromEntries(
    Object.entries(value as object).map(([key, item]) => [redact(key), redactField(key, item)]),
  );
}

/** A copy of JSON-like data with every string redacted. A field's name counts as its context. */
export function redactDeep<T>(value: T): T {
  return redactField("", value) as T;
}
