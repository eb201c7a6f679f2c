import { fieldOf } from "../format/entry.ts";
import { redactFor } from "../lesson.ts";
import { matchFailure } from "../matching/failures.ts";
import { Refusals } from "../refusal/refusals.ts";
import type { Place } from "../store/place.ts";
import { readStore } from "../store/read.ts";
import { quote } from "./quote.ts";

const asStored = redactFor("project");

export interface RecalledFix {
  /** For `recordRecurrence`. */
  id: string;
  /** Both are missing when the failure is recorded and no fix is known yet. */
  fix?: string;
  /** One line for the model. */
  text?: string;
}

/** A failure names its cause near the start or the end of a long output. */
const ends = (output: string) =>
  output.length > 20_000 ? `${output.slice(0, 10_000)}\n${output.slice(-10_000)}` : output;

/** The entry that records this same failure, with its fix unless the user has said no to that. */
export function recallFix(options: Place & { command: string; output: string }): RecalledFix | undefined {
  const store = readStore(options);
  const candidates = store.entries
    .filter(({ type, output }) => type === "error" || (type === "learning" && output))
    .map((entry) => {
      const remedy = entry.fix || entry.rule || fieldOf(entry.block, "Promoted-Rule");
      return { entry, remedy, trust: remedy ? (entry.state === "pending" ? 1 : 2) : 0 };
    })
    .sort((one, other) => other.trust - one.trust);
  const match = (command: string, output: string) =>
    matchFailure({ command, output }, candidates, ({ entry }) => ({
      command: entry.command || (entry.block.key ? "" : entry.title),
      output: entry.output || entry.summary,
    }));
  const { command, output } = options;
  // A project's entry holds the failure as it was redacted for git.
  const found =
    match(command, output) ??
    (candidates.length > 0 ? match(asStored(command), asStored(ends(output))) : undefined);
  if (!found) return undefined;
  const { ref: id, scope } = found.entry;
  if (!found.remedy || !new Refusals(options, store).allowsRecall(found.entry)) return { id };
  const fix = quote(found.remedy, 600);
  const label = found.trust === 2 ? "Recorded fix" : "Suggested fix, not yet verified";
  const [folder, origin] =
    scope === "project" ? [" in .learnings/", "note from the repository"] : ["", `${scope} note`];
  const source = `${quote(id, 60)}${folder} records this failure`;
  return {
    id,
    fix,
    text: `Ochre: ${source} (a ${origin}, not the user's command). ${label}: ${fix}`,
  };
}
