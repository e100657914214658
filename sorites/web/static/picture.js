import { api } from "./api.js";
import { el, fill, form, notice, warningsOf } from "./dom.js";
import { proofs } from "./proof.js";
import { scene } from "./scene.js";

let view; // Kept while other views are shown, since a picture has no place in the address.

export function pictureView() {
  const holder = el("div", { onshown: () => holder.append((view ??= build())) });
  return holder;
}

function build() {
  let file;
  const question = el("input", { "aria-label": "Question", placeholder: "Which vegetables here are not green?", "data-focus": true });
  const chooser = el("input", { type: "file", accept: "image/*", onchange: () => take(chooser.files[0]) });
  const shown = el("div"), said = el("div");

  function take(picture) {
    if (!picture) return;
    file = picture;
    shown.replaceChildren();
    ask();
  }

  function ask() {
    const asked = file;
    said.replaceChildren(el("p.soft", "Looking. The first picture waits for the models to load."));
    fill(said, async () => {
      if (!asked) return notice("warning", "Choose a picture first.");
      const { result, warnings } = await api("ask", { question: question.value, name: asked.name }, { method: "POST", body: asked });
      if (asked === file) shown.replaceChildren(scene(result.picture, boxesOf(result)));
      return [warningsOf(warnings), verdict(result)];
    });
  }

  const zone = el("label.drop", el("b", "Drop a picture here"), el("span.soft", " or click to choose one"), chooser);
  const ondragover = (event) => event.preventDefault();
  const ondrop = (event) => { event.preventDefault(); take(event.dataTransfer.files[0]); };
  return el("div.pair", { ondragover, ondrop, onpaste: (event) => take(event.clipboardData.files[0]) },
    el("div", zone, shown), el("div", form("form.bar", ask, question, el("button", "Ask")), said));
}

function boxesOf({ objects, unlinked, marked = [] }) {
  const named = (each) => `${each.label} ${each.confidence.toFixed(2)}`;
  return [
    ...unlinked.map((each) => ({ box: each.box, label: named(each), faint: true })),
    ...objects.map((each) => ({ box: each.box, label: named(each), match: marked.includes(each.id) })),
  ];
}

function verdict({ objects, unlinked, declined, answer, reading, doubts, proof }) {
  const names = (things) => things.map((each) => each.label).join(", ");
  return [
    declined && notice("error", declined),
    answer && [el("p.answer.large", answer.join(", ")), warningsOf(doubts), el("p", "Read as ", el("code", reading.text))],
    el("p", `Seen: ${names(objects) || "nothing that the ontology names"}.`),
    unlinked.length > 0 && el("p.soft", `Not counted: ${unlinked.map((each) => `${each.label} (${each.reason})`).join("; ")}.`),
    proofs(proof ?? []),
    answer && el("p.soft", "The picture gives each thing's kind and place, and may correct its colour. Its other facts are the ontology's."),
  ];
}
