// The address holds all of a view's state, so Back, reloading and bookmarks work.
import { datasetsView } from "./datasets.js";
import { el, fill } from "./dom.js";
import { ontologyView } from "./ontology.js";
import { pictureView } from "./picture.js";
import { queryView } from "./query.js";
import { runsView } from "./runs.js";

const VIEWS = new Map([
  ["query", queryView], ["ontology", ontologyView], ["datasets", datasetsView],
  ["picture", pictureView], ["runs", runsView],
]);

function route() {
  const [wanted, search] = location.hash.slice(1).split(/\?(.*)/s);
  const name = VIEWS.has(wanted) ? wanted : "query";
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Sorites`;
  }
  const view = el("div");
  document.querySelector("main").replaceChildren(view);
  fill(view, () => VIEWS.get(name)(new URLSearchParams(search))).then(() => {
    view.querySelector("[data-focus]")?.focus();
  });
}

addEventListener("hashchange", route);
route();
