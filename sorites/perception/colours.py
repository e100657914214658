"""A thing's colour from its pixels, where they plainly contradict what the ontology says of its kind."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from sorites.english.lexicon import Lexicon
from sorites.logic import expressions as ex
from sorites.logic.axioms import PropertyAssertion
from sorites.logic.terms import Term, local_name
from sorites.perception.boxes import corners, widened
from sorites.perception.description import Colours
from sorites.scenes.background import Background
from sorites.scenes.relations import Box

# The hues, in degrees, that anyone would call by this name, and those that someone might. Shade and glare
# make anything black, grey, brown or white, so those are never read.
_HUES = {
    "red": ((345, 12), (320, 25)),
    "orange": ((18, 40), (5, 50)),
    "yellow": ((46, 58), (28, 66)),
    "green": ((61, 170), (56, 185)),
    "blue": ((190, 250), (170, 280)),
    "purple": ((265, 320), (225, 10)),
}
_MOST_OF_THE_MIDDLE, _A_TRACE = 0.7, 0.04
_VIVID, _TINTED = (90, 50), (35, 25)  # The least saturation and brightness, of 255.
_SIDE = 32
_COLOUR = re.compile(r"[- ]?colou?r(ed)?", re.IGNORECASE)


def colours_in(picture: Image, box: Box) -> Colours:
    def share(within: Box, hues: tuple[int, int], least: tuple[int, int]) -> float:
        hue, saturation, brightness = pixels(within)
        is_of_hue = (hue * (360 / 256) - hues[0]) % 360 <= (hues[1] - hues[0]) % 360
        return float(np.mean(is_of_hue & (saturation >= least[0]) & (brightness >= least[1])))

    @cache
    def pixels(within: Box) -> np.ndarray:
        part = picture.resize((_SIDE, _SIDE), 0, corners(within, picture.size))
        return np.asarray(part.convert("HSV")).reshape(-1, 3).T

    middle = widened(box, -0.2)
    main = (name for name, (sure, _) in _HUES.items() if share(middle, sure, _VIVID) >= _MOST_OF_THE_MIDDLE)
    lacking = (
        name for name, (_, maybe) in _HUES.items() if share(widened(box, 0), maybe, _TINTED) < _A_TRACE
    )
    return Colours(next(main, None), tuple(lacking))


class Recoloured(NamedTuple):
    fact: PropertyAssertion
    """Its kind's colour, as it was seen."""
    background: Background
    """What follows once that has replaced the ontology's."""


class Palette:
    """An ontology's colours are the values, named for a hue, of a property with "colour" in its name."""

    def __init__(self, background: Background, lexicon: Lexicon) -> None:
        self._background, self._with_colour = background, cache(self._find_with_colour)
        self._hues: dict[ex.Role, dict[Term, str]] = {}
        for role in (ex.Role(it) for it in background.schema.properties if _COLOUR.search(local_name(it))):
            labels = {
                it: lexicon.label(it) for it in lexicon.outline.stated_values(role) if isinstance(it, str)
            }
            names = {value: _COLOUR.sub("", label.casefold()) for value, label in labels.items()}
            self._hues[role] = {value: name for value, name in names.items() if name in _HUES}

    def can_show(self, kind: str, clause: ex.HasValue) -> bool:
        """Whether a picture could show that one of this kind has this colour after all."""
        return clause.value in self._hues.get(clause.role, ()) and bool(self._stated(kind, clause.role))

    def recoloured(self, kind: str, seen: Colours) -> Recoloured | None:
        """If it is nearly all of one hue, with no trace of any that its kind has."""
        for role, hues in self._hues.items():
            if (stated := self._stated(kind, role)) and stated.issubset(seen.lacking):
                for value in (value for value, name in hues.items() if name == seen.main):
                    return self._with_colour(PropertyAssertion(kind, role.iri, value))
        return None

    def _stated(self, kind: str, role: ex.Role) -> set[str | None]:
        """Empty unless all of the kind's colours are hues."""
        values = self._background.values(kind, role) if kind in self._background.facts.number else ()
        names = set(map(self._hues[role].get, values))
        return set() if None in names else names

    def _find_with_colour(self, fact: PropertyAssertion) -> Recoloured | None:
        """None if an axiom, and no mere fact, gives the kind its colour."""
        kb, role = self._background.kb.with_facts(), ex.Role(fact.property)
        asserted = kb.ontology.annotations(fact.property).get(fact.subject, ())
        kb.remove([PropertyAssertion(fact.subject, fact.property, each) for each in asserted])
        kb.add([fact])
        view = Background(kb, self._background.objects)
        is_changed = view.values(fact.subject, role) == [fact.object] and not kb.contradictions
        return Recoloured(fact, view) if is_changed else None
