import { el } from "./dom.js";

const BADGE = 0.045; // Of the picture's side, as in style.css.

/** A picture with numbered boxes, and their names below it, where they hide nothing. */
export function scene(source, objects, credit = null) {
  const boxed = objects.filter((each) => each.box), badges = [];
  const isTagged = boxed.some((each) => each.tag); // A grid's things carry their own numbers.
  const marks = boxed.map(({ box, label, tag, match, faint }, at) => {
    const tone = `${match ? ".match" : ""}${faint ? ".faint" : ""}`;
    const frame = placed(el(`div.box${tone}`, { title: label }), box);
    if (!isTagged) badges.push(freeCorner(box, boxed.map((each) => each.box), badges));
    const light = (isOn) => () => frame.classList.toggle("lit", isOn);
    return {
      over: [(match || !isTagged) && frame, !isTagged && placed(el(`span.badge${tone}`, at + 1), badges[at].slice(0, 2))],
      entry: el("li", { onpointerenter: light(true), onpointerleave: light(false) }, el(`span.badge${tone}`, tag ?? at + 1), label),
    };
  });
  return el("figure",
    el("div.scene", el("img", { src: source, alt: "The picture that the question is about" }), marks.map((each) => each.over)),
    el("figcaption", !isTagged && el("ul.legend", marks.map((each) => each.entry)), credit && el("p.soft", credit)));
}

function placed(node, sides) {
  sides.forEach((side, at) => { node.style[["left", "top", "width", "height"][at]] = `${100 * side}%`; });
  return node;
}

/** Against a corner of the box, wherever it covers least of the things and no other badge. */
function freeCorner([x, y, width, height], things, badges) {
  const within = (side) => Math.min(Math.max(side, 0), 1 - BADGE);
  const places = [y - BADGE, y + height, y, y + height - BADGE].flatMap((top) =>
    [x, x + width - BADGE, x - BADGE, x + width].map((left) => [within(left), within(top), BADGE, BADGE]));
  const hidden = (place, boxes) => boxes.reduce((sum, box) => sum + shared(place, box) / (box[2] * box[3] || 1), 0);
  const cost = (place) => hidden(place, things) + 10 * hidden(place, badges);
  return places.reduce((best, place) => (cost(place) < cost(best) - 1e-9 ? place : best));
}

const overlap = (a, b, axis) => Math.max(0, Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]));
const shared = (a, b) => overlap(a, b, 0) * overlap(a, b, 1);
