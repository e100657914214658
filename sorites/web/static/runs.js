import { api, el } from "./dom.js";

export async function runsView(state) {
  const { runs } = (await api("shelves")).result;
  if (!runs.length) {
    return el("div.narrow", el("h1", "No runs"), el("p", "Give the server a folder that holds some, and their dataset:"),
      el("pre", "sorites evaluate work/questions --model majority --out work/majority\nsorites serve work"));
  }
  const chosen = runs.filter((run) => state.getAll("run").includes(run.name));
  const search = (some) => new URLSearchParams(some.map((run) => ["run", run.name]));

  function row(run) {
    const isChosen = chosen.includes(run), isApart = chosen.length > 0 && run.questions !== chosen[0].questions;
    const onchange = () => { location.hash = `#runs?${search(isChosen ? chosen.filter((it) => it !== run) : [...chosen, run])}`; };
    const box = el("input", { type: "checkbox", checked: isChosen, disabled: !isChosen && (isApart || Boolean(run.fault)), onchange });
    const cells = run.fault
      ? el("td.soft", { colspan: 3 }, run.fault)
      : [run.model, run.condition, `${run.dataset}, ${run.split}`].map((text) => el("td", text));
    return el("tr", el("td", el("label", box, " ", run.name)), cells);
  }

  const source = `/api/report?${search(chosen)}`;
  return [
    el("table.runs", el("tr", ["Run", "Model", "Shown", "Dataset"].map((text) => el("th", text))), runs.map(row)),
    el("p.soft", "Tick a run to open it, and more on the same questions to compare them. ",
      chosen.length > 0 && el("a", { href: source, target: "_blank" }, "Open the report in a tab")),
    chosen.length > 0 && el("iframe", { src: source, sandbox: "", title: "Report" }),
  ];
}
