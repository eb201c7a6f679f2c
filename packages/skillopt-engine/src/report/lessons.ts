// What a report says of the lessons that were not tested tonight.
import type { LessonReport } from "./report.ts";
import type { StoredReport } from "./stored.ts";
import { count } from "./wording.ts";

const GROUPS: { status: LessonReport["status"]; title: string; about: string; instruction: string }[] = [
  {
    status: "already_there",
    title: "Already there, and ignored",
    about: "Your instructions say this, and you still had to repeat it. It was not added again.",
    instruction: "Your instructions say",
  },
  {
    status: "refused",
    title: "Refused before testing",
    about: "No replays were spent on these.",
    instruction: "It contradicts",
  },
];

export const WAITING = {
  title: "Waiting for a later night",
  about: "These lessons are kept, and there is nothing to decide about them yet.",
};

const STATUS_LABELS: Record<LessonReport["status"], string> = {
  tested: "taken up tonight",
  already_there: "already in your instructions",
  refused: "refused",
  waiting: "waiting for a later night",
};

const having = (lessons: LessonReport[], status: string) => lessons.filter((each) => each.status === status);

/** The lessons that will not become rules, by the reason. */
export const groupLessons = (lessons: LessonReport[]) =>
  GROUPS.map((group) => ({ ...group, lessons: having(lessons, group.status) })).filter(
    (group) => group.lessons.length > 0,
  );

/** A long history leaves dozens waiting for the same reason, which is given once. */
export function groupWaiting(lessons: LessonReport[]) {
  const waiting = having(lessons, "waiting");
  return [...new Set(waiting.map(({ reason }) => reason))].map((reason) => ({
    reason,
    lessons: waiting.filter((each) => each.reason === reason),
  }));
}

/** What became of the night's lessons, when that differs among them. */
export function describeLessons({ lessons }: StoredReport): string | false {
  const counts = Object.entries(STATUS_LABELS).flatMap(([status, label]) => {
    const { length } = having(lessons, status);
    return length > 0 ? `${length} ${label}` : [];
  });
  return counts.length > 1 && `${count(lessons.length, "lesson")}: ${counts.join(", ")}.`;
}

export const wordingOf = ({ rule, wish }: LessonReport) => rule ?? wish;
export const describeSessions = ({ sessions }: LessonReport) => `said in ${count(sessions, "session")}`;
