// Everything on the page is built here, from nodes and text. No string is ever read as HTML.

export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
    }
  }
  node.append(...nodesOf(children));
  return node;
}

const nodesOf = (content) => [content].flat(Infinity).filter((each) => each !== false && each != null);

export const address = (view, state = {}) =>
  `#${view}?${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== "" && value != null))}`;

export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export const notice = (kind, ...content) =>
  el(`p.notice.${kind}`, { role: kind === "error" ? "alert" : "status" }, content);

export const warningsOf = (warnings) => warnings.map((each) => notice("warning", each));

export async function api(route, parameters = {}, body = undefined) {
  const url = `/api/${route}?${new URLSearchParams(parameters)}`;
  const response = await fetch(url, { method: body ? "POST" : "GET", body }).catch(() => {
    throw new Error("The server does not answer. Is sorites serve still running?");
  });
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return reply;
  throw Object.assign(new Error(reply.error ?? `The server answered ${response.status}.`), reply);
}

/** Show what `make` gives, or its error. Of several calls on one node, the last one wins. */
export async function fill(node, make) {
  const turn = (node.turn = (node.turn ?? 0) + 1);
  node.ariaBusy = "true";
  let content;
  try {
    content = await make();
  } catch (error) {
    content = notice("error", error.message);
  }
  if (turn !== node.turn) return;
  node.ariaBusy = null;
  node.replaceChildren(...nodesOf(content));
}

/** A row that makes its content when it is first opened. */
export function fold(summary, make, open = false) {
  const body = el("div.inside");
  const ontoggle = () => details.open && !body.turn && fill(body, make);
  const details = el("details", { open, ontoggle }, el("summary", summary), body);
  return details;
}

export const kindMark = (entity) => el(`span.kind.${entity.kind.split(" ")[0]}`, { title: entity.kind, "aria-hidden": "true" });

export function link(entity) {
  if (!entity.kind) return el("span.value", entity.label);
  return el("a.entity", { href: address("ontology", { iri: entity.iri }), title: entity.iri }, kindMark(entity), entity.label);
}

/** The rows of a list that the server cut short. `next(start)` fetches more, where that can be done. */
export function rowsOf(list, row, next = null, start = 0) {
  const end = start + list.items.length;
  if (end >= list.total) return list.items.map(row);
  const words = `${(list.total - end).toLocaleString("en")} more`;
  const onclick = () => fill(rest, async () => rowsOf(await next(end), row, next, end));
  const rest = el("div", next ? el("button.quiet", { onclick }, words) : el("p.soft", `and ${words}`));
  return [list.items.map(row), rest];
}
