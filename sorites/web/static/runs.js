import { address, api, result, search } from "./api.js";
import { el, fill, warningsOf } from "./dom.js";
import { repliesPage, replyPage } from "./replies.js";

export async function runsView(state) {
  if (state.question) return replyPage(state);
  if (state.show) return repliesPage(state);
  const { runs } = await result("shelves");
  if (!runs.length) {
    return el("div.narrow", el("h1", "No runs"), el("p", "Give the server a folder that holds some, and their dataset:"),
      el("pre", "sorites evaluate work/questions --model majority --out work/majority\nsorites serve work"));
  }
  const chosen = runs.filter((run) => state.run.includes(run.name)), names = (some) => some.map((run) => run.name);

  function row(run) {
    const isChosen = chosen.includes(run), isApart = chosen.length > 0 && run.questions !== chosen[0].questions;
    const onchange = () => { location.hash = address("runs", { run: names(isChosen ? chosen.filter((it) => it !== run) : [...chosen, run]) }); };
    const box = el("input", { type: "checkbox", checked: isChosen, disabled: !isChosen && (isApart || Boolean(run.fault)), onchange });
    const cells = run.fault
      ? el("td.fault", { colspan: 3 }, run.fault)
      : [run.model, run.condition, run.dataset].map((text) => el("td.detail", text));
    return el("tr", el("td", el("label", box, " ", run.name)), cells);
  }

  const opened = el("div");
  if (chosen.length) fill(opened, () => reportOf(names(chosen)));
  return [
    el("table.runs", el("tr", el("th", "Run"), ["Model", "Shown", "Dataset"].map((text) => el("th.detail", text))), runs.map(row)),
    el("p.soft", "Tick a run to open it, and more on the same questions to compare them."),
    opened,
  ];
}

async function reportOf(run) {
  const { warnings } = await api("runs", { run }), source = `/api/report?${search({ run })}`;
  const list = (text, wanted) => el("a.chip", { href: address("runs", { run, show: "replies", ...wanted }) }, text);
  return [
    warningsOf(warnings),
    el("p.chips", list("All questions"), list("Those not right", { outcome: "not right" }),
      run.length > 1 && list("Where the runs differ", { runs: "differ" }),
      el("a.chip", { href: source, target: "_blank" }, "The report in a tab")),
    el("iframe", { src: source, sandbox: "allow-top-navigation-by-user-activation", title: "Report" }),
  ];
}
