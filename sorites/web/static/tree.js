import { address, result } from "./api.js";
import { aName, completing } from "./completion.js";
import { el, fill, fold } from "./dom.js";
import { inferredMark, link } from "./entity.js";
import { rowsOf } from "./lists.js";

const THING = "http://www.w3.org/2002/07/owl#Thing";

/** The search box, the classes and the properties. `reveal(entity)` unfolds the tree as far as that. */
export function sidebarOf(properties) {
  const search = el("input", { type: "search", placeholder: "Find a name", "aria-label": "Find a name" });
  const onpick = ({ iri }) => { search.value = ""; location.hash = address("ontology", { iri }); };
  const classes = el("div");
  const tree = el("div.tree", el("h2", "Classes"), classes, el("h2", "Properties"),
    rowsOf(properties, (each) => el("div.leaf", link(each)), (start) => result("more", { name: "properties", start })));
  const sidebar = el("aside", completing(search, aName(), { onpick, takesFirst: true }), tree);
  const top = fill(classes, () => rowsUnder(THING));
  let scroll = 0; // A node that leaves the page forgets its own.
  tree.addEventListener("scroll", () => { if (tree.isConnected) scroll = tree.scrollTop; });

  sidebar.reveal = async ({ iri, path = [] } = {}) => {
    tree.scrollTop = scroll;
    await top;
    const links = () => [...tree.querySelectorAll("a.entity")].filter((it) => it.dataset.iri === iri);
    if (!links().some(isUnfolded)) await unfoldAlong(path, classes);
    for (const each of tree.querySelectorAll("[aria-current]")) each.ariaCurrent = null;
    for (const each of links()) each.ariaCurrent = "true";
    const frame = tree.getBoundingClientRect();
    const tops = links().filter(isUnfolded).map((it) => it.getBoundingClientRect().top - frame.top);
    if (tops.length && !tops.some((it) => it >= 0 && it < frame.height - 16)) tree.scrollTop += tops[0] - frame.height / 3;
  };
  return sidebar;
}

const isUnfolded = (node) => !(node.closest(".inside")?.closest("details:not([open])"));

async function rowsUnder(iri, through = "") {
  const row = (each) => {
    const line = [link(each), each.equivalents.length > 0 && el("span.soft", ` ≡ ${each.equivalents.join(", ")}`), inferredMark(each)];
    const node = each.has_subclasses ? fold(line, () => rowsUnder(each.iri)) : el("div.leaf", line);
    node.dataset.class = each.iri;
    return node;
  };
  return rowsOf(await result("branch", { iri, through }), row, (start) => result("branch", { iri, start }));
}

async function unfoldAlong(path, container) {
  for (const [depth, iri] of path.entries()) {
    const isOwnRow = (it) => it.dataset.class === iri && container.contains(it) && !container.contains(it.parentNode.closest("details"));
    const row = () => [...container.querySelectorAll("[data-class]")].find(isOwnRow);
    if (!row()) await fill(container, () => rowsUnder(path[depth - 1] ?? THING, iri));
    if (depth === path.length - 1 || !row()?.unfold) return;
    container = await row().unfold();
  }
}
