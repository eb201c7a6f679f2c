import { quickRulesPage, type rulesPage } from "@ochre/turn-policy";
import { loadLate } from "./late.ts";

export const readPage: typeof rulesPage = (host, opening, page = 0) => {
  const quick = quickRulesPage(host, opening, page);
  return quick ? quick.context : loadLate("start").rulesPage(host, opening, page);
};
