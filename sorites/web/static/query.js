import { address, api, result } from "./api.js";
import { caveats } from "./caveats.js";
import { aName, completing, inExpression } from "./completion.js";
import { counted, el, fill, fold, form, notice, number, warningsOf } from "./dom.js";
import { link } from "./entity.js";
import { remember } from "./history.js";
import { rowsOf } from "./lists.js";
import { proofTree } from "./proof.js";

const PAUSE_MS = 350;
const WHY_LEVELS = 7; // Deep enough to reach the failing fact through a rule and a definition.
const RELATIONS = ["subclasses", "equivalents", "superclasses"];
const WORLDS = {
  closed: "What the ontology leaves open counts as false.",
  open: "Only what must be so is listed, as in Protégé.",
};
const VERDICTS = {
  yes: "is an answer", no: "is not an answer", undecided: "may be an answer: the reasoner could not tell in time",
  open: "is not known to be an answer, nor ruled out. Taking what is left open as false gives:",
};

export async function queryView({ text = "", world, why = "" }) {
  const overview = await api("overview"), state = { text, world: world === "open" ? world : "closed", why };
  const input = el("input.expression", {
    value: text, "aria-label": "Class expression", "data-focus": true,
    placeholder: "A class expression. Tab completes a name.",
  });
  const results = el("div"), meaning = el("span.soft");
  let pause, isFinished = Boolean(text); // Editing a finished query leaves it for Back to return to.

  function change(changes, isFinal) {
    const before = address("query", state);
    Object.assign(state, changes);
    if (address("query", state) !== before) remember(address("query", state), isFinished);
    isFinished = isFinal;
  }

  function run() {
    clearTimeout(pause);
    meaning.textContent = WORLDS[state.world];
    const asked = { text: state.text, world: state.world }, turn = (results.turn ?? 0) + 1;
    const explainer = () => whyNot(asked, state.why, (why) => change({ why }, true));
    return fill(results, () => (asked.text.trim() ? answers(asked, explainer, () => results.turn === turn) : introduction(overview.result)));
  }

  const typed = (isFinal) => change({ text: input.value }, isFinal);
  input.addEventListener("input", () => {
    typed(false);
    clearTimeout(pause);
    pause = setTimeout(run, PAUSE_MS);
  });
  const choice = (name) => el("label", el("input",
    { type: "radio", name: "world", checked: name === state.world, onchange: () => { change({ world: name }, true); run(); } }), ` ${name} world`);
  run();
  return el("div.narrow", caveats(overview),
    form("form", () => { typed(true); run(); },
      el("div.bar", completing(input, inExpression, { onpick: () => { typed(false); run(); } }), el("button", "Query")),
      el("p.worlds", Object.keys(WORLDS).map(choice), meaning)),
    results);
}

function introduction({ examples }) {
  const forms = [
    ["A and B, A or B, not A", "both, either, not"], ["p value x", "has the value x"],
    ["p some A, p only A", "some, or all, of its values are in A"], ["p min 2 A", "also max and exactly"],
    ["inverse p some A", "is a value of something in A"], ["{x, y}", "just these"],
  ];
  return [
    examples.length > 0 && el("section", el("h2", "Try"),
      el("div.chips", examples.map((text) => el("a.chip", { href: address("query", { text }) }, el("code", text))))),
    el("section", el("h2", "Expressions"),
      el("table", forms.map(([written, meaning]) => el("tr", el("td", el("code", written)), el("td.soft", meaning))))),
  ];
}

async function answers(asked, explainer, isCurrent) {
  const instances = await api("instances", asked).catch((error) => {
    if (error.position !== undefined) return { fault: error };
    throw error;
  });
  if (instances.fault) return fault(asked.text, instances.fault);
  const said = new Set(), contents = el("div.chips");

  function section(name, { result: list, warnings }, proof, next) {
    const row = (each) => fold([link(each), each.direct && el("span.tag", "direct"),
      each.unsatisfiable && el("span.tag", "unsatisfiable"), el("span.aside", "proof")], () => proof(each.iri));
    const title = counted(list.total, name.replace(/(?<=ss)es$|s$/, ""), name) + (list.undecided ? `, ${number(list.undecided)} undecided` : "");
    const node = el(`section.${name}`, list.total > 0 && el("h2", title), warningsOf(warnings.filter((it) => !said.has(it) && said.add(it))),
      list.unnamed > 0 && notice("warning", `${counted(list.unnamed, "more instance has", "more instances have")} no name.`),
      el("div.rows", rowsOf(list, row, next)));
    contents.append(el("button.chip", { disabled: !list.total, onclick: () => node.scrollIntoView() }, title));
    return node;
  }

  const explained = async (individual) => proofTree((await result("explain", { ...asked, individual })).proof);
  const first = section("instances", instances, explained, (start) => result("instances", { ...asked, start }));
  let earlier = null; // One at a time, so that a new query need not wait for all of these.
  const classes = RELATIONS.map((relation) => {
    const node = el("div"), about = { text: asked.text, relation }, before = earlier;
    const proved = async (iri) => (await result("prove", { ...about, iri })).map((steps) => proofTree(steps));
    earlier = fill(node, async () => {
      await before;
      return isCurrent() && section(relation, await api("classes", about), proved, (start) => result("classes", { ...about, start }));
    });
    return node;
  });
  return [contents, explainer(), first, classes];
}

function fault(text, { position, message }) {
  // The server counts characters, and JavaScript halves of them.
  const characters = [...text];
  const [, word, after] = characters.slice(position).join("").match(/^('(?:[^'\\]|\\.)*'?|[^\s(){},]+|.?)(.*)$/s);
  const marked = el("code.marked", characters.slice(0, position).join(""), el("mark", word || " "), after);
  return notice("error", marked, message);
}

function whyNot(asked, name, onask) {
  const input = el("input", { value: name, "aria-label": "Individual", placeholder: "Why is something not an answer? Name it." });
  const said = el("div");
  const explain = () => fill(said, async () => {
    if (!input.value.trim()) return [];
    const { about, verdict, proof } = await result("explain", { ...asked, individual: input.value.trim() });
    return el("div.panel", el("h3", link(about), ` ${VERDICTS[verdict]}`), proofTree(proof, WHY_LEVELS));
  });
  const ask = () => { onask(input.value.trim()); explain(); };
  explain();
  return el("section.why",
    form("form.bar", ask, completing(input, aName("individual"), { onpick: ask }), el("button.quiet", "Explain")), said);
}
