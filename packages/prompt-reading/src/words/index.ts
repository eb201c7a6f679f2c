export { findOpposite, findSimilar, isRewording, likeness } from "./likeness.ts";
export { abridge, estimateTokens, oneLine, shorten } from "./lines.ts";
export { isSameLesson } from "./same-lesson.ts";
export { compareSketch, likenessToSketch, type Sketch, sketchOf } from "./sketch.ts";
export { maskTimestamps, maskVolatile, VOLATILE } from "./volatile.ts";
export { wordingKey } from "./wording.ts";
export { containsPhrase, fold, STOP_WORDS, stem, words } from "./words.ts";
