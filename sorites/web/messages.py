"""The library's messages, less any advice that a user of the pages cannot follow."""

import re

from sorites.runtime.messages import with_flags

FLAGS = frozenset(
    {
        "--time-limit",
        "--unique-names",
        "--rule-steps",
        "--allow-network",
        "--llm",
        "--base-url",
        "--threshold",
    }
)
"""Those that `serve` takes, and that messages name."""
_CLAUSE = re.compile(r"(?=\. |; |: |, or )")
_ARGUMENT = re.compile(r"`[a-z_]+=[^`]*`")


def for_the_page(message: str) -> str:
    """
    >>> for_the_page("Some may be missing. Raise `time_limit=`, or pass `complete=True` to ask HermiT")
    "Some may be missing. Raise the server's --time-limit"
    """
    first, *rest = _CLAUSE.split(message)
    kept, dropped = first, ""
    for clause in rest:
        if not FLAGS.issuperset(with_flags(each).split()[0] for each in _ARGUMENT.findall(clause)):
            dropped = dropped or clause[:2]
        elif dropped and clause.startswith(", or "):  # The second of two ways now stands alone.
            way = clause.removeprefix(", or ")
            kept, dropped = kept + dropped + (way[:1].upper() + way[1:] if dropped == ". " else way), ""
        else:
            kept, dropped = kept + clause, ""
    return _ARGUMENT.sub(lambda found: f"the server's {with_flags(found[0])}", kept)
