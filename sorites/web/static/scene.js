import { el } from "./dom.js";

/** A picture with boxes over it. With no picture, the boxes stand alone. */
export function scene(source, objects) {
  const boxes = objects.filter((each) => each.box).map(({ box, label, match, faint }) => {
    const node = el(`div.box${match ? ".match" : ""}${faint ? ".faint" : ""}`, el("span", label));
    const [left, top, width, height] = box.map((side) => `${100 * side}%`);
    Object.assign(node.style, { left, top, width, height });
    node.classList.toggle("high", box[1] < 0.06);
    node.classList.toggle("right", box[0] > 0.6);
    return node;
  });
  const alt = `A picture of: ${objects.map((each) => each.label).join(", ") || "nothing known"}`;
  return el(`div.scene${source ? "" : ".bare"}`, source && el("img", { src: source, alt }), boxes);
}
