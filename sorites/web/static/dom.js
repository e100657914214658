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

export const number = (n) => n.toLocaleString("en");

export const counted = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

export const notice = (kind, ...content) =>
  el(`p.notice.${kind}`, { role: kind === "error" ? "alert" : "status" }, content.map(withCode));

/** Messages put commands and names in backticks. */
const withCode = (part) =>
  typeof part === "string" ? part.split(/`([^`\n]+)`/).map((text, at) => (at % 2 ? el("code", text) : text)) : part;

export const warningsOf = (warnings) => warnings.map((each) => notice("warning", each));

export const form = (selector, submit, ...children) =>
  el(selector, { onsubmit: (event) => { event.preventDefault(); submit(); } }, children);

const filling = new Set();

/** Show what `make` gives, or its error. Of several calls on one node, the last one wins. */
export async function fill(node, make) {
  const turn = (node.turn = (node.turn ?? 0) + 1);
  node.ariaBusy = "true";
  const making = (async () => make())().catch((error) => notice("error", error.message));
  filling.add(making);
  const content = await making;
  filling.delete(making);
  if (turn !== node.turn) return node;
  node.ariaBusy = null;
  node.replaceChildren(...nodesOf(content));
  return node;
}

/** Waits until nothing is being filled, so that the page has its full height. */
export async function settled() {
  do {
    await Promise.all(filling);
    await new Promise(requestAnimationFrame);
  } while (filling.size);
}

/** A row that makes its content when it is first opened. `unfold()` opens it, and gives that content. */
export function fold(summary, make, open = false) {
  const body = el("div.inside");
  let made;
  const details = el("details", { ontoggle: () => details.open && details.unfold() }, el("summary", summary), body);
  details.unfold = () => {
    details.open = true;
    return (made ??= fill(body, make));
  };
  if (open) details.unfold();
  return details;
}
