"""Optional libraries, loaded when used."""

import shlex
import sys
from importlib.util import find_spec

from sorites.errors import SoritesError


def require(module: str, extra: str) -> None:
    """Call before importing an optional library, so that its absence says what to install."""
    if find_spec(module) is None:
        # With this very Python, pip finds Sorites installed, and fetches only what the extra adds.
        python = shlex.quote(sys.executable)
        raise SoritesError(f'{module} is not installed. Run: {python} -m pip install "sorites[{extra}]"')
