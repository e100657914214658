import { address, api } from "./api.js";
import { el, fold, warningsOf } from "./dom.js";
import { filters, pager } from "./lists.js";
import { scene } from "./scene.js";

const outcomeOf = ({ outcome }) => el(`span.tag.${outcome === "right" ? "right" : "wrong"}`, outcome);

export async function repliesPage(state) {
  const { result: found, warnings } = await api("replies", state);
  const to = (changes) => address("runs", { ...state, ...changes });
  const said = (run, at) => el("p", el("span.soft", `${found.names[at]}: `),
    run ? [run.read.join(", "), " ", outcomeOf(run)] : el("span.soft", "not asked"));
  const row = ({ id, question, answer, runs }) => el("a.reply", { href: to({ question: id }) },
    el("div", el("code.soft", id), el("p", question)),
    el("div", el("p", el("span.soft", "Answer: "), el("span.answer", answer)), runs.map(said)));
  return [
    el("a", { href: address("runs", { run: state.run }) }, "← The report"),
    el("h1", found.names.join(" and ")),
    el("div.filters", filters(found.facets, state, to)), warningsOf(warnings),
    pager(found, to), found.items.map(row), found.items.length > 4 && pager(found, to),
  ];
}

export async function replyPage({ question: id, ...state }) {
  const { result: found, warnings } = await api("reply", { run: state.run, question: id });
  const turn = ({ role, text }) => [el("p.soft", role), el("pre", text)];

  function section(run) {
    if (!run.outcome) return el("section", el("h2", run.name), el("p.soft", "It was not asked this question."));
    const examples = run.prompt.slice(0, -1);
    return el("section", el("h2", run.name, " ", outcomeOf(run)),
      run.read.length > 0 && el("p.reading", "Read as ", el("b", run.read.join(", ")),
        el("span.soft", ` (${run.source})`), Boolean(run.cause) && run.cause !== "unexplained" && `. Likely cause: ${run.cause}`),
      run.reply !== null && [el("h3", "Reply"), el("pre.said", run.reply || "(empty)")],
      Boolean(run.follow_up) && [el("h3", "Asked again"), el("pre", run.follow_up)],
      run.failure && [el("h3", "No reply"), el("pre", run.failure)],
      run.prompt.length > 0 && [el("h3", "Prompt"),
        examples.length > 0 && fold("The examples before it", () => examples.map(turn)), el("pre.prompt", run.prompt.at(-1).text)]);
  }

  return [
    el("a", { href: address("runs", { ...state, show: "replies" }) }, "← The list"),
    el("h1", found.question), warningsOf(warnings),
    el("div.pair",
      el("section", el("h2", "The answer ", el("span.soft", id)), el("p.answer.large", found.answer),
        found.picture && scene(found.picture, []),
        found.dataset && el("p", el("a", { href: address("datasets", { dataset: found.dataset, question: id }) }, "Its proof and its twin"))),
      el("div", found.runs.map(section))),
  ];
}
