"""The library's messages, with its arguments named as flags."""

import re

_ARGUMENT = re.compile(r"`([a-z_]+)=(?:(True|False)|'([\w:-]+)')?`")
_OTHER_FLAGS = {"options": "option", "values": "set"}


def with_flags(message: str) -> str:
    """
    >>> with_flags("give `base_url=`, `scene='text'`, `overwrite=True` or `pictures=False`")
    'give --base-url, --scene text, --overwrite or --no-pictures'
    """
    return _ARGUMENT.sub(_flag, message)


def say(line: str) -> None:
    print(with_flags(line))


def _flag(argument: re.Match[str]) -> str:
    name, truth, value = argument.groups()
    flag = _OTHER_FLAGS.get(name, name).replace("_", "-")
    return f"--{'no-' * (truth == 'False')}{flag}{f' {value}' if value else ''}"
