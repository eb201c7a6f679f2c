import { listContrastWords, termsContradict } from "./contradiction.ts";
import { lastingTermsOf, likenessOfTerms, shareSubject } from "./likeness.ts";
import { lessonKey } from "./same-lesson.ts";

/**
 * Enough to know a lesson again, with none of its text. It is no encryption: whoever guesses a word can test the
 * guess, so keep it private. A word's hash is short, so that many words fit each one.
 */
export interface Sketch {
  key: string;
  terms: [hash: string, weight: number][];
}

/** 32-bit FNV-1a: loading node:crypto would cost a hook more than all its other work. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return hash >>> 0;
}

const keyOf = (text: string) => hashOf(lessonKey(text)).toString(36);

/** A number stays recognisable as one, since another number makes another lesson. */
const disguise = (name: string) => (/^\d/.test(name) ? "0" : "#") + (hashOf(name) % 999_983).toString(36);

export function sketchOf(text: string): Sketch {
  return {
    key: keyOf(text),
    terms: lastingTermsOf(text).map(({ name, weight }) => [disguise(name), weight]),
  };
}

function prepare(text: string) {
  const terms = lastingTermsOf(text);
  const known = [...listContrastWords(), ...terms.map(({ name }) => name)];
  return { text, key: keyOf(text), terms, names: new Map(known.map((name) => [disguise(name), name])) };
}

let last: ReturnType<typeof prepare> | undefined;

/** The terms of both, under the same names. The work on `text` is kept for the next call. */
function align(sketch: Sketch, text: string) {
  if (last?.text !== text) last = prepare(text);
  const { key, terms, names } = last;
  const sketched = sketch.terms.map(([hash, weight]) => ({ name: names.get(hash) ?? hash, weight }));
  return { isSame: sketch.key === key, terms, sketched };
}

/** Whether `text` is the sketched lesson: surely, or probably in other words. */
export function compareSketch(sketch: Sketch, text: string): "same" | "reworded" | undefined {
  const { isSame, terms, sketched } = align(sketch, text);
  if (isSame) return "same";
  return shareSubject(terms, sketched) && !termsContradict(terms, sketched) ? "reworded" : undefined;
}

/** How much of its subject `text` shares with the sketched lesson, from 0 to 1. Its opposite scores 0. */
export function likenessToSketch(sketch: Sketch, text: string): number {
  const { terms, sketched } = align(sketch, text);
  const score = likenessOfTerms(terms, sketched);
  return score > 0 && termsContradict(terms, sketched) ? 0 : score;
}
