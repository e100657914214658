"""Gathering files, their imports, tables and rule files into one ontology."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, TypeGuard, Union

import numpy as np

from sorites.errors import FileError, SoritesError, warn
from sorites.kb.io.syntaxes.detect import SourceFile, Syntax, open_source, sniff
from sorites.kb.io.syntaxes.triples import read_triples
from sorites.kb.names import Names
from sorites.kb.ontology import Ontology
from sorites.kb.terms import Imports, Rows, Terms, distinct_rows
from sorites.logic.namespaces import OWL, RDF, RDFS, SWRL, SWRLA, SWRLB, SWRLM, TYPE
from sorites.logic.rules import Rule
from sorites.logic.terms import Triple
from sorites.runtime.collector import collector_paused
from sorites.runtime.files import read_text
from sorites.runtime.inputs import files_read, note_read, reading
from sorites.runtime.limits import most_depth

if TYPE_CHECKING:
    import pandas

InMemory: TypeAlias = "IO[str] | IO[bytes] | pandas.DataFrame"
Source: TypeAlias = Union[str, Path, InMemory]  # noqa: UP007 (`|` does not take a quoted name)

_BUILT_IN = (OWL, RDF, RDFS, SWRL, SWRLB, SWRLA, SWRLM)


@collector_paused()
@reading()
def load_ontology(*paths: Source, rules: Iterable[str | Path] = (), allow_network: bool = False) -> Ontology:
    most_depth()
    loader = _Loader(allow_network)
    for given in paths:
        path = os.fspath(given) if isinstance(given, os.PathLike) else given
        if not isinstance(path, str | Path):
            loader.read(source_in_memory(path))
            continue
        if Path(path).suffix == ".swrl" and not _holds_an_ontology(path):
            raise FileError(path, "holds rules as text; pass it with `rules=`")
        loader.add(_opened(path, allow_network))
    loader.follow_imports()
    ontology = loader.ontology()
    if loader.tables:
        ontology = ontology.extended(*table_triples(loader.tables, ontology))
    for path in rules:
        ontology = ontology.with_axioms(read_rules(path, Names(ontology)))
    ontology.terms.files = files_read()
    return ontology


def is_in_memory(given: object) -> TypeGuard[InMemory]:
    return hasattr(given, "itertuples") or hasattr(given, "read")


def source_in_memory(given: Any) -> SourceFile:
    """A pandas data frame, or a file that is open for reading, as text or as bytes."""
    if not is_in_memory(given):
        raise SoritesError(
            f"expected a path, an open file or a pandas data frame, not a {type(given).__name__}"
        )
    if hasattr(given, "itertuples"):
        from sorites.kb.io.tables.frames import frame_source

        return frame_source(given)
    if isinstance(name := getattr(given, "name", None), str) and name:
        note_read(Path(name))
    else:
        name = "stream"
    try:
        return sniff(given.read(), name)
    except (OSError, ValueError) as error:
        raise FileError(name, f"cannot be read: {error}") from None


def _opened(path: str | Path, allow_network: bool) -> SourceFile:
    if not (address := re.match(r"(https?):/+(.*)", Path(path).as_posix())):
        return open_source(path)
    if not allow_network:
        raise FileError(path, "is a web address. Download it, or pass `allow_network=True`")
    from sorites.kb.io.syntaxes.network import fetch

    return sniff(fetch(path if isinstance(path, str) else f"{address[1]}://{address[2]}"), path)


def table_triples(sources: Sequence[SourceFile], ontology: Ontology) -> tuple[list[Triple], dict[str, str]]:
    from sorites.kb.io.tables.columns import read_tables

    return read_tables(sources, ontology)


def read_rules(path: str | Path, names: Names) -> list[Rule]:
    from sorites.logic.syntax.parsing import ParseError, parse_rules

    if isinstance(path, str) and re.search(r"\(\?.*->", path, re.DOTALL):
        raise SoritesError("rules are loaded from a file; in Python, kb.add(rules=TEXT) takes them as text")
    try:
        return parse_rules(read_text(Path(path)), names)
    except ParseError as error:
        if _holds_an_ontology(path):
            raise FileError(path, "is an ontology, not rules as text; load it as one") from None
        raise FileError(path, error.within_line(), error.line) from None


def _holds_an_ontology(path: str | Path) -> bool:
    try:
        source = open_source(path)
        return source.syntax is not Syntax.TABLE and len(read_triples(source, Terms())[0]) > 0
    except FileError:
        return False


class _Loader:
    def __init__(self, allow_network: bool) -> None:
        self.tables: list[SourceFile] = []
        self._allow_network = allow_network
        self._terms = Terms()
        self._rows: list[Rows] = [self._terms.rows(())]
        self._prefixes: dict[str, str] = {}
        self._paths: set[Path] = set()
        self._provided: list[str] = list(_BUILT_IN)
        self._wanted: list[tuple[str, Path]] = []
        self._missing: list[str] = []

    def add(self, source: SourceFile) -> None:
        if source.path.resolve() in self._paths:
            return
        self._paths.add(source.path.resolve())
        note_read(source.path)
        self.read(source)

    def read(self, source: SourceFile) -> None:
        if source.syntax is Syntax.TABLE:
            self.tables.append(source)
            return
        terms = self._terms
        rows, prefixes = read_triples(source, terms, self._allow_network)
        self._rows.append(rows)
        self._prefixes = prefixes | self._prefixes
        headers = rows[rows[:, 2] == terms.find(OWL + "Ontology")]
        self._provided += terms.names(headers[headers[:, 1] == terms.find(TYPE), 0])
        self._provided += map(str, terms.decode(rows[rows[:, 1] == terms.find(OWL + "versionIRI"), 2]))
        for iri in terms.decode(rows[rows[:, 1] == terms.find(OWL + "imports"), 2]):
            self._wanted.append((iri if isinstance(iri, str) else getattr(iri, "lexical", ""), source.path))

    def follow_imports(self) -> None:
        own, given = list(self._rows), list(self._provided)
        if not self._wanted:
            return
        from sorites.kb.io.syntaxes.imports import locate
        from sorites.kb.io.syntaxes.network import fetch

        missing = {}
        for iri, importer in self._wanted:  # It grows as imports are read.
            if self._is_provided(iri):
                continue
            if path := locate(iri, importer):
                self.add(open_source(path))
            elif self._allow_network:
                try:
                    self.add(sniff(fetch(iri), iri))
                except SoritesError as error:
                    missing[iri] = f"{importer} imports <{iri}>, which is left out: {error}"
                    continue
            else:
                missing[iri] = (
                    f"{importer} imports <{iri}>, which was not found, so its axioms are left out. "
                    "Give its file too, put it beside this one, or pass `allow_network=True`"
                )
                continue
            self._provided.append(iri)
        self._missing = [iri for iri in missing if not self._is_provided(iri)]
        if len(self._rows) > len(own):
            self._note_imports(np.concatenate(own), given)
        for iri in self._missing:
            warn(missing[iri])

    def _note_imports(self, own: Rows, given: list[str]) -> None:
        """So that the given files can be saved without what they import. They need not import each other."""
        from sorites.kb.io.syntaxes.imports import same_ontology

        terms = self._terms
        is_import = own[:, 1] == (predicate := terms.find(OWL + "imports"))
        statements = [
            triple
            for triple in terms.triples(own[is_import])
            if triple[2] not in self._missing and not any(same_ontology(str(triple[2]), it) for it in given)
        ]
        rows = distinct_rows(np.concatenate(self._rows))[len(distinct_rows(own)) :]
        is_kept = (rows[:, 1] != predicate) | np.isin(rows[:, 2], [*map(terms.find, self._missing)])
        terms.imports = Imports(terms.rows(statements), rows[is_kept])

    def _is_provided(self, iri: str) -> bool:
        from sorites.kb.io.syntaxes.imports import same_ontology

        return any(same_ontology(iri, other) for other in self._provided)

    def ontology(self) -> Ontology:
        """The `owl:imports` that were followed are dropped, so any that are left are missing."""
        terms, rows = self._terms, np.concatenate(self._rows)
        is_import = rows[:, 1] == terms.find(OWL + "imports")
        if is_import.any():
            rows = rows[~is_import | np.isin(rows[:, 2], [*map(terms.find, self._missing)])]
        return Ontology(terms, rows, self._prefixes)
