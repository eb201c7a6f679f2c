import { abridge, type Bank, type Lesson, occasionsOf } from "@ochre/lesson-mining";
import { reflect } from "../consolidate/reflect.ts";
import { creditEntries, offerForSessions } from "../learnings/offered.ts";
import { rejectedEarlier, review, surroundingsOf } from "./drafts.ts";
import { clearestFirst, toCandidate } from "./lessons.ts";
import type { Night } from "./open.ts";
import { makeRoom } from "./upkeep/make-room.ts";

/** The clearest ones. The latest are often mere reminders, which make sense only to an agent that has heard it before. */
const OCCASIONS_SHOWN = 4;

/** Words a rule for each lesson from its training occasions alone, and reviews the rules. */
export async function wordRules(night: Night, bank: Bank, lessons: Lesson[]) {
  const draftOf = ({ id }: Lesson) => {
    const record = night.experience.lessons[id];
    return record?.status === "waiting" ? record.edit : undefined;
  };
  const unworded = lessons.filter((lesson) => !draftOf(lesson));
  const training = unworded.map((lesson) =>
    occasionsOf(bank, lesson)
      .filter(({ family }) => bank.sides[family] === "train")
      .sort(clearestFirst)
      .slice(0, OCCASIONS_SHOWN),
  );
  const learnings = offerForSessions(
    night.learnings,
    training.flat().map(({ session }) => session),
  );
  const { edits, notes } =
    unworded.length === 0
      ? { edits: [], notes: [] }
      : await reflect(night.caller, {
          about: "lessons",
          items: training.map((occasions, index) => ({
            lesson: index + 1,
            occasions: occasions.map(({ context, message, quote }) => ({
              agent: abridge(context, 900),
              message: abridge(message, 700),
              quote,
            })),
          })),
          maxEdits: unworded.length,
          documents: night.documents,
          learnings,
          rejected: rejectedEarlier(night),
          preferences: night.settings.preferences,
        });
  const worded = lessons.flatMap((lesson) => {
    const number = unworded.indexOf(lesson) + 1;
    const { lesson: _, ...written } =
      edits.find((edit, index) => (edit.lesson ?? index + 1) === number) ?? {};
    const edit = draftOf(lesson) ?? ("op" in written ? creditEntries(written, learnings) : undefined);
    // No tasks go to the review: a resumed night would have more of them, and could not reuse the paid answer.
    return edit ? [{ ...toCandidate(night, bank, lesson, edit), tasks: [] }] : [];
  });
  const candidates = makeRoom(night, bank, worded, surroundingsOf(night));
  const reviewed = await review(night, candidates);
  return { candidates, refusals: reviewed.refusals, notes: [...notes, ...reviewed.notes] };
}
