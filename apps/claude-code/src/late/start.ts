export { onCompaction, onSessionStart, rulesPage } from "@ochre/turn-policy";
