import { toRule } from "@ochre/instruction-files";
import { isRewording, likeness, likenessToSketch, type Sketch, sketchOf } from "@ochre/prompt-reading/words";
import { type Book, type Rule, readBook } from "@ochre/rulebook";
import { fieldOf, type StoredEntry } from "../format/entry.ts";
import { namesEntry } from "../promotion/names-entry.ts";
import { bookOf, type Place } from "../store/place.ts";
import type { Store } from "../store/read.ts";
import { compareTrace, describeDeletion, readTraces, type Trace, traceOf } from "./traces.ts";

// Counting shared words cannot tell a free paraphrase from another lesson on the same subject. So a lesson that is
// in doubt is left to those who can: the model that records it, and the user in the review.

/** From this likeness to something refused, a lesson's rule waits for review. */
const RELATED = 0.15;
/** From this one, a learning is not recalled either, unless a model has compared the two. */
const CLOSE = 0.4;
const SHOWN = 10;

export const describeRejection = ({ id, text }: Rule) =>
  `you said no to the rule ${id}: "${text}" To change that: ochre rules accept ${id}`;

/** The rules that the user said no to, and whose words are kept. */
export const listRejected = (book: Book): Rule[] =>
  book.rules.filter(
    ({ status, ended, isRemoval, guard, sketches }) =>
      status === "rejected" && ended !== "replaced" && !isRemoval && !guard && !sketches,
  );

/** What the user has rejected, removed or deleted, to hold entries against. */
export class Refusals {
  readonly #rules: Rule[];
  /** Of the entries that were deleted or demoted, or whose rule was refused. */
  readonly #traces: { trace: Trace; why: string }[];
  #sketches?: { id: string; sketch: Sketch }[];

  constructor(place: Place, { entries }: Store, book = readBook(bookOf(place))) {
    this.#rules = listRejected(book);
    this.#traces = [
      ...readTraces(place).map((trace) => ({ trace, why: describeDeletion(trace.id) })),
      ...entries.flatMap((entry) => {
        const why = this.#findOwn(entry);
        return why ? { trace: { ...traceOf(entry), id: this.#findRule(entry)?.id ?? entry.id }, why } : [];
      }),
    ];
  }

  /** If the user said no to this lesson, in the same words or in nearly the same, a sentence that says so. */
  find(entry: StoredEntry): string | undefined {
    const rule = this.#rules.find(({ text, formerTexts }) =>
      adviceIn(entry).some((own) => [text, ...formerTexts].some((other) => isRewording(own, other))),
    );
    const traced = () => this.#traces.find(({ trace }) => compareTrace(trace, entry))?.why;
    return this.#findOwn(entry) ?? traced() ?? (rule && describeRejection(rule));
  }

  /** The refused rule or entry that this lesson may be a paraphrase of. */
  findResemblance(entry: StoredEntry): { id: string; isClose: boolean } | undefined {
    this.#sketches ??= [
      ...this.#rules.flatMap(({ id, text, formerTexts }) =>
        [text, ...formerTexts].map((wording) => ({ id, sketch: sketchOf(wording) })),
      ),
      ...this.#traces.flatMap(({ trace: { id, subjects, remedy } }) =>
        (remedy ? [remedy] : subjects).map((sketch) => ({ id, sketch })),
      ),
    ];
    const sketches = this.#sketches;
    const [best] = adviceIn(entry)
      .flatMap((text) => sketches.map(({ id, sketch }) => ({ id, score: likenessToSketch(sketch, text) })))
      .sort((one, other) => other.score - one.score);
    if (!best || best.score < RELATED) return undefined;
    const wasCompared = this.#rules.some(
      ({ id, comparedWith }) => id === best.id && comparedWith?.includes(entry.ref),
    );
    return { id: best.id, isClose: best.score >= CLOSE && entry.type === "learning" && !wasCompared };
  }

  allowsRecall(entry: StoredEntry): boolean {
    return !this.find(entry) && !this.findResemblance(entry)?.isClose;
  }

  /** The rejected rules for a model to compare a new lesson with: the most alike first, then the latest. */
  listNearest({ summary }: StoredEntry): { id: string; text: string }[] {
    return this.#rules
      .map(({ id, text, endedAt = "" }) => ({ id, text, endedAt, score: likeness(summary, text) }))
      .sort((one, other) => other.score - one.score || other.endedAt.localeCompare(one.endedAt))
      .slice(0, SHOWN)
      .map(({ id, text }) => ({ id, text }));
  }

  #findRule(entry: StoredEntry): Rule | undefined {
    return this.#rules.find((rule) => wasMadeFrom(rule, entry));
  }

  #findOwn(entry: StoredEntry): string | undefined {
    const rule = this.#findRule(entry);
    if (rule) return describeRejection(rule);
    const { ref, block } = entry;
    return fieldOf(block, "Demoted")
      ? `${ref} was demoted. To change that: ochre learn promote ${ref}`
      : undefined;
  }
}

/** An error's summary only says what failed. */
const adviceIn = ({ type, rule, fix, summary }: StoredEntry) =>
  [rule, type === "error" ? fix : summary].filter(Boolean);

function wasMadeFrom(rule: Rule, entry: StoredEntry): boolean {
  const { origin, text, formerTexts } = rule;
  if (!namesEntry(rule, entry)) return false;
  if (entry.type !== "error" || origin !== "promotion") return true;
  // A fix that was found after the user turned down a guess has not been turned down.
  const remedy = toRule(entry.rule || entry.fix);
  return [text, ...formerTexts].some((wording) => wording.includes(remedy));
}
