export { onCommandResult, onRecorded, onToolFailure } from "@ochre/turn-policy";
