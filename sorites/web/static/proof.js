import { el, fold } from "./dom.js";

const OPEN_LEVELS = 4;

/** A step's premises are places in `steps`. Shared ones could make a vast tree, so it unfolds on demand. */
export function proofTree(steps, openLevels = OPEN_LEVELS) {
  if (!steps) return el("p.soft", "It follows, but no proof was found in the time allowed.");
  function branch(place, depth) {
    const { conclusion, reason, step, premises } = steps[place];
    const tone = step === "asserted" || step.startsWith("detected") ? ".given" : "";
    const line = [el("code", conclusion), " ", el(`span.reason${tone}`, reason)];
    if (!premises.length) return el("div.leaf", line);
    return fold(line, () => premises.map((each) => branch(each, depth + 1)), depth < openLevels);
  }
  return el("div.proof", branch(0, 0));
}

/** Several, of which the first is open. */
export const proofs = (all) =>
  all.length > 0 && [el("h3", all.length > 1 ? "Proofs" : "Proof"), all.map((steps, at) => proofTree(steps, at ? 0 : 3))];
