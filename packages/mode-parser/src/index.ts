export type { ModeIntent } from "./intent.ts";
export { mayAskForMode, parseModeIntent } from "./parse.ts";
