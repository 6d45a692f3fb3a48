"""How long a vote or a grade will take, going by how much there is to read.

It is a forecast for the time before lawyers have shown their own pace.
"""

from functools import lru_cache
from statistics import fmean

from django.db.models.functions import Left

from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.quotations.searching import words_in
from comparisons.engine.against_documents.redlines.revisions import revisions_in
from comparisons.engine.figures.planner import USUAL_SECONDS, WORDS_A_MINUTE, Pace, pace_for_reading
from comparisons.models import Document, Round
from comparisons.models.task_documents import task_documents
from comparisons.models.tasks import IS_OPEN, OF_OPEN_TASK
from comparisons.rating.shown_answers import documents_of

SAMPLE = 100  # answers. Their ids are random, so the first are a fair sample
# Both are assumed. A long document is looked into, and not read through.
MOST_DOCUMENT_WORDS = 1000
PAIRS_A_READING = 3  # of a task's documents


def expected_pace(round: Round) -> Pace:
    answers = round.answers.filter(OF_OPEN_TASK, task__is_excluded=False).exclude(html="")
    rows = answers.order_by("pk").values_list("task", "html", "task__html", "task__facts_html")
    sample = list(rows[:SAMPLE])
    of_documents = _document_words(round) / PAIRS_A_READING
    if not sample:
        return Pace(USUAL_SECONDS + 60 * of_documents / WORDS_A_MINUTE)
    documents = {
        task: task_documents(pk for pk, _name, _is_readable in documents_of(task))
        for task in {row[0] for row in sample}
    }
    return pace_for_reading(
        task_words=of_documents
        + fmean(_words(question + facts) for _task, _html, question, facts in sample),
        answer_words=fmean(_words_to_read(html, documents[task]) for task, html, *_rest in sample),
    )


def _document_words(round: Round) -> float:
    """That a lawyer reads of a usual task's documents."""
    tasks = round.tasks.filter(IS_OPEN, is_excluded=False).order_by("pk")[:SAMPLE]
    words = dict.fromkeys(tasks.values_list("pk", flat=True), 0)
    starts = Document.objects.filter(task__in=list(words)).values_list(
        "task", Left("html", 20 * MOST_DOCUMENT_WORDS)
    )
    for task, html in starts:
        words[task] += _words(html)
    return fmean(min(MOST_DOCUMENT_WORDS, count) for count in words.values()) if words else 0


def _words(html: str) -> int:
    return len(words_in(html).split())


@lru_cache(maxsize=SAMPLE)
def _words_to_read(html: str, documents: tuple[TaskDocument, ...]) -> int:
    """Of a redline, only the clauses that it changes or comments on."""
    revised = revisions_in(html, documents)
    count = _words(revised.rest)
    for lines in (*revised.redlines.values(), *(each for _first, each in revised.second_copies)):
        for line in (line for line in lines if line.is_changed or line.comments):
            count += sum(_words(comment) for comment in line.comments)
            texts = (p.new if p.old == p.new else f"{p.old} {p.new}" for p in line.pieces)
            count += sum(len(text.split()) for text in texts)
    return count
