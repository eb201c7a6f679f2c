export { onToolCall, onToolDone } from "@ochre/turn-policy";
