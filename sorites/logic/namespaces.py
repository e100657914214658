"""The namespaces that Sorites knows."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SWRL = "http://www.w3.org/2003/11/swrl#"
SWRLB = "http://www.w3.org/2003/11/swrlb#"
SWRLA = "http://swrl.stanford.edu/ontologies/3.3/swrla.owl#"
_PROTEGE = "http://swrl.stanford.edu/ontologies/built-ins/"
SWRLM = _PROTEGE + "3.4/swrlm.owl#"
TEMPORAL = _PROTEGE + "3.3/temporal.owl#"
# The rest of Protégé's libraries are known, so that their rules can be reported rather than refused.
BUILT_IN_PREFIXES = {
    "swrlb": SWRLB,
    "swrlm": SWRLM,
    "temporal": TEMPORAL,
    "sqwrl": "http://sqwrl.stanford.edu/ontologies/built-ins/3.4/sqwrl.owl#",
    **{name: f"{_PROTEGE}3.3/{name}.owl#" for name in ("swrlx", "query", "abox", "tbox")},
}
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

SORITES = "urn:sorites:vocabulary#"
SCENE = "urn:sorites:scene#"
COCO = "urn:sorites:coco#"
KITCHEN = "urn:sorites:kitchen#"

STANDARD_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}

TYPE = RDF + "type"
LABEL = RDFS + "label"
SAME_AS = OWL + "sameAs"
DIFFERENT_FROM = OWL + "differentFrom"

PRESENT = SCENE + "Present"
LEFT_OF = SCENE + "leftOf"
RIGHT_OF = SCENE + "rightOf"
BEHIND = SCENE + "behind"
IN_FRONT_OF = SCENE + "inFrontOf"
OPPOSITE = {LEFT_OF: RIGHT_OF, RIGHT_OF: LEFT_OF, BEHIND: IN_FRONT_OF, IN_FRONT_OF: BEHIND}


def obo_iri(prefix: str, local: str) -> str:
    """The IRI of an id such as `GO:0005634`. An underscore in `local` would hide where the prefix ends."""
    return f"{OBO}{prefix}{'#_' if '_' in local else '_'}{local}"


QUESTION = "urn:sorites:question#"
"""For the words that one question invents."""
ANSWER = QUESTION + "Answer"
