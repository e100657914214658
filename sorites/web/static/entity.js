import { address } from "./api.js";
import { el } from "./dom.js";

export const kindMark = (entity) =>
  el(`span.kind.${entity.kind.split(" ")[0]}`, { title: entity.kind, "aria-hidden": "true" });

export function link(entity) {
  if (!entity.kind) return el("span.value", entity.label);
  const { iri, label, unsatisfiable } = entity;
  return el(`a.entity${unsatisfiable ? ".unsatisfiable" : ""}`,
    { href: address("ontology", { iri }), title: unsatisfiable ? `${iri} is unsatisfiable` : iri, "data-iri": iri },
    kindMark(entity), label);
}

export const inferredMark = ({ inferred }) => inferred && el("span.tag.inferred", "inferred");
