import { api, el, kindMark } from "./dom.js";

const KEYWORDS = ["and", "or", "not", "some", "only", "value", "min", "max", "exactly", "inverse", "Self", "Thing"];
// A quoted label, a string, an IRI or a bare name. The first two may be unfinished.
const TOKEN = /'(?:[^'\\]|\\.?)*(?<closed>')?|"(?:[^"\\]|\\.?)*"?|<[^<>\s]*>|[\p{L}\p{M}\p{N}_:-]+/gsu;
let boxes = 0;

/** A text box that offers the ontology's names for the word at the caret, or with `whole` for all its text. */
export function completing(input, { whole = false, kinds = null, onpick = () => {} } = {}) {
  const list = el("ul.options", { role: "listbox", id: `options-${++boxes}`, hidden: true });
  let offered = [], chosen = -1, turn = 0;
  const attributes = { role: "combobox", autocomplete: "off", spellcheck: "false", "aria-controls": list.id };
  for (const [name, value] of Object.entries(attributes)) input.setAttribute(name, value);

  function word() {
    if (whole) return input.value;
    const before = input.value.slice(0, input.selectionStart);
    const last = [...before.matchAll(TOKEN)].at(-1);
    const isOpen = last && last.index + last[0].length === before.length && !last.groups.closed;
    return isOpen && !/^["<]/.test(last[0]) ? last[0] : "";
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
        isOther ? el("span.matched", option.matched) : null, el("span.soft", option.kind ?? "keyword"));
    }));
  }

  function close() {
    turn++;
    show([]);
  }

  function pick(option) {
    const end = whole ? input.value.length : input.selectionStart;
    input.setRangeText(option.name + (whole ? "" : " "), end - word().length, end, "end");
    close();
    onpick(option);
  }

  input.addEventListener("input", async () => {
    const text = word(), mine = ++turn;
    if (!text || (!whole && (KEYWORDS.includes(text) || /^\d+$/.test(text)))) return show([]);
    const keywords = whole ? [] : KEYWORDS.filter((each) => each.startsWith(text)).map((name) => ({ name }));
    const { result } = await api("complete", { text }).catch(() => ({ result: [] }));
    if (mine === turn) show([...keywords, ...result.filter((each) => !kinds || kinds.includes(each.kind))]);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (offered.length && step) show(offered, (Math.max(chosen, step < 0 ? 0 : -1) + step + offered.length) % offered.length);
    else if (offered.length && event.key === "Tab" && !event.shiftKey) pick(offered[Math.max(chosen, 0)]);
    else if (event.key === "Enter" && chosen >= 0) pick(offered[chosen]);
    else return void (["Enter", "Escape"].includes(event.key) && close());
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  return el("div.completing", input, list);
}
