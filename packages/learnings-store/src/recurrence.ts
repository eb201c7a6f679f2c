import { countOccurrence, originalOf } from "./occurrences.ts";
import { type Occasion, type Promotion, promoteIfDue } from "./promotion/automatic.ts";
import { requireEntry } from "./store/read.ts";
import { updateStore } from "./store/update.ts";

export interface Recurrence {
  id: string;
  count: number;
  /** False when this session had been counted already. */
  counted: boolean;
  promotion?: Promotion;
}

/** Counts a recorded failure that was seen again. With no private folder, no rule is known to be this user's. */
export function recordRecurrence(options: Occasion & { id: string }): Promise<Recurrence> {
  return updateStore(options, async (update) => {
    const entry = originalOf(update.store, requireEntry(update.store, options.id));
    const { count, counted, fields } = countOccurrence(entry, options.session, update.now);
    if (!counted) return { id: entry.id, count, counted };
    update.edit(entry, { fields });
    update.log("recur", entry);
    await update.save();
    const promotion = await promoteIfDue(update, { ...entry, count }, options);
    return { id: entry.id, count, counted, promotion };
  });
}
