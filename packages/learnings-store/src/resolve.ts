import { isResolved } from "./format/entry.ts";
import { dayOf, oneLine } from "./format/text.ts";
import { cleanText } from "./lesson.ts";
import { rememberAuthorship } from "./promotion/authorship.ts";
import { type Occasion, promoteIfDue } from "./promotion/automatic.ts";
import { saveWithRule } from "./promotion/revise.ts";
import { requireEntry } from "./store/read.ts";
import { updateStore } from "./store/update.ts";

/** Marks an entry resolved. A `fix` is what worked, and is recalled instead of any earlier suggestion. */
export async function resolveEntry(options: Occasion & { id: string; fix?: string }) {
  return updateStore(options, async (update) => {
    const entry = requireEntry(update.store, options.id);
    const fix = cleanText("fix", options.fix, entry.scope);
    const isNewFix = fix !== "" && oneLine(fix) !== oneLine(entry.fix);
    const isPromoted = entry.state.startsWith("promoted");
    // A promoted entry stays promoted, and is resolved once it is demoted.
    const field = isPromoted ? "Promoted-From" : "Status";
    const changed = isNewFix || !isResolved(entry);
    const Resolution = isNewFix && entry.fix ? fix : undefined;
    const fields = { [field]: "resolved", Resolved: dayOf(update.now), Resolution };
    const changes = { fields, fill: { fix: entry.fix ? undefined : fix } };
    if (changed) update.log("resolve", { ...entry, summary: fix || entry.summary });
    const revised = changed ? await saveWithRule(update, entry, changes) : undefined;
    await rememberAuthorship(update.place.stateFolder, [fix]);
    // A fix that works may be all that an entry with enough occurrences was waiting for.
    const promotion = await promoteIfDue(update, entry, options, [fix]);
    const hasRule = promotion !== undefined && promotion.outcome !== "held";
    const status = isPromoted ? entry.state : hasRule ? "promoted" : "resolved";
    return { id: entry.id, status, changed, promotion, revised };
  });
}
