import { InstructionFileError } from "@ochre/instruction-files";
import { findOpposite } from "@ochre/prompt-reading/words";
import { type Book, changeRules, RulebookError, readBook } from "@ochre/rulebook";
import { isReadOnly, LearningsError } from "../error.ts";
import { fieldOf, isResolved, type StoredEntry } from "../format/entry.ts";
import { describeRejection, Refusals } from "../refusal/refusals.ts";
import { bookOf, type Place } from "../store/place.ts";
import { requireEntry } from "../store/read.ts";
import { Update } from "../store/update.ts";
import { readAuthorship } from "./authorship.ts";
import { describePromotion } from "./marks.ts";
import {
  applyPromotion,
  fileFor,
  findWaiting,
  findWordingInForce,
  type Promoted,
  rewordWaiting,
} from "./promote.ts";
import { composeRule, OCCURRENCES } from "./rule.ts";
import { assessValue, type Value } from "./value.ts";

/** Why a rule waits for the user's review. */
type Doubt = "unconfirmed" | "unverified" | "contradiction" | "maybe_refused" | "in_review" | "unattended";

interface Held {
  outcome: "held";
  reason: Doubt | "no_rule" | "low_value" | "refused" | "unwritable";
  value: Value;
  message: string;
  /** The ID of the pending rule. */
  pending?: string;
}

export type Promotion = Promoted | Held;

export interface Occasion extends Place {
  /** A session counts once for each entry. Only a hash of it is stored. */
  session?: string;
  /** The user would not see a promotion, so a rule that is due is left pending. */
  unattended?: boolean;
}

/** Promotes an entry that has recurred often enough, or says what holds it back. `saved` has been written. */
export async function promoteIfDue(
  saved: Update,
  { ref, count, type, state, block }: StoredEntry,
  { unattended }: Occasion,
  justWritten: string[] = [],
): Promise<Promotion | undefined> {
  const isSettled = state.startsWith("promoted") || state === "wont_fix" || fieldOf(block, "Demoted") !== "";
  if (count < OCCURRENCES || type === "feature" || isSettled) return undefined;
  const update = new Update(saved.place);
  const { place, store } = update;
  const entry = requireEntry(store, ref);
  const value = assessValue(entry);
  const hold = (reason: Held["reason"], why: string, pending?: string): Held => {
    return {
      outcome: "held",
      reason,
      value,
      message: `${ref} has occurred ${count} times, but ${why}`,
      pending,
    };
  };
  if (!value.passes) return hold("low_value", `its VFM of ${value.total} is under ${value.threshold}.`);
  const written = composeRule(entry);
  if (!written)
    return hold(
      "no_rule",
      `has no rule that stands on its own. Give one: ochre learn promote ${ref} --rule TEXT`,
    );
  // Nobody else can write to the private scopes.
  const own =
    entry.scope === "project"
      ? composeRule(entry, await readAuthorship(place.stateFolder, justWritten))
      : written;
  const rule = own ?? written;
  try {
    const book = readBook(bookOf(place));
    // Two rules for one failure read alike whatever their fixes are, so `Refusals` alone judges those.
    const rejected =
      entry.type === "error" && book.find(rule)?.status !== "rejected" ? undefined : book.findRefused(rule);
    const refusals = new Refusals(place, store, book);
    const refusal = refusals.find(entry) ?? (rejected && describeRejection(rejected));
    if (refusal) return hold("refused", refusal);
    const resembles = refusals.findResemblance(entry)?.id;
    const doubt = findDoubt(book, entry, rule, { isOwn: own !== undefined, resembles, unattended });
    if (!doubt || findWordingInForce(book, entry, rule))
      return await applyPromotion(update, entry, rule, value);
    const { reason, why, contradicts } = doubt;
    const pending = await changeRules(
      bookOf(place),
      (book) => {
        const waiting = findWaiting(book, entry, rule);
        if (waiting && reason === "in_review") return waiting;
        rewordWaiting(book, entry, rule);
        const proposed = book.propose(describePromotion(entry, rule, fileFor(place, entry)));
        return proposed.status === "pending"
          ? Object.assign(proposed, { waitsBecause: why, contradicts, resembles })
          : proposed;
      },
      { now: update.now },
    );
    if (pending.status === "rejected") return hold("refused", describeRejection(pending));
    const { id } = pending;
    return hold(reason, `its rule waits in \`ochre review\`, as ${id}. ${why}`, id);
  } catch (error) {
    // The occurrence is counted already, so this must not look like a failure to record it.
    const isRefusal = [InstructionFileError, RulebookError, LearningsError].some(
      (kind) => error instanceof kind,
    );
    if (!isRefusal && !isReadOnly(error)) throw error;
    return hold("unwritable", `cannot be promoted. ${(error as Error).message}`);
  }
}

function findDoubt(
  book: Book,
  entry: StoredEntry,
  rule: string,
  { isOwn, resembles, unattended }: { isOwn: boolean; resembles?: string; unattended?: boolean },
): { reason: Doubt; why: string; contradicts?: string } | undefined {
  const waiting = findWaiting(book, entry, rule);
  // The user has reworded it or given it another scope, or it is a night's proposal or an offer for all projects.
  if (
    waiting &&
    (waiting.origin !== "promotion" || waiting.evidence !== "recurrence" || waiting.scope !== entry.scope)
  )
    return { reason: "in_review", why: "It was pending already." };
  if (!isOwn) return { reason: "unconfirmed", why: "Its text was not recorded on this machine." };
  // A failure that keeps coming back is no evidence for its fix.
  const isAboutFailure =
    entry.type === "error" || (entry.fix !== "" && (entry.output || entry.command) !== "");
  if (isAboutFailure && !isResolved(entry))
    return { reason: "unverified", why: "Its fix has not been seen to work." };
  const opposite = findOpposite(
    rule,
    book.rules.filter(({ status }) => status === "active"),
    ({ text }) => text,
  );
  if (opposite)
    return {
      reason: "contradiction",
      why: `It may contradict ${opposite.id}: "${opposite.text}"`,
      contradicts: opposite.id,
    };
  if (resembles) return { reason: "maybe_refused", why: `It may reword ${resembles}, which you said no to.` };
  return unattended ? { reason: "unattended", why: "The user has not been shown it." } : undefined;
}
