import { counted, el, fill, form, number } from "./dom.js";

/** The rows of a list that comes in parts. `next(start)` fetches another. */
export function rowsOf(list, row, next, start = 0) {
  const end = start + list.items.length, rows = list.items.map((each, at) => row(each, start + at));
  if (end >= list.total) return rows;
  const onclick = () => fill(rest, async () => rowsOf(await next(end), row, next, end));
  const rest = el("div.more", el("button.quiet", { onclick }, `${number(list.total - end)} more`));
  return [rows, rest];
}

/** The same, for a long list that is all here. */
export function someOf(items, row, size = 200) {
  const part = (start) => ({ total: items.length, items: items.slice(start, start + size) });
  return rowsOf(part(0), row, part);
}

export const menu = (name, options, chosen, go) => el("label", name, el("select",
  { name, onchange: (event) => go(event.target.value) },
  options.map(([value, text = value]) => el("option", { value, selected: value === chosen }, text))));

/** A menu for each facet, and a search by id. `to(changes)` is the address with those changes. */
export function filters(facets, state, to) {
  const go = (name) => (value) => { location.hash = to({ [name]: value, page: null }); };
  const id = el("input", { type: "search", value: state.id, size: 8 });
  const isIdle = ([name, values]) => values.length < 2 && !state[name];
  return [
    Object.entries(facets).filter((facet) => !isIdle(facet)).map(([name, values]) => menu(name.replace("_", " "),
      [["", "any"], ...values.map(([value, n]) => [value, `${value} (${number(n)})`])], state[name], go(name))),
    form("form", () => go("id")(id.value), el("label", "id", id)),
  ];
}

export function pager({ total, page, pages }, to) {
  const turn = (text, target) =>
    target >= 0 && target < pages && target !== page && el("a.chip", { href: to({ page: target }) }, text);
  return el("div.pager", el("span", counted(total, "question")), pages > 1 && [
    el("span.soft", `page ${page + 1} of ${number(pages)}`),
    page > 1 && turn("First", 0), turn("Previous", page - 1), turn("Next", page + 1),
  ]);
}
