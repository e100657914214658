import { address, result } from "./api.js";
import { completing, inList } from "./completion.js";
import { noDatasets, premisesOf } from "./datasets.js";
import { counted, el, fill, form, number } from "./dom.js";
import { menu } from "./lists.js";
import { scene } from "./scene.js";

const POST = { method: "POST" };

/** The server keeps the place, so the page is made afresh whenever it is shown. */
export function answerView({ sheet }) {
  const view = el("div");
  const show = (make) => fill(view, make).then(() => {
    scrollTo(0, 0);
    view.querySelector("[data-focus]")?.focus({ preventScroll: true });
  });
  view.addEventListener("shown", () =>
    show(sheet ? async () => questionPage(sheet, await result("sheet/question", { sheet }), show) : startPage));
  return view;
}

async function startPage() {
  const { datasets, sheets } = await result("shelves");
  if (!sheets) {
    return el("div.narrow", el("h1", "Answering is off"),
      el("p", "People can answer a dataset's questions here, and be compared with models. Give the server a folder to keep their answers in:"),
      el("pre", "sorites serve work --answers work/people"));
  }
  if (!datasets.length) return noDatasets();
  const fault = el("div");
  const begin = () => fill(fault, async () => {
    location.hash = address("answer", { sheet: await result("sheet/begin", Object.fromEntries(new FormData(start)), POST) });
  });
  const start = form("form.filters", begin,
    el("label", "your name", el("input", { name: "person", required: true, "data-focus": true })),
    menu("dataset", datasets.map((name) => [name]), null, () => {}),
    menu("split", [["test"], ["val"], ["train"], ["all"]], null, () => {}),
    el("label", "questions", el("input", { name: "count", type: "number", min: 1, max: 99999, value: 30, required: true })),
    el("button", "Begin"));
  const resume = ({ sheet, person, dataset }) => el("a.chip", { href: address("answer", { sheet }) }, `${person}, on ${dataset}`);
  return el("div.narrow", el("h1", "Answer the questions yourself"),
    el("p", "You are shown what a model is shown. Each answer is kept as you give it, and cannot be changed."),
    start, fault, sheets.length > 0 && [el("h2", "Go on with"), el("div.chips", sheets.map(resume))]);
}

function questionPage(sheet, asked, show) {
  const { person, answered, total, question, choices } = asked;
  if (!question) {
    return el("div.narrow", el("h1", `Thank you, ${person}`), el("p", `You answered ${counted(answered, "question")}.`),
      el("p.chips", answered > 0 && el("a.chip", { href: address("runs", { run: sheet }) }, "See the report, and compare it"),
        el("a.chip", { href: address("answer") }, "Begin another")));
  }
  const fault = el("div"), began = Date.now();
  const send = (route, more) => fill(fault, async () => {
    const next = await result(`sheet/${route}`, { sheet, ...more }, POST);
    show(() => questionPage(sheet, next, show));
  });
  const say = (text) => send("answer", { text, answered, seconds: Math.max(0, Date.now() - began) / 1000 });
  const input = el("input", { "aria-label": "Your answer", required: true, pattern: ".*\\S.*", "data-focus": true });
  const stop = () => confirm("Stop for good? Your answers so far are kept.") && send("stop");
  return el(asked.picture ? "div" : "div.narrow",
    el("div.pager", el("span", `Question ${number(answered + 1)} of ${number(total)}`), el("span.soft", person),
      el("button.quiet", { onclick: stop }, "Stop")),
    el(asked.picture ? "div.pair" : "div", asked.picture !== "" && el("div.held", scene(asked.picture, [], asked.credit || null)),
      el("div", premisesOf(asked.premises), el("h1", question),
        choices.length > 0
          ? el("div.choices", choices.map((text) => el("button", { onclick: () => say(text) }, text)))
          : [el("p.soft", `Give ${asked.wanted}.`),
            form("form.bar", () => say(input.value.replace(/[,\s]+$/, "")), completing(input, inList(asked.names)), el("button", "Answer"))],
        fault, el("p", el("button.quiet", { onclick: () => say(null) }, "Pass"), el("span.soft", " A pass earns nothing.")))));
}
