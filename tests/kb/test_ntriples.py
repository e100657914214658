"""The fast path must read exactly what Oxigraph reads, and refuse what is broken."""

from io import BytesIO

import pyoxigraph as ox
import pytest

from sorites.errors import FileError
from sorites.kb.io.loading import load_ontology
from sorites.kb.io.oxigraph import from_oxigraph
from sorites.kb.io.syntaxes.ntriples import read_regular_ntriples
from sorites.kb.terms import Terms

PLAIN = "".join(f"<urn:s{n}> <urn:p> <urn:o> .\n" for n in range(25))


@pytest.mark.parametrize(
    "line",
    [
        '<urn:a> <urn:p> "two  words . " .',
        r'<urn:a> <urn:p> "tab\t\"quoted\" \u00e9 é"@EN-gb .',
        '<urn:a> <urn:p> "1"^^<http://www.w3.org/2001/XMLSchema#int> .',
        '<urn:a> <urn:p> "x"^^<urn:type> .',
        '<urn:a> <urn:p> "" .\r',
        r"<urn:\u00e9> <urn:p> <urn:o>.",
        "<urn:a>\t<urn:p>  <urn:b> . # note",
        "# a comment that ends so .",
        '<urn:a> <urn:p> "x" . # <urn:b> "y" .',
    ],
)
def test_agrees_with_oxigraph(tmp_path, line):
    (path := tmp_path / "a.nt").write_bytes((PLAIN + line + "\n").encode())
    expected = [tuple(map(from_oxigraph, quad.triple)) for quad in ox.parse(path=path)]
    assert list(load_ontology(path).triples()) == expected


@pytest.mark.parametrize(
    "line",
    [
        "<urn:a> <urn:p> <urn:b>",
        '"a" <urn:p> <urn:b> .',
        "<urn:a> _:p <urn:b> .",
        "<urn:a> <urn:p> <urn:b .\n<urn:a> <urn:p> <urn:c> .",
        '<urn:a> <urn:p> "a"b" .',
        "<urn:a> <urn:p> .",
    ],
)
def test_a_broken_line_is_named(tmp_path, line):
    (path := tmp_path / "a.nt").write_text(PLAIN + line, encoding="utf-8")
    with pytest.raises(FileError, match=r"a\.nt, line 26"):
        load_ontology(path)


def test_terms_that_differ_late_or_share_a_slot_stay_apart(monkeypatch):
    monkeypatch.setattr("sorites.kb.io.syntaxes.ntriples._SLOT_BITS", 2)
    monkeypatch.setattr("sorites.kb.io.syntaxes.ntriples._CHUNK_BYTES", 2000)
    texts = ["x" * length + end for length in (0, 5, 6, 125, 126, 300) for end in ("", "a", "b", "\0")] * 2
    lines = [f'<urn:s{len(text)}> <urn:p> "{text}" .\r\n\n' for text in texts]
    rows = read_regular_ntriples(BytesIO("".join(lines).encode()), terms := Terms())
    assert [value.lexical for _, _, value in terms.triples(rows)] == texts


def test_blank_nodes_of_two_files_stay_apart(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.nt").write_text("_:x <urn:p> _:x .\n", encoding="utf-8")
    triples = list(load_ontology(tmp_path / "a.nt", tmp_path / "b.nt").triples())
    assert [subject == value for subject, _, value in triples] == [True, True]
