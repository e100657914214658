// The address holds a view's state. Back also brings the view itself, as it was left and scrolled.
import { el, fill, settled } from "./dom.js";

const MOST_KEPT = 20;
const kept = new Map();
let current = null; // The history entry's key. Null while a view is built, as that scrolls the page too.

const newKey = () => `entry ${Math.random()}`;

/** Calls `build` for the address, unless this entry's view is still kept. The view then gets a `shown` event. */
export async function show(build) {
  const key = history.state ?? newKey();
  history.replaceState(key, "");
  current = null;
  const isKept = kept.get(key)?.hash === location.hash;
  const view = isKept ? kept.get(key) : el("div");
  keep(key, view);
  document.querySelector("main").replaceChildren(view);
  if (!isKept) await fill(view, build);
  if (!view.isConnected) return;
  view.firstChild?.dispatchEvent(new Event("shown"));
  view.querySelector("[data-focus]")?.focus({ preventScroll: true });
  const scroll = Number(sessionStorage.getItem(key));
  if (scroll) await settled();
  if (history.state !== key) return;
  scrollTo(0, scroll);
  current = key;
}

/** For a view that changes in place. With `asNew`, Back returns to what the address held before. */
export function remember(hash, asNew = false) {
  const view = kept.get(history.state);
  if (hash === location.hash || !view) return;
  kept.delete(history.state);
  if (asNew) history.pushState((current = newKey()), "", hash);
  else history.replaceState(history.state, "", hash);
  keep(history.state, view);
}

function keep(key, view) {
  view.hash = location.hash;
  kept.delete(key);
  kept.set(key, view);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  // Each tab of the header leads back to where its view was.
  const name = location.hash.split("?")[0];
  for (const link of document.querySelectorAll("header nav a")) {
    if (link.hash.split("?")[0] === name) link.hash = location.hash;
  }
}

history.scrollRestoration = "manual";
addEventListener("scroll", () => current && sessionStorage.setItem(current, scrollY));
