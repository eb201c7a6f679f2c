// One hook may give 10,000 characters, so hooks.json runs this once for each page of rules after the first.
import { runHook } from "./hook.ts";
import { readPage } from "./read-page.ts";
import { readSessionStart } from "./session-event.ts";

const [event = "SessionStart", page] = process.argv.slice(2);

runHook(event, (call) => ({ context: readPage(call.host, readSessionStart(call) ?? call, Number(page)) }));
