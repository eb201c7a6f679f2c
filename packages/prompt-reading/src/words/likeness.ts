import { choosesOtherwise, contradicts, isNegated, termsContradict } from "./contradiction.ts";
import { isSameLesson } from "./same-lesson.ts";
import { LENGTH, type Term, termsOf } from "./terms.ts";
import { maskVolatile, VOLATILE } from "./volatile.ts";

const SIMILAR = 0.55;
/** One shared idea is a topic, not a lesson, unless there is nothing else to say. */
const SIMILAR_BY_ONE_TERM = 0.8;
/** Lower than `SIMILAR`, because the words in which two opposites differ weigh the most. */
const SAME_TOPIC = 0.5;

type Weights = Map<string, number>;

function weigh(terms: Term[]): Weights {
  const weights: Weights = new Map();
  for (const { name, weight } of terms) weights.set(name, weight);
  return weights;
}

const weightsOf = (text: string) => weigh(termsOf(text));
const withoutVolatile = (text: string) => maskVolatile(text.slice(0, LENGTH)).replaceAll(VOLATILE, " ");

function compare(a: Weights, b: Weights): { shared: number; score: number } {
  let shared = 0;
  let totalA = 0;
  let totalB = 0;
  a.forEach((weight, name) => {
    shared += Math.min(weight, b.get(name) ?? 0);
    totalA += weight;
  });
  b.forEach((weight) => {
    totalB += weight;
  });
  return { shared, score: shared && shared / Math.sqrt(totalA * totalB) };
}

const isEnough = ({ shared, score }: ReturnType<typeof compare>) =>
  score >= (shared >= 2 ? SIMILAR : SIMILAR_BY_ONE_TERM);

export const lastingTermsOf = (text: string) => termsOf(withoutVolatile(text));

export const shareSubject = (a: Term[], b: Term[]) => isEnough(compare(weigh(a), weigh(b)));

export const likenessOfTerms = (a: Term[], b: Term[]) => compare(weigh(a), weigh(b)).score;

/** How much of their subject two texts share, from 0 to 1. A text and its negation score high. */
export function likeness(a: string, b: string): number {
  return compare(weightsOf(a), weightsOf(b)).score;
}

/** Up to three items that probably say what `text` says in other words, best first. */
export function findSimilar<T>(text: string, items: T[], textOf: (item: T) => string): T[] {
  const masked = withoutVolatile(text);
  const wanted = weightsOf(masked);
  return items
    .map((item) => ({ item, overlap: compare(wanted, weightsOf(textOf(item))) }))
    .filter(({ overlap }) => isEnough(overlap))
    .sort((a, b) => b.overlap.score - a.overlap.score)
    .slice(0, 50)
    .map(({ item }) => item)
    .filter((item) => !contradicts(masked, withoutVolatile(textOf(item))))
    .slice(0, 3);
}

/** Whether two texts are one lesson, in the same words or probably in others. */
export const isRewording = (a: string, b: string): boolean =>
  isSameLesson(a, b) || findSimilar(a, [b], (text) => text).length > 0;

/** The first item that may say the contrary of `text`. It errs towards finding one, so it suits a call for review. */
export function findOpposite<T>(text: string, items: T[], textOf: (item: T) => string): T | undefined {
  const terms = lastingTermsOf(text);
  return items.find((item) => {
    const other = lastingTermsOf(textOf(item));
    const { score } = compare(weigh(terms), weigh(other));
    if (score < SAME_TOPIC) return false;
    return (
      termsContradict(terms, other) ||
      choosesOtherwise(terms, other) ||
      (score >= SIMILAR && isNegated(terms) !== isNegated(other))
    );
  });
}
