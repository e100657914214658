import { caveats } from "./caveats.js";
import { completing } from "./completion.js";
import { address, api, el, fold, link, rowsOf, warningsOf } from "./dom.js";
import { proofTree } from "./proof.js";

const THING = "http://www.w3.org/2002/07/owl#Thing";
let sidebar; // Kept from one entity to the next, so that the tree stays as it was unfolded.

export async function ontologyView(state) {
  const overview = await api("overview");
  sidebar ??= sidebarOf(overview.result);
  const iri = state.get("iri");
  return el("div.split", sidebar, el("article", caveats(overview), iri ? await entityPage(iri) : summary(overview.result)));
}

function sidebarOf({ classes, properties }) {
  const search = el("input", { type: "search", placeholder: "Find a name", "aria-label": "Find a name" });
  const onpick = ({ iri }) => { search.value = ""; location.hash = address("ontology", { iri }); };
  const below = (iri) => async (start = 0) => (await api("subclasses", { iri, start })).result;
  const branch = (each) => each.has_subclasses
    ? fold(link(each), async () => rowsOf(await below(each.iri)(), branch, below(each.iri)))
    : el("div.leaf", link(each));
  return el("aside", completing(search, { whole: true, onpick }), el("div.tree",
    el("h2", "Classes"), rowsOf(classes, branch, below(THING)),
    el("h2", "Properties"), rowsOf(properties, (each) => el("div.leaf", link(each)))));
}

function summary({ counts, axioms, unusable }) {
  const figures = [
    [counts.class, "classes"], [counts["object property"] + counts["data property"], "properties"],
    [counts.individual, "individuals"], [axioms, "axioms and rules"],
  ];
  return [
    el("h1", "The ontology"),
    el("div.figures", figures.map(([n, name]) => el("div.panel", el("b", n.toLocaleString("en")), name))),
    el("p.soft", "Choose a class or a property, or find any name."),
    part("Used only in part, or not at all", unusable, "div.rows", (text) => el("div.leaf", el("code", text))),
  ];
}

function part(title, list, container, row) {
  if (!list?.total) return null;
  return el("section", el("h2", title, " ", el("span.soft", list.total.toLocaleString("en"))), el(container, rowsOf(list, row)));
}

async function entityPage(iri) {
  const { result: entity, warnings } = await api("entity", { iri });
  const chip = (each) => el("span.chip", link(each));
  const fact = ({ property, value, expression }) => fold(
    [property ? link(property) : el("span.soft", "is a"), link(value), el("span.aside", "proof")],
    async () => proofTree((await api("explain", { text: expression, individual: iri })).result.proof));
  const label = ({ text, language }, place) => [place > 0 && ", ", text, language && el("span.soft", ` (${language})`)];
  const query = entity.members && el("a", { href: address("query", { text: entity.name }) }, "Query it");
  return [
    el("h1", entity.label),
    el("p.soft", `${entity.kind} · `, el("code", entity.iri), query && [" · ", query]),
    entity.other_labels.length > 0 && el("p.labels", el("span.soft", "Also called "), entity.other_labels.map(label)),
    warningsOf(warnings),
    entity.notes.map((note) => el("p", note)),
    part("Superclasses", entity.parents, "div.chips", chip),
    part("Subclasses", entity.subclasses, "div.chips", chip),
    part("Members", entity.members, "div.chips", chip),
    part("Facts", entity.facts, "div.rows", fact),
    part("Axioms and rules", entity.axioms, "div.rows", (text) => el("div.leaf", el("code", text))),
    part("Pairs", entity.pairs, "div.rows", ([from, to]) => el("div.leaf", link(from), el("span.soft", "→"), link(to))),
  ];
}
