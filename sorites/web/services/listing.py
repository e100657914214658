"""Long lists, a part at a time."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

MOST_LISTED = 200

Json = dict[str, Any]
_Item = TypeVar("_Item")


def part_of(
    items: Sequence[_Item], shown: Callable[[_Item], object], start: int = 0, through: int = 0
) -> Json:
    """The `total`, and the `items` from `start`, as far as the place `through` at least."""
    return {
        "total": len(items),
        "items": list(map(shown, items[start : max(start + MOST_LISTED, through + 1)])),
    }


def page_of(items: Sequence[_Item], shown: Callable[[_Item], object], page: int, size: int) -> Json:
    """A page past the end is the last."""
    pages = max(1, -(-len(items) // size))
    page = min(page, pages - 1)
    found = list(map(shown, items[page * size : (page + 1) * size]))
    return {"total": len(items), "page": page, "pages": pages, "items": found}
