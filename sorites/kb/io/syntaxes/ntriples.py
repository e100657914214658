"""A fast path for N-Triples as tools write it: one space between terms, and no comments.

Terms are found and compared where they lie in the bytes, and each distinct one is checked once. That is
far quicker than making a Python object for every term of every triple. Anything unusual is left to Oxigraph.
"""

import re
from collections import defaultdict
from itertools import count
from sys import intern
from typing import BinaryIO

import numpy as np
import pyoxigraph as ox
from numpy.typing import NDArray

from sorites.kb.io.oxigraph import from_oxigraph
from sorites.kb.terms import Ids, Rows, Terms
from sorites.logic.terms import PLAIN_LITERAL, Literal

_CHUNK_BYTES = 1 << 19
_SPACE, _NEW_LINE, _RETURN, _STOP = b" \n\r."
_WIDEST, _SLOT_BITS = 128, 17
_FIRST_BYTES = np.tril(np.full((_WIDEST + 1, _WIDEST), 255, np.uint8), -1).view(np.uint64)
_MULTIPLIERS = np.full(_WIDEST // 8, 0x9E3779B97F4A7C15, np.uint64).cumprod()
_TYPED = re.compile(r'"([^"\r]*)"\^\^<(http://www\.w3\.org/2001/XMLSchema#[A-Za-z]+)>')
_BLANK = re.compile(r"_:\w[\w-]*")


def read_regular_ntriples(stream: BinaryIO, terms: Terms) -> Rows | None:
    """The triples, or None if the text is not regular N-Triples."""
    numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    try:
        chunks = iter(lambda: stream.read(_CHUNK_BYTES) + stream.readline(), b"")
        rows: Rows = np.concatenate(
            [np.empty((0, 3), np.int32), *(_numbered(chunk, numbers) for chunk in chunks)]
        )
        tokens = list(numbers)
        numbers.clear()
        marks = np.array(tokens, "S1")
        is_iri, is_blank = marks == b"<", marks == b"_"
        if not (is_iri | is_blank)[rows[:, 0]].all() or not is_iri[rows[:, 1]].all():
            return None
        found = [*map(_term, map(bytes.decode, tokens))]
        del tokens
    except (ValueError, SyntaxError):
        return None
    rename = terms.blank_renamer()
    for index in np.flatnonzero(is_blank).tolist():
        found[index] = rename(str(found[index]))
    return terms.intern_all(found).astype(np.int32)[rows]


def _numbered(lines: bytes, numbers: defaultdict[bytes, int]) -> Rows:
    text = np.frombuffer(padded := b"".join([b"\n", lines, b"\n", b"~" * _WIDEST]), np.uint8)
    starts, ends = _term_bounds(text)
    alike = _earlier_alike(text, starts, ends - starts)
    firsts = np.flatnonzero(alike == np.arange(len(alike)))
    tokens = [
        padded[start:end] for start, end in zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    ]
    found = np.empty(len(alike), np.int32)
    found[firsts] = np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(firsts))
    return found[alike].reshape(-1, 3)


def _term_bounds(text: NDArray[np.uint8]) -> tuple[Ids, Ids]:
    """Where each term starts and ends. Only an object can hold a space."""
    gaps = np.flatnonzero(text <= _SPACE)
    gaps = gaps[(text[gaps] == _SPACE) | (text[gaps] == _NEW_LINE)]
    breaks = np.flatnonzero(text[gaps] == _NEW_LINE)
    lasts = gaps[breaks[1:]] - 1
    lasts -= text[lasts] == _RETURN
    is_used = lasts > gaps[breaks[:-1]]
    opening, closing, lasts = breaks[:-1][is_used], breaks[1:][is_used], lasts[is_used]
    if not ((closing - opening >= 4) & (text[lasts] == _STOP) & (text[lasts - 1] == _SPACE)).all():
        raise ValueError("not three terms and a full stop")
    cuts = gaps[np.column_stack([opening, opening + 1, opening + 2, closing - 1])]
    return cuts[:, :3].ravel() + 1, cuts[:, 1:].ravel()


def _earlier_alike(text: NDArray[np.uint8], starts: Ids, lengths: Ids) -> Ids:
    """For each term, an earlier one with the same bytes, or else itself. A hash only suggests which."""
    size = min(_WIDEST, int(lengths.max(initial=0)) + 8) // 8
    windows = np.ndarray(len(text) - _WIDEST, f"V{8 * size}", text, strides=(1,))
    words = windows[starts].view(np.uint64).reshape(-1, size)
    words &= _FIRST_BYTES[:, :size].take(lengths, 0, mode="clip")
    slots, places = (words @ _MULTIPLIERS[:size] >> 64 - _SLOT_BITS).astype(np.int64), np.arange(len(starts))
    first_in = np.empty(1 << _SLOT_BITS, np.int32)
    first_in[slots[::-1]] = places[::-1]
    alike = first_in[slots]
    is_same = (lengths == lengths[alike]) & (lengths <= _WIDEST)
    is_same[np.flatnonzero(words != words.take(alike, 0)) // size] = False
    return np.where(is_same, alike, places)


def _term(text: str) -> str | Literal:
    if "\\" not in text:
        if text[:1] == "<" and text[-1] == ">":
            ox.NamedNode(iri := text[1:-1])
            return iri
        if text[:1] == '"' == text[-1] and text.count('"') == 2 and "\r" not in text:
            return Literal(text[1:-1])
        if typed := _TYPED.fullmatch(text):
            return Literal(typed[1], intern(typed[2]))
    if _BLANK.fullmatch(text):
        return text
    (quad,) = ox.parse(f"<urn:s> <urn:p> {text} .", ox.RdfFormat.N_TRIPLES)
    if not isinstance(quad.object, ox.NamedNode | ox.Literal) or text.endswith(f"<{PLAIN_LITERAL}>"):
        raise ValueError(text)
    return from_oxigraph(quad.object)
