export { onCommandResult } from "@ochre/turn-policy";
