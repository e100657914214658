"""Small inputs that would take the whole machine. Each gives the command that reads it."""

import struct
import zlib

_PREFIXES = "@prefix : <urn:x#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"


def deep(levels):
    return "Fruit and (" * levels + "Fruit" + ")" * levels


def depth(folder):
    return "query", "not (" * 20_000 + "Fruit" + ")" * 20_000


def xml(levels, width=10, text="laugh"):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * width}">' for n in range(levels))
    return (
        f'<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY e0 "{text}">{entities}]>'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x#">'
        f'<x:Thing rdf:about="urn:x#a"><x:says>&e{levels};</x:says></x:Thing></rdf:RDF>'
    )


def expansion(folder):
    (folder / "laughs.owl").write_text(xml(12))
    return "query", "owl:Thing", "--kb", folder / "laughs.owl"


def product(folder, things=100_000):
    facts = "".join(f":i{n} a :A .\n" for n in range(things))
    (folder / "a.ttl").write_text(f"{_PREFIXES}:knows a owl:ObjectProperty .\n{facts}")
    (folder / "all.swrl").write_text("A(?x) ^ A(?y) -> knows(?x, ?y)")
    return "query", "knows some A", "--kb", folder / "a.ttl", "--rules", folder / "all.swrl"


def _transitive(folder, edges):
    facts = "".join(f":{first} :before :{second} .\n" for first, second in edges)
    (folder / "a.ttl").write_text(
        f"{_PREFIXES}:before a owl:ObjectProperty, owl:TransitiveProperty .\n{facts}"
    )
    return "query", "before some owl:Thing", "--kb", folder / "a.ttl"


def chain(folder, things=100_000):
    return _transitive(folder, ((f"i{n}", f"i{n + 1}") for n in range(things)))


def short_chain(folder, things=11_000):
    """Few enough for the engine to keep a matrix of all pairs."""
    return chain(folder, things)


def star(folder, things=50_000):
    return _transitive(folder, (edge for n in range(things) for edge in ((f"i{n}", "hub"), ("hub", f"o{n}"))))


def png(side):
    """Only its header: the size alone must be enough to refuse it."""

    def chunk(kind, content):
        return (
            struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
        )

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", b"")
    )


def pixels(folder):
    (folder / "vast.png").write_bytes(png(60_000))
    return "ask", folder / "vast.png", "What is this?", "--model", "builtins:repr"


FLAGS = {
    depth: "--max-depth", expansion: "--max-expansion", pixels: "--max-pixels",
    product: "--max-facts", chain: "--max-facts", short_chain: "--max-facts", star: "--max-facts",
}  # fmt: skip
