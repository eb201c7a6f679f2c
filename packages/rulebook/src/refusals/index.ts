// A subpath of its own, so that recording a lesson need not load and reconcile the book when it holds no refusal.
import { resolve } from "node:path";
import { bookPaths, type Place } from "../place.ts";
import { readLeniently } from "../read-leniently.ts";
import type { Rule } from "../rule.ts";

/** False only if no stored rule has ended, and none that stands in a file may have been deleted from it. */
export function mayHaveRefusals(place: Place): boolean {
  const isGone = ({ status, file, text }: Rule) =>
    status === "active" && file !== undefined && !readLeniently(resolve(place.project, file)).includes(text);
  return Object.values(bookPaths(place)).some((path) => {
    const stored = path && readLeniently(path).trim();
    try {
      return stored && JSON.parse(stored).rules.some((rule: Rule) => rule.ended || isGone(rule));
    } catch {
      // Whoever opens the book reports the damage.
      return true;
    }
  });
}
