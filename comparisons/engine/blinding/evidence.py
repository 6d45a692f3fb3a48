"""The study as evidence. It needs no catalogue, and reads each answer once.

What a task, its documents or other vendors' answers to it say is the subject. What one system
keeps repeating from task to task, and the others do not, is its mark.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from comparisons.engine.blinding.catalogue import catalogue
from comparisons.engine.blinding.copied import Copied, DocumentRuns
from comparisons.engine.blinding.mentions import identity, is_name
from comparisons.engine.blinding.names import name_book
from comparisons.engine.blinding.policy import Evidence, KnownSystem
from comparisons.engine.blinding.recurring import (
    digest,
    is_worth_counting,
    parts_of,
    unlisted_sites,
    words_of,
)
from comparisons.engine.blinding.sentences import lowered, sentence_around

FEWEST_TASKS = 3
# Of the system's tasks. A reader meets an opening or a sign-off first, so less of it gives more
# away.
SHARE_AT_AN_EDGE = 0.1
SHARE_ELSEWHERE = 0.3
RARER_BY = 4  # no other system has it even a quarter as often

# A name in such a sentence vouches for nobody: two products may both call themselves Qwen.
_SIGNS_ITS_WORK = re.compile(
    r"(?i)\b(?:I|me|my|according|generated|powered|prepared|said|я|меня|мо[йия]|данным|подготовлен\w?)\b"
)

Key = TypeVar("Key", bound=Hashable)


class TaskTexts(NamedTuple):
    setting: str
    documents: Mapping[str, str]  # each one's text, by its name


@dataclass(frozen=True, slots=True)
class _Seen:
    task: Hashable
    system: str
    names: dict[str, bool]
    documents: tuple[str, ...]
    copied: Copied
    parts: "array[int]"  # digests, since a large study's lines would fill the memory
    edges: "array[int]"


class StudyEvidence(Generic[Key]):
    """Add each task, then its answers, in any batches. Then ask for the evidence."""

    def __init__(self, systems: tuple[KnownSystem, ...]) -> None:
        self._book = name_book(systems)
        self._terms = [t for v in catalogue().vendors for t in (*v.citators, *v.commentary)]
        self._answers: dict[Key, _Seen] = {}
        self._in_documents: dict[Hashable, frozenset[str]] = {}
        self._document_names: dict[Hashable, list[str]] = {}
        self._document_runs: dict[Hashable, DocumentRuns] = {}
        self._settings: dict[Hashable, str] = {}
        self._given: dict[Hashable, set[int]] = {}

    def add_task(self, task: Hashable, texts: TaskTexts) -> None:
        documents = texts.documents.values()
        self._in_documents[task] = frozenset(
            name for text in documents for name in self._names_in(text)
        )
        self._document_names[task] = list(texts.documents)
        self._document_runs[task] = DocumentRuns(documents)
        self._settings[task] = f" {words_of(texts.setting)} "
        self._given[task] = {digest(part.words) for text in documents for part in parts_of(text)}

    def add_answer(self, key: Key, task: Hashable, system: str, text: str) -> None:
        setting = self._settings[task]
        parts = set()
        edges = set()
        for part in (*parts_of(text), *unlisted_sites(text)):
            if is_worth_counting(part.words) and f" {part.words} " not in setting[:20_000]:
                parts.add(code := digest(part.words))
                if part.position != "line":
                    edges.add(code)
        self._answers[key] = _Seen(
            task=task,
            system=system,
            names=self._names_in(text),
            documents=tuple(name for name in self._document_names[task] if name in text),
            copied=self._document_runs[task].copied_in(text),
            parts=array("q", parts - self._given[task]),
            edges=array("q", edges - self._given[task]),
        )

    def evidence(self) -> Iterator[tuple[Key, Evidence]]:
        marks = self._marks()
        passages = self._passages(marks)
        named_by: dict[tuple[Hashable, str], set[str]] = defaultdict(set)
        for seen in self._answers.values():
            for name, is_subject in seen.names.items():
                if is_subject:
                    named_by[seen.task, name].add(seen.system)
        for key, seen in self._answers.items():
            in_others = (
                name
                for name in seen.names
                if any(self._are_rivals(seen.system, other) for other in named_by[seen.task, name])
            )
            evidence = Evidence(
                in_documents=tuple(sorted(seen.names.keys() & self._in_documents[seen.task])),
                in_others=tuple(sorted(in_others)),
                recurring=tuple(
                    (code, passages.get(code, 0))
                    for code in sorted(marks[seen.system].intersection(seen.parts))
                ),
                cited_documents=seen.documents,
                copied=seen.copied.spans,
                is_revision=seen.copied.is_revision,
            )
            yield key, evidence

    def _names_in(self, text: str) -> dict[str, bool]:
        """Each name, and whether the text speaks about it rather than as it."""
        names = {term.removesuffix("'s").lower(): True for term in self._terms if term in text}
        for sighting in self._book.find(text, lowered(text)):
            if is_name(text, sighting) and not names.get(identity(sighting)):
                sentence = sentence_around(text, sighting.start)
                names[identity(sighting)] = not _SIGNS_ITS_WORK.search(text, *sentence)
        return names

    def _passages(self, marks: dict[str, set[int]]) -> dict[int, int]:
        """Lines inside answers that always come together are one passage, and so one flag."""
        found_in: dict[int, list[int]] = defaultdict(list)
        at_an_edge = set[int]()
        for index, seen in enumerate(self._answers.values()):
            at_an_edge |= marks[seen.system].intersection(seen.edges)
            for code in marks[seen.system].intersection(seen.parts):
                found_in[code].append(index)
        together: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for code in sorted(found_in.keys() - at_an_edge):
            together[tuple(found_in[code])].append(code)
        return {code: codes[0] for codes in together.values() if codes[1:] for code in codes}

    def _marks(self) -> dict[str, set[int]]:
        by_system: dict[str, dict[Hashable, list[_Seen]]] = defaultdict(lambda: defaultdict(list))
        for seen in self._answers.values():
            by_system[seen.system][seen.task].append(seen)
        candidates = {
            system: _repeated(list(tasks.values())) for system, tasks in by_system.items()
        }
        wanted = {code for repeated in candidates.values() for code in repeated}
        shares: dict[int, dict[str, float]] = defaultdict(dict)
        for system, tasks in by_system.items():
            counts = _count((seen.parts for seen in runs) for runs in tasks.values())
            for code in wanted & counts.keys():
                shares[code][system] = counts[code] / len(tasks)
        marks = {}
        for system, repeated in candidates.items():
            others = by_system.keys() - {system}
            # A vendor's habit is a mark among other vendors; among its own models, a model's is.
            rivals = {other for other in others if self._are_rivals(system, other)} or others
            marks[system] = {
                code
                for code, share in repeated.items()
                if rivals
                and all(shares[code][s] * RARER_BY <= share for s in rivals & shares[code].keys())
            }
        return marks

    def _are_rivals(self, system: str, other: str) -> bool:
        """Two models of one vendor share its habits, and would vouch for each other's name."""
        return self._book.families[system].isdisjoint(self._book.families[other])


def _repeated(tasks: list[list[_Seen]]) -> dict[int, float]:
    """What a system says in many of its tasks, with their share."""
    anywhere = _count((seen.parts for seen in runs) for runs in tasks)
    at_an_edge = _count((seen.edges for seen in runs) for runs in tasks)
    return {
        code: count / len(tasks)
        for code, count in anywhere.items()
        if count >= FEWEST_TASKS
        and (
            count >= SHARE_ELSEWHERE * len(tasks)
            or at_an_edge[code] >= max(FEWEST_TASKS, SHARE_AT_AN_EDGE * len(tasks))
        )
    }


def _count(tasks: Iterable[Iterable[Iterable[int]]]) -> Counter[int]:
    """In how many tasks each is found: several runs of one task count once."""
    counts = Counter[int]()
    for runs in tasks:
        counts.update(set[int]().union(*runs))
    return counts
