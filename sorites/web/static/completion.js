import { result } from "./api.js";
import { el } from "./dom.js";
import { kindMark } from "./entity.js";

// A quoted label, a string, an IRI or a bare name. The first two may be unfinished.
const TOKEN = /'(?:[^'\\]|\\.?)*(?<closed>')?|"(?:[^"\\]|\\.?)*"?|<[^<>\s]*>|[\p{L}\p{M}\p{N}_:-]+/gsu;
let boxes = 0;

// A source says what is being typed, what may replace it, and what to write after that.

export const inExpression = {
  word(text, caret) {
    const token = [...text.matchAll(TOKEN)].find((it) => it.index < caret && caret <= it.index + it[0].length);
    if (!token || /^["<\d]/.test(token[0])) return null;
    const end = token.index + token[0].length;
    if (token.groups.closed && end === caret) return null;
    // An unfinished quote takes in all that follows, which must not be replaced with it.
    return { start: token.index, end: token[0].startsWith("'") && !token.groups.closed ? caret : end, typed: caret };
  },
  offers: (word, before) => result("complete", { word, before: `${before} ` }),
  separator: (after) => (/^[\s),}]/.test(after) ? "" : " "),
};

export const aName = (kind = "") => ({
  word: (text) => ({ start: 0, end: text.length, typed: text.length }),
  offers: (word) => result("names", { word, kind }),
  separator: () => "",
});

export const inList = (names) => ({
  word: (text, caret) => ({
    start: caret - text.slice(0, caret).split(",").at(-1).trimStart().length,
    end: caret + text.slice(caret).split(",")[0].length, typed: caret,
  }),
  offers: async (word) => names.filter((it) => it.toLowerCase().includes(word.toLowerCase()) && !names.includes(word))
    .sort((a, b) => b.startsWith(word) - a.startsWith(word)).slice(0, 8).map((name) => ({ name, hint: [] })),
  separator: (after) => (after ? "" : ", "),
});

/** A text box that offers what its source does. With `takesFirst`, Enter picks without the arrow keys. */
export function completing(input, source, { onpick = () => {}, takesFirst = false } = {}) {
  const list = el("ul.options", { role: "listbox", id: `options-${++boxes}`, hidden: true });
  let offered = [], chosen = -1, turn = 0;
  const attributes = { role: "combobox", autocomplete: "off", autocapitalize: "off", spellcheck: "false", "aria-controls": list.id };
  for (const [name, value] of Object.entries(attributes)) input.setAttribute(name, value);
  const word = () => source.word(input.value, input.selectionStart);

  async function offers() {
    const { start = 0, typed = 0 } = word() ?? {}, text = input.value.slice(start, typed);
    return text.trim() ? source.offers(text, input.value.slice(0, start)).catch(() => []) : [];
  }

  function show(options, place = -1) {
    [offered, chosen] = [options, place];
    list.hidden = !options.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", place < 0 ? "" : `${list.id}-${place}`);
    list.replaceChildren(...options.map((option, at) => {
      const onmousedown = (event) => { event.preventDefault(); pick(option); };
      const state = { role: "option", id: `${list.id}-${at}`, "aria-selected": String(at === place), onmousedown };
      const isOther = option.matched && !option.name.replaceAll("\\", "").includes(option.matched);
      return el("li", state, option.kind && kindMark(option), el("code", option.name),
        isOther ? el("span.matched", option.matched) : null,
        el("span.soft", option.hint ? option.hint[0] ?? option.kind : "keyword"));
    }));
  }

  function close() {
    turn++;
    show([]);
  }

  function pick(option) {
    const { start, end } = word() ?? { start: input.selectionStart, end: input.selectionStart };
    input.setRangeText(option.name + source.separator(input.value.slice(end)), start, end, "end");
    close();
    onpick(option);
  }

  async function pickFirst() {
    const [first] = await offers();
    input.setCustomValidity(first || !input.value ? "" : "No name has that in it.");
    if (first) pick(first);
    else input.reportValidity();
  }

  input.addEventListener("input", async () => {
    input.setCustomValidity("");
    const mine = ++turn, options = await offers();
    if (mine === turn) show(options);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (offered.length && step) show(offered, (Math.max(chosen, step < 0 ? 0 : -1) + step + offered.length) % offered.length);
    else if (offered.length && event.key === "Tab" && !event.shiftKey) pick(offered[Math.max(chosen, 0)]);
    else if (event.key === "Enter" && chosen >= 0) pick(offered[chosen]);
    else if (event.key === "Enter" && takesFirst) pickFirst();
    else return void (["Enter", "Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) && close());
    event.preventDefault();
  });
  for (const name of ["blur", "click"]) input.addEventListener(name, close);
  return el("div.completing", input, list);
}
