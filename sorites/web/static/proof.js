import { el, fold } from "./dom.js";

const OPEN_LEVELS = 4;

/** A step's premises are places in `steps`. Shared ones could make a vast tree, so it unfolds on demand. */
export function proofTree(steps, openLevels = OPEN_LEVELS) {
  function branch(place, depth) {
    const { conclusion, reason, step, premises } = steps[place];
    const tone = step === "asserted" || step.startsWith("detected") ? ".given" : "";
    const line = [el("code", conclusion), " ", el(`span.reason${tone}`, reason)];
    if (!premises.length) return el("div.leaf", line);
    return fold(line, () => premises.map((each) => branch(each, depth + 1)), depth < openLevels);
  }
  return el("div.proof", branch(0, 0));
}
