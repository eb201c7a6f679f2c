// A subpath of its own, because agents wait for each new lesson. It loads the rule book only when that has a say.
export { addLesson } from "./add.ts";
export type { Added } from "./added.ts";
