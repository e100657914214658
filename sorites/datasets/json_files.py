"""Reading JSON that other programs wrote."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sorites.errors import FileError
from sorites.runtime.files import read_text


def parse_json(
    text: str, path: Path, first_line: int = 1, pairs: Callable[[list[tuple[str, Any]]], Any] | None = None
) -> Any:
    try:
        return json.loads(text, object_pairs_hook=pairs)
    except json.JSONDecodeError as error:
        raise FileError(path, f"not valid JSON: {error.msg}", first_line + error.lineno - 1) from None
    except (RecursionError, ValueError):
        raise FileError(path, "JSON that is too deep or too large to read", first_line) from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def read_versioned(folder: Path, name: str, newest: int, writer: str) -> dict[str, Any]:
    """The JSON object that describes a folder, if it has a `format` that this release reads."""
    path = folder / name
    if not path.is_file():
        raise FileError(folder, f"not a folder that `{writer}` wrote: it has no {name}")
    data = read_json(path)
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise FileError(path, f"not a file that `{writer}` wrote: `format` is not a version number")
    if version > newest:
        raise FileError(
            path, f"it has format {version}, and this Sorites reads up to {newest}: upgrade Sorites"
        )
    return dict(data)
