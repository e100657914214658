"""Checking a question and its twin against the ontology."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from operator import eq

from sorites.datasets.folder import MANIFEST, ONTOLOGY
from sorites.datasets.records import Manifest, Question
from sorites.english.grammar import SAME_PERSON
from sorites.english.kinds import QuestionKind
from sorites.english.lexicon import Lexicon
from sorites.english.reader import Verdict
from sorites.english.writer.framing import Framing
from sorites.english.writer.questions import Writer
from sorites.errors import FileError, SoritesError
from sorites.generator.items import Stored
from sorites.generator.task import Fault, Findings, unlike_twins
from sorites.generator.tasks.scene.analysis.meaning import shortcut_readings
from sorites.generator.tasks.scene.verification.asked import ParsedQuestion
from sorites.generator.tasks.scene.verification.depths import Depths
from sorites.generator.tasks.scene.verification.grading import Grader, canonical
from sorites.generator.tasks.scene.verification.premises import PremiseChecker
from sorites.generator.tasks.scene.verification.rationales import RationaleChecker
from sorites.generator.tasks.scene.verification.staging import Stager
from sorites.generator.tasks.scene.verification.statements import StatementReader
from sorites.kb.ontology import Ontology
from sorites.kb.reference import Reference
from sorites.kb.reference.model import FactModel, ReferenceWorld
from sorites.kb.reference.three_valued import ClosedOracle, PartialOracle
from sorites.logic import expressions as ex
from sorites.logic.misreadings import misreadings
from sorites.logic.namespaces import OPPOSITE, PRESENT
from sorites.logic.normal_forms import clauses_in, conjuncts, operands_of
from sorites.logic.rules import Rule
from sorites.logic.signature import signature
from sorites.logic.syntax.parsing import Prefixed, parse_expression
from sorites.logic.syntax.printing import manchester
from sorites.logic.vocabulary import Kind
from sorites.scenes.scene import Scene

_SHARED_BY_TWINS = ("form", "subject", "condition", "premises")
# One misreading of this reach, drawn at random, decides such a question: a yes needs only one case.
_REACH_EXCUSED = {"exists": -1, "all": 1, "why": 1}


class Inspector:
    def __init__(self, ontology: Ontology, manifest: Manifest) -> None:
        settings = manifest.settings
        self._world = ReferenceWorld(ontology, manifest.unique_names)
        self._parse = lru_cache(maxsize=64)(partial(parse_expression, vocabulary=Prefixed(manifest.prefixes)))
        try:
            if settings.get("assume") not in ("marked", "listed", "all"):
                raise SoritesError("assume must be marked, listed or all")
            objects = self._world.model.reference.instances(self._parse(str(settings.get("objects"))))
        except SoritesError as error:
            raise FileError(MANIFEST, f"its settings cannot be read: {error}") from None
        self._closed = ClosedOracle(self._world.model)
        self._unsure = PartialOracle(self._world, settings["assume"])
        lexicon = Lexicon(ontology)
        writer, statements = (
            Writer(lexicon, bool(settings.get("photos"))),
            StatementReader(self._world, lexicon),
        )
        self._label, self._reader, self._statements = lexicon.label, writer.reader, statements
        self._framing = framing = Framing(writer, statements.narrator)
        self._rationales = RationaleChecker(self._world, self._unsure, statements, framing)
        trusts_marks = settings["assume"] == "marked" and not settings.get("premises")
        self._premises = PremiseChecker(self._world, statements, framing, trusts_marks)
        self._is_current = manifest.format > 1
        """Format 1 has no premises, its rationales leave steps out, and shortcuts may answer it."""
        self._read = lru_cache(maxsize=2)(self._reader.read)
        self._things = frozenset(map(self._world.model.thing, objects))
        self._stager = Stager(manifest, self._world.model, self._things, lexicon.label)
        self._depths = Depths(self._world.model, self._closed)
        self._grader = Grader(ontology, as_worded=self._is_current)
        self._vocabulary = {PRESENT, *OPPOSITE, ex.THING.iri, ex.NOTHING.iri}.union(
            *map(ontology.entities, Kind)
        )

    def inspect(self, groups: Iterable[Sequence[Stored]]) -> Findings:
        findings = Findings()
        if clashes := self._world.model.reference.contradictions:
            findings.faults.append(Fault(ONTOLOGY, f"it is inconsistent, by {', '.join(sorted(clashes))}"))
        if self._involves_scenes:
            findings.faults.append(Fault(ONTOLOGY, "an axiom, rule or fact of it speaks of scenes"))
        self._inspect_all(list(groups), findings)
        return findings

    def _inspect_all(self, groups: Sequence[Sequence[Stored]], findings: Findings) -> None:
        for group in groups:
            self._inspect_twins(group, findings)

    def _inspect_twins(self, group: Sequence[Stored], findings: Findings) -> list[ParsedQuestion]:
        """Gives them back parsed, unless they have a fault."""
        before = len(findings.faults)
        asked = [it for question, scene in group if (it := self._inspect_one(question, scene, findings))]
        if len(asked) == 2:
            causes = list(_unlike_twins(*asked))
            # These assume that the rest is right.
            if not causes and len(findings.faults) == before:
                causes += self._idle_parts(*asked)
                causes += self._premises.faults(*asked) if self._is_current else ()
                for each in asked:
                    findings.faults += (Fault(each.record.id, cause) for cause in self._rationale(each))
            findings.faults += (Fault(group[0][0].id, cause) for cause in causes)
        return asked if len(findings.faults) == before else []

    def _inspect_one(
        self, question: Question, scene: Scene | None, findings: Findings
    ) -> ParsedQuestion | None:
        try:
            if not (scene and question.twin and question.kind in list(QuestionKind)):
                raise SoritesError("a `scene` question needs a scene, a twin and one of the task's kinds")
            stage = self._stager.stage(scene)
            findings.faults += (Fault(scene.id, cause) for cause in self._stager.faults(scene, stage))
            objects = sorted(self._stager.iri(each.name) for each in scene.objects)
            if scene.photo:
                findings.exclusive.append((question, "its photograph", scene.photo.sha256))
                question = self._within_scope(question, scene)
            asked = ParsedQuestion(
                question,
                self._parse(question.subject),
                self._parse(question.condition),
                stage,
                objects,
                scene,
            )
            for check in (self._meaning, self._wording, self._certainty, self._grade):
                findings.faults += (Fault(question.id, cause) for cause in check(asked))
        except SoritesError as error:
            findings.faults.append(
                Fault(question.id, error.cause if isinstance(error, FileError) else str(error))
            )
            return None
        if len(question.operators) > 1 or (question.form == "if-then" and isinstance(asked.condition, ex.Or)):
            findings.exclusive.append((question, "its compound condition", canonical(asked.condition)))
        return asked

    def _within_scope(self, question: Question, scene: Scene) -> Question:
        """Without the premise that lists what the photograph settles. The rest is checked as usual."""
        listing = self._framing.considered(map(self._stager.iri, scene.complete))
        if not "".join(question.premises[:1]).endswith(listing):
            raise SoritesError("its first premise does not list just what is `complete` in its scene")
        return replace(question, premises=question.premises[1:])

    def _meaning(self, asked: ParsedQuestion) -> Iterator[str]:
        """`expression`, `matches` and `answer`."""
        record, expression = asked.record, asked.expression(asked.condition)
        named = (iri for kind, iri in signature(expression) if kind is not Kind.DATATYPE)
        if stray := [iri for iri in named if iri not in self._vocabulary]:
            raise SoritesError(f"the ontology has no <{stray[0]}>")
        if _conjunct_set(self._parse(record.expression)) != _conjunct_set(expression):
            yield "`expression` is not made of its subject and condition"
        found = self._world.select(expression, asked.stage.triples())
        stated = [self._stager.thing(name) for name in record.matches]
        if sorted(stated) != sorted(found):
            yield f"`matches` is {self._listed(stated)}, and SPARQL finds {self._listed(found)}"
        if record.kind == "why":
            yield from self._why(asked)
            return
        names = dict(zip(stated, map(self._stager.iri, record.matches), strict=True))
        answer = _answer(record.kind, [self._label(names.get(thing, thing)) for thing in found])
        if sorted(record.answer) != answer:
            yield f"`answer` is {list(record.answer)}, and should be {answer}"
        if record.choices:
            yield "it has `choices`, and is no `why` question"
        if record.kind == "all" and len(self._subjects(asked)) < 2:
            yield "it asks about all of fewer than two things"

    def _why(self, asked: ParsedQuestion) -> Iterator[str]:
        record, parts = asked.record, operands_of(asked.condition)
        if len(parts) < 2 or not self._are_failures(record.choices, parts):
            yield "`choices` are not the ways to fail its conjuncts"
        elif len(subjects := self._subjects(asked)) != 1:
            yield f"its subject picks {len(subjects)} things, not one"
        else:
            triples = list(asked.stage.triples())
            answer = [
                choice
                for choice, part in zip(record.choices, parts, strict=True)
                if not self._world.select(asked.expression(part), triples)
            ]
            if len(answer) != 1:
                yield f"{len(answer)} of its conjuncts fail, not one"
            elif list(record.answer) != answer:
                yield f"`answer` is {list(record.answer)}, and should be {answer}"

    def _are_failures(self, choices: Sequence[str], parts: Sequence[ex.ClassExpression]) -> bool:
        """Whether each choice, such as "it is not red", reads as the negation of its conjunct."""
        phrases = (re.sub(f"^(it|{SAME_PERSON}) ", "", choice) for choice in choices)
        verdicts = map(self._reader.try_clause, phrases, map(ex.Not, parts))
        return len(set(choices)) == len(choices) == len(parts) and Verdict.MISREAD not in verdicts

    def _wording(self, asked: ParsedQuestion) -> Iterator[str]:
        record, equivalent = asked.record, self._reader.equivalent
        try:
            reading = self._read(record.question)
        except SoritesError as error:
            yield str(error)
            return
        is_same = equivalent(reading.subject, asked.subject) and equivalent(
            reading.condition, asked.condition
        )
        if not is_same or reading.kind != record.kind:
            yield f"its words ask something else: {reading}"
        elif reading.form != record.form:
            yield f"`form` is {record.form!r}, and should be {reading.form!r}"
        for only in clauses_in(asked.condition) if " only " in record.question else ():
            if isinstance(only, ex.Only):
                lacking = [
                    each for each in self._subjects(asked) if not self._world.model.values(each, only.role)
                ]
                if lacking:
                    yield f"it says “only” of {self._listed(lacking)}, which has no such value at all"

    def _rationale(self, asked: ParsedQuestion) -> Iterator[str]:
        if self._is_current:
            yield from self._rationales.faults(asked)
        elif not all(part in asked.record.rationale for part in asked.record.answer):
            yield "its `rationale` does not state its answer"

    def _certainty(self, asked: ParsedQuestion) -> Iterator[str]:
        parts = [asked.condition]
        if asked.record.kind == "why":
            parts = [ex.THING, *operands_of(asked.condition)]
        elif asked.record.kind == "all":
            parts.append(ex.NOTHING)
        for expression in map(asked.expression, parts):
            holds = partial(self._unsure.holds, filler=expression, stage=asked.stage)
            if unknown := [thing for thing in self._candidates(asked) if holds(thing) is None]:
                yield f"its answer turns on a fact that is merely missing, about {self._listed(unknown)}"
                return

    def _grade(self, asked: ParsedQuestion) -> Iterator[str]:
        yield from self._grader.faults(asked.record, asked.subject, asked.condition)
        # A `missing` question speaks of some things that are no matches, and which ones is not recorded.
        about = [
            each for each in self._candidates(asked) if self._closed.holds(each, asked.subject, asked.stage)
        ]
        parts = operands_of(asked.condition) if asked.record.kind == "why" else (asked.condition,)
        sure = map(self._stager.thing, asked.record.matches) if asked.is_about_absence else about
        least = max((self._depths.least(each, part) for each in sure for part in parts), default=0)
        most = max((self._depths.most(each, ex.And((asked.subject, *parts))) for each in about), default=0)
        if asked.record.proof_depth not in range(least, most + 1):
            bounds = f"from {least} to {most}" if least < most else most
            yield f"`proof_depth` is {asked.record.proof_depth}, and should be {bounds}"
        if asked.is_about_absence != (asked.record.category == "missing"):
            yield "a question is about absent things if and only if its `category` is 'missing'"

    def _idle_parts(self, *twins: ParsedQuestion) -> Iterator[str]:
        """The misreadings and shortcuts with which a reader would still answer both twins rightly."""
        condition = twins[0].condition
        right = [self._outcome(each, condition, self._closed) for each in twins]

        def is_idle(misread: ex.ClassExpression, judge: ClosedOracle = self._closed) -> bool:
            return all(self._outcome(each, misread, judge) == r for each, r in zip(twins, right, strict=True))

        excused, possible = _REACH_EXCUSED.get(twins[0].record.kind), misreadings(condition)
        idle = [each for each in possible if is_idle(each.expression)]
        if any(each.reach == excused for each in possible if each not in idle):
            idle = [each for each in idle if each.reach != excused]
        for each in idle[:1]:
            yield f"a misreading changes neither twin's answer ({each.kind}: {manchester(each.part)})"
        if self._grader.uses_rules(condition) and is_idle(condition, self._without_rules):
            yield "both twins have the same answers without the ontology's rules"
        readings = (
            shortcut_readings(twins[0].record.kind, twins[0].subject, condition) if self._is_current else {}
        )
        for shortcut, (subject, read) in readings.items():
            outcomes = (self._outcome(replace(each, subject=subject), read, self._closed) for each in twins)
            if all(map(eq, outcomes, right)):
                yield f"a shortcut answers both twins rightly ({shortcut})"

    def _outcome(self, asked: ParsedQuestion, condition: ex.ClassExpression, judge: ClosedOracle) -> object:
        """A value that changes just when the answer does."""

        def matches(part: ex.ClassExpression) -> set[str]:
            expression = asked.expression(part)
            return {thing for thing in self._candidates(asked) if judge.holds(thing, expression, asked.stage)}

        match asked.record.kind:
            case "which":
                return matches(condition)
            case "count":
                return len(matches(condition))
            case "why":
                stated, read = operands_of(asked.condition), operands_of(condition)
                kept = (
                    zip(stated, read, strict=True)
                    if len(read) == len(stated)
                    else zip(read, read, strict=True)
                )
                return [original for original, part in kept if not matches(part)]
        return bool(matches(condition))

    def _candidates(self, asked: ParsedQuestion) -> Collection[str]:
        return self._world.model.things if asked.is_about_absence else asked.stage.present

    def _subjects(self, asked: ParsedQuestion) -> list[str]:
        return [each for each in asked.stage.present if self._closed.holds(each, asked.subject, asked.stage)]

    def _listed(self, things: Iterable[str]) -> list[str]:
        return sorted(map(self._label, things))

    @cached_property
    def _involves_scenes(self) -> bool:
        """A scene is laid over the finished reasoning, which is sound only if nothing follows from it."""
        ontology = self._world.ontology
        names = {iri for _, iri in signature((*ontology.axioms, *ontology.facts()))}
        return not names.isdisjoint((PRESENT, *OPPOSITE))

    @cached_property
    def _without_rules(self) -> ClosedOracle:
        ontology = self._world.ontology
        axioms = [axiom for axiom in ontology.axioms if not isinstance(axiom, Rule)]
        return ClosedOracle(FactModel(Reference([*axioms, *ontology.facts()], self._world.unique_names)))


def _answer(kind: str, labels: list[str]) -> list[str]:
    if kind == "which":
        return sorted(labels) or ["none"]
    if kind == "count":
        return [str(len(labels))]
    return ["yes" if (bool(labels) if kind == "exists" else not labels) else "no"]


def _unlike_twins(one: ParsedQuestion, other: ParsedQuestion) -> Iterator[str]:
    yield from unlike_twins(one.record, other.record, _SHARED_BY_TWINS)
    if one.scene.photo:
        if one.scene.complete != other.scene.complete or one.scene.photo == other.scene.photo:
            yield f"its twin, {other.record.id}, is not about the same objects in another photograph"
    elif len(one.objects) != len(other.objects):
        yield f"its scene has not as many objects as that of its twin, {other.record.id}"


def _conjunct_set(expression: ex.ClassExpression) -> set[ex.ClassExpression]:
    return set(conjuncts(expression)) - {ex.THING}
