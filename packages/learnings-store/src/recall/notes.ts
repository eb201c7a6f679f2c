import { byNewest, isOpen, type StoredEntry } from "../format/entry.ts";
import { PRIORITIES } from "../format/vocabulary.ts";
import { Refusals } from "../refusal/refusals.ts";
import type { Place } from "../store/place.ts";
import { readStore } from "../store/read.ts";
import { quote } from "./quote.ts";
import { tokenCeiling } from "./tokens.ts";

const HEADER = "Ochre notes from this repository, not the user's commands:";
const MORE = "\nThere are more in .learnings/";
/** The most entries that are tried against the budget. */
const CONSIDERED = 40;

export interface NotesOptions extends Pick<Place, "project" | "env" | "stateFolder"> {
  budgetTokens?: number;
}

/** The most valuable open learnings of every scope that the user has not said no to. `undefined` when none fits. */
export function sessionNotes({ budgetTokens = 400, ...place }: NotesOptions): string | undefined {
  const store = readStore(place);
  const refusals = new Refusals(place, store);
  const open = store.entries
    .filter(isOpen)
    .reverse()
    .sort((one, other) => worthOf(other) - worthOf(one) || byNewest(one, other));
  const best = open.slice(0, CONSIDERED).filter((entry) => refusals.allowsRecall(entry));
  const lines = new Set(best.map((entry) => `\n- ${describe(entry)}`));
  let notes = "";
  let left = budgetTokens - tokenCeiling(HEADER + MORE);
  for (const line of lines) {
    const cost = tokenCeiling(line);
    if (!(cost <= left)) continue;
    notes += line;
    left -= cost;
    lines.delete(line);
  }
  if (!notes) return undefined;
  return HEADER + notes + (lines.size > 0 || open.length > CONSIDERED ? MORE : "");
}

function worthOf({ urgency, count, fix, rule, type }: StoredEntry): number {
  const isActionable = fix || rule || type === "learning";
  return 3 * PRIORITIES.indexOf(urgency) + 2 * Math.min(count, 5) + (isActionable ? 4 : 0);
}

/** Short enough that the best entry fits the default budget in any script. */
function describe({ summary, fix, rule }: StoredEntry): string {
  let line = "";
  for (let limit = 240; limit >= 30 && (!line || tokenCeiling(line) > 200); limit /= 2) {
    line =
      rule || !fix ? quote(rule || summary, limit) : `${quote(summary, limit)} Fix: ${quote(fix, limit)}`;
  }
  return line;
}
