import { counted, el, fold, rowsOf, warningsOf } from "./dom.js";
import { proofTree } from "./proof.js";

const MOST_OPEN = 2;

/** What bears on every answer: the ontology's contradictions, and the warnings of loading it. */
export function caveats({ result: { contradictions }, warnings }) {
  const others = warnings.filter((each) => !each.startsWith("the knowledge base is inconsistent"));
  const rest = others.slice(MOST_OPEN);
  return el("div.caveats",
    contradictions.total > 0 && el("div.notice.error", { role: "alert" },
      el("b", "The knowledge base is inconsistent, so its answers mean little."),
      rowsOf(contradictions, (steps, place) => proofTree(steps, place ? 0 : 1))),
    warningsOf(others.slice(0, MOST_OPEN)),
    rest.length > 0 && fold(counted(rest.length, "more warning"), () => warningsOf(rest)));
}
