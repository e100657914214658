/** An array gives its name several times. What is empty is left out. */
export const search = (state) => new URLSearchParams(Object.entries(state)
  .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
  .filter(([, value]) => value !== "" && value != null));

export const address = (view, state = {}) => `#${view}?${search(state)}`;

export async function api(route, parameters = {}, options = {}) {
  const response = await fetch(`/api/${route}?${search(parameters)}`, options).catch(() => {
    throw new Error("The server does not answer. Is sorites serve still running?");
  });
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return reply;
  throw Object.assign(new Error(reply.error ?? `The server answered ${response.status}.`), reply);
}

export const result = async (...call) => (await api(...call)).result;
