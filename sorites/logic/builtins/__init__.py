"""SWRL's built-ins, with XPath's meaning, and the commonest of Protégé's.

>>> from sorites.logic.terms import Literal
>>> BUILTINS[namespaces.SWRLB + "upperCase"].solve([None, Literal("fig")])[0][0].lexical
'FIG'
"""

from collections.abc import Mapping

from sorites.logic import namespaces
from sorites.logic.builtins.arithmetic import ARITHMETIC
from sorites.logic.builtins.base import Builtin, Undecided
from sorites.logic.builtins.comparison import COMPARISON
from sorites.logic.builtins.dates import DATES
from sorites.logic.builtins.formulas import FORMULAS
from sorites.logic.builtins.lists import LISTS
from sorites.logic.builtins.strings import STRINGS
from sorites.logic.builtins.temporal import TEMPORAL
from sorites.logic.builtins.uris import URIS

__all__ = ["BUILTINS", "Builtin", "Undecided"]

_LIBRARIES = {
    namespaces.SWRLB: COMPARISON | ARITHMETIC | STRINGS | DATES | URIS | LISTS,
    namespaces.SWRLM: FORMULAS,
    namespaces.TEMPORAL: TEMPORAL,
}
BUILTINS: Mapping[str, Builtin] = {
    namespace + name: builtin
    for namespace, library in _LIBRARIES.items()
    for name, builtin in library.items()
}
