export { keepWorktreeLessons } from "@ochre/turn-policy";
