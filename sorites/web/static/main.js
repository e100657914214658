import { answerView } from "./answer.js";
import { datasetsView } from "./datasets.js";
import { show } from "./history.js";
import { ontologyView } from "./ontology.js";
import { pictureView } from "./picture.js";
import { queryView } from "./query.js";
import { runsView } from "./runs.js";

const VIEWS = new Map([
  ["query", queryView], ["ontology", ontologyView], ["datasets", datasetsView],
  ["runs", runsView], ["answer", answerView], ["picture", pictureView],
]);

function route() {
  const [wanted, search] = location.hash.slice(1).split(/\?(.*)/s);
  const name = VIEWS.has(wanted) ? wanted : "query", state = new URLSearchParams(search);
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.hash.split("?")[0] === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Sorites`;
  }
  show(() => VIEWS.get(name)({ ...Object.fromEntries(state), run: state.getAll("run") }));
}

addEventListener("popstate", route);
route();
