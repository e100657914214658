import { address, api, result, search } from "./api.js";
import { counted, el, warningsOf } from "./dom.js";
import { filters, menu, pager, someOf } from "./lists.js";
import { proofs } from "./proof.js";
import { scene } from "./scene.js";

const CARD_SIDE = 480;

export async function datasetsView(state) {
  const { datasets } = await result("shelves");
  if (!datasets.length) return noDatasets();
  const chosen = { dataset: datasets[0], ...state };
  return state.question ? pairPage(chosen) : listPage(chosen, datasets);
}

export const noDatasets = () => el("div.narrow", el("h1", "No datasets"), el("p", "Give the server a folder that holds some:"),
  el("pre", "sorites generate -n 400 --out work/questions\nsorites serve work"));

export const premisesOf = (premises, isMarked = () => false) => premises.length > 0 && [
  el("h3", "Premises"),
  el("ul.premises", premises.map((premise) => el(isMarked(premise) ? "li.differs" : "li", premise))),
];

const grades = ({ level, steps, depth, hidden, tests, operators }) => el("div.chips",
  [level !== null && `level ${level}`, steps !== null && counted(steps, "step"), depth !== null && `depth ${depth}`,
    hidden !== null && `${hidden} hidden`, tests && (tests === "control" ? tests : `tests ${tests}`)]
    .filter(Boolean).map((text) => el("span.tag", text)),
  [...new Set(operators)].map((name) => el("span.tag.operator", name)));

async function listPage(chosen, datasets) {
  const to = (changes) => address("datasets", { ...chosen, ...changes });
  const chooser = menu("dataset", datasets.map((name) => [name]), chosen.dataset,
    (dataset) => { location.hash = address("datasets", { dataset }); });
  const { result: found, warnings, error } = await api("questions", chosen).catch((caught) => ({ error: caught }));
  if (error) return [el("div.filters", chooser), warningsOf([error.message])];
  const card = (question) => el("a.card", { href: to({ question: question.id }) },
    question.scene !== "" && el("img", { alt: "", src: `/api/picture?${search({ dataset: chosen.dataset, scene: question.scene, side: CARD_SIDE })}` }),
    el("p", question.question), el("p.answer", question.answer.join(", ")), grades(question));
  return [
    el("div.filters", chooser, filters(found.facets, chosen, to)), warningsOf(warnings),
    pager(found, to), el("div.cards", found.items.map(card)), found.items.length > 4 && pager(found, to),
  ];
}

async function pairPage({ question: id, ...chosen }) {
  const { result: pair, warnings } = await api("pair", { dataset: chosen.dataset, question: id });
  const [first] = pair, isShared = (premise) => pair.every((each) => each.premises.includes(premise));
  const arePremisesShared = pair.every((each) => each.premises.every(isShared));
  const control = (other) => el("a.chip", { href: address("datasets", { ...chosen, question: other }) }, other);
  const side = (question, at) => el("section",
    el("h2", at ? "Its twin" : "The question", " ", el("span.soft", `${question.id}, ${question.split}`)),
    question.question !== first.question && el("p", question.question),
    el("p.answer.large", question.answer.join(", ")),
    question.scene !== "" && scene(`/api/picture?${search({ dataset: chosen.dataset, scene: question.scene })}`, question.objects, question.credit),
    !arePremisesShared && premisesOf(question.premises, (premise) => !isShared(premise)),
    question.controls.length > 0 && [el("h3", "Its controls"), el("div.chips", question.controls.map(control))],
    question.rationale !== "" && [el("h3", "The proof in words"), someOf(question.rationale.split("\n"), (line) => el("p.line", line), 40)],
    proofs(question.proofs));
  return [
    el("a", { href: address("datasets", chosen) }, "← All questions"),
    el("h1", first.question),
    first.choices.length > 0 && el("ol", { type: "A" }, first.choices.map((choice) => el("li", choice))),
    grades(first), first.proofs.length > 0 && el("p", el("code.soft", first.logic)), warningsOf(warnings),
    arePremisesShared && premisesOf(first.premises),
    el("div.pair", pair.map(side)),
  ];
}
