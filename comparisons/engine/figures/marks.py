"""Each answer's score on closed questions, retrieval and mandatory sources."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from comparisons.engine.records import NORMS, REJECT, TaskRecord
from comparisons.engine.scoring.closed.gold import CLASSES, Gold, Reading, golds_of, unsure
from comparisons.engine.scoring.closed.marking import FAILED, MISSING, mark
from comparisons.engine.scoring.closed.tools import NO_TOOL
from comparisons.engine.scoring.retrieval import DEPTHS, USUAL_DEPTH, measure_ranking, measures_at
from comparisons.engine.scoring.sources import Source, cited, sources_from
from comparisons.engine.stats.means import Score
from comparisons.engine.turns import split_turns

BASELINE = ""  # stands for a system's name
# The published measures that wait for no lawyer, so that no look at them is an early one.
BY_RULE = ("accuracy", *measures_at(USUAL_DEPTH), "sources_cited", "all_sources_cited")
NO_LABEL = "—"
_PLAIN = ("closed", "full", "закрытое")  # other names of the condition that has none


class Given(NamedTuple):
    task: str
    system: str
    run: int = 1
    condition: str = ""
    text: str = ""
    status: str = "missing"
    retrieved_ids: Sequence[str] = ()
    pk: Any = None  # if it is in a study


class Marked(NamedTuple):
    """All that the figures need of one answer to a closed question."""

    task: str
    system: str
    run: int
    condition: str
    family: str
    right: tuple[str, ...]  # its classes, if it has any
    said: tuple[str, ...]
    score: float
    status: str
    most: float | None = None  # while it is undecided


def reply_key(answer: Given, gold: Gold) -> str:
    """A ruling covers the same reply from anyone, and lapses when what it was about changes."""
    asked = (gold.question, gold.text, *gold.choices, "", *gold.accept, str(gold.tolerance))
    return _digest(answer.task, *asked, " ".join(answer.text.split()))


def source_key(answer: Given, source: Source) -> str:
    return _digest(answer.task, source.name, "", answer.text)


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def condition_of(name: str) -> str:
    folded = name.casefold()
    return "" if folded in _PLAIN else folded if folded in (*NORMS, REJECT) else name


def applies(condition: str, task: object, gold: Gold | None) -> bool:
    """A task is never passed off as being under a condition whose text it lacks."""
    if condition == REJECT:
        return gold is not None and gold.type != "tool_call"
    return condition not in NORMS or bool(getattr(task, NORMS[condition]))


class Marks:
    """`systems` are scored even if they gave no answer at all."""

    def __init__(
        self,
        tasks: Iterable[TaskRecord],
        answers: Iterable[Given],
        systems: Collection[str] = (),
        left_out: Collection[str] = (),
    ) -> None:
        every = list(tasks)
        golds, self.faults = golds_of(every)  # a type is inferred from all, whatever is left out
        self.tasks = {task.task_id: task for task in every if task.task_id not in left_out}
        self.golds = {key: gold for key, gold in golds.items() if key in self.tasks}
        self.answers = [
            a._replace(condition=condition_of(a.condition)) for a in answers if a.task in self.tasks
        ]
        self.systems = systems
        self.rulings: dict[str, float] = {}  # by `reply_key` and `source_key`

    def reading(self, answer: Given, scorer: str) -> Reading:
        gold = self.golds[answer.task]
        if answer.status == "failed":
            return FAILED if scorer == "corrected" else FAILED._replace(most=None)
        if answer.status == "refused" and not answer.text:
            return Reading(0.0, status="abstained")
        ruling = self.rulings.get(reply_key(answer, gold)) if self.rulings else None
        if ruling is not None and scorer == "corrected" and answer.system != BASELINE:
            return Reading(ruling, _said_as_ruled(gold, answer.text, ruling), "ruled")
        return mark(gold, answer.text, scorer) if answer.text else MISSING

    @cached_property
    def closed(self) -> list[Given]:
        """With a place for each that is missing, under each condition that its system has met."""
        known = [key for key, gold in self.golds.items() if gold.is_known]
        not_put = set(self.not_put)
        put = dict.fromkeys(key for key in known if key not in not_put)
        return self._with_gaps(put, self.answers, self.systems)

    @cached_property
    def not_put(self) -> list[str]:
        """The closed questions that no system answered. The others are then the part scored."""
        answered = {answer.task for answer in self.answers}
        return [key for key, gold in self.golds.items() if gold.is_known and key not in answered]

    def _with_gaps(
        self, tasks: Collection[str], answers: Iterable[Given], systems: Collection[str] = ()
    ) -> list[Given]:
        def fits(task: str, condition: str) -> bool:
            return applies(condition, self.tasks[task], self.golds.get(task))

        given = [a for a in answers if a.task in tasks and fits(a.task, a.condition)]
        met: dict[tuple[str, str], set[str]] = {(system, ""): set() for system in systems}
        for answer in given:
            met.setdefault((answer.system, answer.condition), set()).add(answer.task)
        return given + [
            Given(task, system, condition=condition)
            for (system, condition), answered in met.items()
            for task in tasks
            if task not in answered and fits(task, condition)
        ]

    @cached_property
    def constants(self) -> dict[str, str]:
        """The trivial baseline: the commonest right answer of each family, given every time."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for gold in map(self.golds.__getitem__, {answer.task for answer in self.closed}):
            text = gold.values[0] if gold.type == "multiple_choice" else gold.text
            is_no_tool = gold.type == "tool_call" and not json.loads(text)["tool"]
            counts[gold.family][NO_TOOL if is_no_tool else text] += 1
        return {family: min(c, key=lambda text: (-c[text], text)) for family, c in counts.items()}

    def marked(self, scorer: str) -> Iterator[Marked]:
        """The baseline's are among them."""
        places = dict.fromkeys((answer.task, answer.condition) for answer in self.closed)
        constant = (
            Given(task, BASELINE, 1, condition, self.constants[self.golds[task].family], "answered")
            for task, condition in places
        )
        for answer in (*self.closed, *constant):
            gold = self.golds[answer.task]
            score, said, status, most, _doubt = self.reading(answer, scorer)
            if answer.system == BASELINE:
                most = None  # it is some other question's right answer, and no paraphrase
            right = (gold.values or (NO_LABEL,)) if gold.type in CLASSES else ()
            if gold.type == "multi_label" and status == "read":
                said = said or (NO_LABEL,)
            yield Marked(
                *answer[:4], gold.family, right, said if right else (), score, status, most
            )

    @cached_property
    def rankings(self) -> list[tuple[Given, dict[str, float]]]:
        labels = {key: task.relevant_ids for key, task in self.tasks.items()}
        judged = {key: each for key, each in labels.items() if any(v > 0 for v in each.values())}
        retrievers = {answer.system for answer in self.answers if answer.retrieved_ids}
        answers = self._with_gaps(judged, (a for a in self.answers if a.system in retrievers))
        return [(a, measure_ranking(a.retrieved_ids, judged[a.task], DEPTHS)) for a in answers]

    @cached_property
    def sources(self) -> dict[str, list[Source]]:
        found = {key: sources_from(task.mandatory_sources) for key, task in self.tasks.items()}
        return {key: sources for key, sources in found.items() if sources}

    @cached_property
    def citings(self) -> list[tuple[Given, list[Reading]]]:
        """On the text as the system gave it: blinding may have taken out a link or a name."""
        answers = self._with_gaps(self.sources, (a for a in self.answers if a.status != "no_text"))
        return [(answer, list(self._sources_in(answer))) for answer in answers]

    def _sources_in(self, answer: Given) -> Iterator[Reading]:
        sources = self.sources[answer.task]
        for source, found in zip(sources, cited(sources, own_words(answer)), strict=True):
            ruling = self.rulings.get(source_key(answer, source)) if self.rulings else None
            if answer.status == "failed":
                yield FAILED
            elif ruling is not None:
                yield Reading(ruling, (found.passage,), "ruled")
            elif found.is_cited is None:
                yield unsure("source", (found.passage,))
            else:
                yield Reading(float(found.is_cited), (found.passage,))

    def other_scores(self) -> Mapping[str, list[Score]]:
        """Of retrieval and mandatory sources, by measure."""
        found = defaultdict(list)
        for answer, values in self.rankings:
            is_lost = answer.status == "failed" and not answer.retrieved_ids
            for measure, value in values.items():
                found[measure].append(score_of(answer, value, 1.0 if is_lost else value))
        for answer, readings in self.citings:
            least = [each.score for each in readings]
            most = [each.score if each.most is None else each.most for each in readings]
            found["sources_cited"].append(score_of(answer, fmean(least), fmean(most)))
            found["all_sources_cited"].append(score_of(answer, min(least), min(most)))
        return found


def _said_as_ruled(gold: Gold, reply: str, ruling: float) -> tuple[str, ...]:
    if ruling == 1 and gold.type in CLASSES:
        return gold.values
    # If a wrong answer is one of two, it is the other.
    said = {"yes", "no"} if gold.type == "binary" else set(mark(gold, reply).said)
    return tuple(sorted(said if 0 < ruling < 1 else said - set(gold.values)))


def score_of(answer: Given, least: float, most: float) -> Score:
    return Score(
        answer.system, answer.task, answer.condition, least, most if most > least else None
    )


def own_words(answer: Given) -> str:
    turns = split_turns(answer.text * (answer.status != "failed"))
    return "\n".join(turn.text for turn in turns if turn.role != "user")
