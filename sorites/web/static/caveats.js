import { result } from "./api.js";
import { counted, el, fold, warningsOf } from "./dom.js";
import { rowsOf } from "./lists.js";
import { proofTree } from "./proof.js";

const MOST_OPEN = 2;

/** What bears on every answer: the ontology's contradictions, and the warnings of loading it. */
export function caveats({ result: { lists: { contradictions } }, warnings }) {
  const others = warnings.filter((each) => !(contradictions.total && each.includes(" is inconsistent")));
  const rest = others.slice(MOST_OPEN), first = { ...contradictions, items: contradictions.items.slice(0, MOST_OPEN) };
  return el("div.caveats",
    contradictions.total > 0 && el("div.notice.error", { role: "alert" },
      el("b", "The knowledge base is inconsistent, so its answers mean little."),
      rowsOf(first, (steps, at) => proofTree(steps, at ? 0 : 1), (start) => result("more", { name: "contradictions", start }))),
    warningsOf(others.slice(0, MOST_OPEN)),
    rest.length > 0 && fold(counted(rest.length, "more warning"), () => warningsOf(rest)));
}
