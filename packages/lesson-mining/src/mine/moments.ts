import { addMoments, lastReading, withinLimits } from "../bank/bank.ts";
import type { Bank, Lesson } from "../bank/schema.ts";
import type { Miner } from "./ask.ts";
import { chooseMoments, findCandidates, sessionsToSearch } from "./search.ts";
import { studyLesson, unstudiedOccasions } from "./study.ts";

/** Whether `findMoments` has anything to do for a lesson: an occasion to cut, or a session to search. */
export const mayGainMoments = (bank: Bank, lesson: Lesson) =>
  unstudiedOccasions(bank, lesson).length > 0 || sessionsToSearch(bank, lesson).length > 0;

/**
 * Gives lessons their moments, in two calls each at most: first where the user objected, then where the user said
 * nothing, with controls. Only the `searched` lessons get the second. A call that fails leaves its work for another night.
 */
export async function findMoments(
  bank: Bank,
  lessons: Lesson[],
  miner: Miner,
  searched = lessons,
): Promise<Bank> {
  if (lessons.length === 0) return bank;
  const studied = await cutOccasions(bank, lessons, miner);
  const current = studied.lessons.filter(({ id }) => searched.some((lesson) => lesson.id === id));
  return withinLimits(await searchSessions(studied, current, miner));
}

async function cutOccasions(bank: Bank, lessons: Lesson[], miner: Miner): Promise<Bank> {
  const wanted = lessons.filter((lesson) => unstudiedOccasions(bank, lesson).length > 0);
  const answers = await Promise.all(wanted.map((lesson) => studyLesson(bank, lesson, miner)));
  const studies = answers.filter((study) => study !== undefined);
  const studied = new Map(studies.map(({ lesson }) => [lesson.id, lesson]));
  const updated = {
    ...bank,
    lessons: bank.lessons.map((lesson) => studied.get(lesson.id) ?? lesson),
    remarks: bank.remarks.map((remark) =>
      studied.has(remark.lesson ?? "") ? { ...remark, scene: undefined } : remark,
    ),
  };
  return addMoments(
    updated,
    studies.flatMap(({ moments }) => moments),
  );
}

async function searchSessions(bank: Bank, lessons: Lesson[], miner: Miner): Promise<Bank> {
  const searches = await findCandidates(bank, lessons, miner);
  const answers = await Promise.all(searches.map((search) => chooseMoments(bank, search, miner)));
  const searched = lessons.filter((lesson, index) => lesson.test && answers[index]);
  const updated = bank.lessons.map((lesson) =>
    searched.includes(lesson) ? { ...lesson, searched: lastReading(bank) } : lesson,
  );
  return addMoments(
    { ...bank, lessons: updated },
    answers.flatMap((moments) => moments ?? []),
  );
}
