import { COMMON, PARTICLES, SYNONYMS } from "./glossary.ts";
import { STOP_WORDS, stem, words } from "./words.ts";

/** A lesson is a sentence or two; the rest of a longer text adds noise. */
export const LENGTH = 2000;
const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const NUMERALS = "零一二三四五六七八九十";
const LONGEST_CHINESE_WORD = 4;

/** One idea, whatever its inflection, synonym or language. */
export interface Term {
  name: string;
  weight: number;
}

const isCharacter = (word: string) => word >= "\u3040" && word < "\ua000";

let glossary: Map<string, Term> | undefined;

function buildGlossary(): Map<string, Term> {
  const terms = new Map<string, Term>();
  const define = (group: string[], weight: number) => {
    const term = { name: stem(group[0] ?? ""), weight };
    for (const word of group) terms.set(stem(word), term);
  };
  for (const group of SYNONYMS) define(group, 1);
  for (const group of COMMON) define(group, 0.25);
  for (const [value, word] of NUMBERS.entries()) define([String(value), word, ...NUMERALS.charAt(value)], 1);
  for (const [index, word] of TENS.entries()) define([String(20 + 10 * index), word], 1);
  define(["2", "两"], 1);
  for (const word of [...PARTICLES, "one", "一"]) define([word], 0);
  return terms;
}

/** Many texts are compared with one, and they share most of their words. */
const known = new Map<string, Term>();
const REMEMBERED = 20_000;

function termOf(word: string, glossary: Map<string, Term>): Term {
  let term = known.get(word);
  if (term) return term;
  const name = stem(word);
  // Most Chinese words have two characters, so one is half an idea.
  const weight = isCharacter(word) ? 0.5 : 1;
  term = STOP_WORDS.has(word) ? { name: word, weight: 0 } : (glossary.get(name) ?? { name, weight });
  if (known.size >= REMEMBERED) known.clear();
  known.set(word, term);
  return term;
}

/** The terms of a text, in order. Chinese characters that spell a word of the glossary make one term. */
export function termsOf(text: string): Term[] {
  glossary ??= buildGlossary();
  const all = words(text.slice(0, LENGTH));
  const terms: Term[] = [];
  for (let at = 0; at < all.length; ) {
    const word = all[at] ?? "";
    let length = isCharacter(word) ? LONGEST_CHINESE_WORD : 1;
    while (length > 1 && !glossary.has(all.slice(at, at + length).join(""))) length--;
    const compound = length > 1 ? glossary.get(all.slice(at, at + length).join("")) : undefined;
    terms.push(compound ?? termOf(word, glossary));
    at += length;
  }
  return terms;
}
