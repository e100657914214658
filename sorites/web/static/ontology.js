import { address, api, result } from "./api.js";
import { caveats } from "./caveats.js";
import { el, fold, notice, number, warningsOf } from "./dom.js";
import { inferredMark, link } from "./entity.js";
import { rowsOf } from "./lists.js";
import { proofTree } from "./proof.js";
import { sidebarOf } from "./tree.js";

const NOTHING = "http://www.w3.org/2002/07/owl#Nothing";
let sidebar; // Kept from one entity to the next, so that the tree stays as it was unfolded.

export async function ontologyView({ iri }) {
  const overview = await api("overview");
  const entity = iri && await api("entity", { iri }).catch((error) => ({ error }));
  sidebar ??= sidebarOf(overview.result.lists.properties);
  const onshown = () => { view.prepend(sidebar); sidebar.reveal(entity?.result); };
  const page = !entity ? summary(overview.result) : entity.error ? notice("error", entity.error.message) : entityPage(entity);
  const view = el("div.split", { onshown }, el("article", caveats(overview), page));
  return view;
}

const partsOf = (lists, iri) => (title, name, container, row) => lists[name]?.total > 0 && el("section",
  el("h2", title, " ", el("span.soft", number(lists[name].total))),
  el(container, rowsOf(lists[name], row, (start) => result("more", { iri, name, start }))));

const code = (text) => el("div.leaf", el("code", text));

function summary({ counts, axioms, lists }) {
  const figures = [
    [counts.class, "classes"], [lists.properties.total, "properties"],
    [counts.individual, "individuals"], [axioms, "axioms and rules"],
  ];
  return [
    el("h1", "The ontology"),
    el("div.figures", figures.map(([n, name]) => el("div.panel", el("b", number(n)), name))),
    el("p.soft", "Choose a class or a property, or find any name. The tree is the inferred one."),
    partsOf(lists)("Used by the rule engine only in part, or not at all", "unusable", "div.rows", code),
  ];
}

function entityPage({ result: entity, warnings }) {
  const { iri, name, lists } = entity, part = partsOf(lists, iri);
  const proved = (relation, other) => async () =>
    (await result("prove", { text: name, relation, iri: other })).map((steps) => proofTree(steps));
  const relative = (relation) => (each) =>
    fold([link(each), inferredMark(each), el("span.aside", "proof")], proved(relation, each.iri));
  const fact = ({ property, value, expression }) => fold(
    [property ? link(property) : el("span.soft", "is a"), link(value), el("span.aside", "proof")],
    async () => proofTree((await result("explain", { text: expression, individual: iri })).proof));
  const label = ({ text, language }, at) => [at > 0 && ", ", text, language && el("span.soft", ` (${language})`)];
  return [
    el("h1", entity.label),
    el("p.soft", `${entity.kind} · `, el("code", iri),
      lists.members && [" · ", el("a", { href: address("query", { text: name }) }, "Query it")]),
    entity.other_labels.length > 0 && el("p.labels", el("span.soft", "Also called "), entity.other_labels.map(label)),
    entity.unsatisfiable && iri !== NOTHING && el("div.notice.error",
      fold("It is unsatisfiable: nothing can be a member.", proved("superclasses", NOTHING), true)),
    warningsOf(warnings),
    entity.notes.map((note) => el("p", note)),
    part("Equivalent classes", "equivalents", "div.rows", relative("equivalents")),
    !entity.unsatisfiable && part("Superclasses", "superclasses", "div.rows", relative("superclasses")),
    part("Subclasses", "subclasses", "div.rows", relative("subclasses")),
    part("Members", "members", "div.chips", (each) => el("span.chip", link(each))),
    part("Facts", "facts", "div.rows", fact),
    part("Axioms and rules", "axioms", "div.rows", code),
    part("Pairs", "pairs", "div.rows", ([from, to]) => el("div.leaf", link(from), el("span.soft", "→"), link(to))),
  ];
}
