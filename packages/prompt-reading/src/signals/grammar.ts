export type Signal = "correction" | "feature_request";

/**
 * One way of saying something. Compiling a pattern costs far more than running it, and a hook starts
 * cold on every prompt, so a pattern stays a string until one of its cues turns up.
 */
type Form = readonly [cues: string, pattern: string];

/** Forms by name. The cues "a b & c" need a or b, and also c; a form without cues is always tried. */
type Forms = Readonly<Record<string, Form>>;

export interface Grammar {
  /** Asks for an ability that the agent lacks. */
  readonly wishes: Forms;
  /** May as well be a polite request, so it is a wish only beside one of the `abilities`. */
  readonly hopes: Forms;
  readonly abilities: Forms;
  /** Corrects the agent whatever else the prompt says. */
  readonly rebukes: Forms;
  /** Corrects the agent unless the prompt has one of the `otherPurposes`. */
  readonly hints: Forms;
  readonly otherPurposes: Forms;
}

/** Speech in the shape that a grammar reads, one sentence a line. */
export interface Reading {
  text: string;
  hasCue: (cue: string) => boolean;
}

const compiled = new Map<string, RegExp>();
const cueGroups = new Map<string, string[][]>();

function compile(pattern: string): RegExp {
  const expression = compiled.get(pattern) ?? new RegExp(pattern, "m");
  compiled.set(pattern, expression);
  return expression;
}

function isCued(cues: string, { hasCue }: Reading): boolean {
  if (cues === "") return true;
  const groups = cueGroups.get(cues) ?? cues.split(" & ").map((group) => group.split(" "));
  cueGroups.set(cues, groups);
  return groups.every((group) => group.some(hasCue));
}

/** Whether a text has the cues of any form that could make it a signal. */
export function hasCues({ wishes, hopes, rebukes, hints }: Grammar, reading: Reading): boolean {
  return [wishes, hopes, rebukes, hints].flatMap(Object.values).some(([cues]) => isCued(cues, reading));
}

export function judge(grammar: Grammar, reading: Reading): Signal | undefined {
  const uses = (forms: Forms) =>
    Object.values(forms).some((form) => isCued(form[0], reading) && compile(form[1]).test(reading.text));

  if (uses(grammar.wishes) || (uses(grammar.hopes) && uses(grammar.abilities))) return "feature_request";
  if (uses(grammar.rebukes) || (uses(grammar.hints) && !uses(grammar.otherPurposes))) return "correction";
  return undefined;
}
