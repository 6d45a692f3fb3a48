"""The tables of closed questions, retrieval and mandatory sources. See docs/closed.md."""

from django.utils.translation import gettext_lazy as _

from comparisons.closed.scores import ClosedScores
from comparisons.engine.figures import tables
from comparisons.engine.records import NORMS, REJECT
from comparisons.engine.scoring.retrieval import USUAL_DEPTH, measures_at
from comparisons.engine.stats.tables import Rows, yes_no
from comparisons.judging.interview import FULL, can_be_put, prompt_for
from comparisons.judging.material import documents_left_out
from comparisons.results.exports.declaring import Export
from comparisons.results.figures import Results


def closed_table(results: Results) -> Rows:
    """Systems × tracks, or × the values of another tag."""
    found = ClosedScores(results)
    boards = found.boards()
    ends = {"": "value", "_low": "low", "_high": "high", "_tasks": "tasks"}
    ends |= {"_least": "least", "_most": "most"}
    yield ("system", "scorer", "condition", *((v or "all") + end for end in ends for v in boards))
    for system in boards.get("", ()):
        means = [board[system]["accuracy"] for board in boards.values()]
        cells = (getattr(mean, part) for part in ends.values() for mean in means)
        yield (system or "(trivial baseline)", found.scorer, found.condition or "closed", *cells)


def closed_scores(results: Results) -> Rows:
    found = ClosedScores(results)
    return tables.summary(found.marks, found.scorer)


def closed_answers(results: Results) -> Rows:
    yield (
        "task_id",
        "system",
        "run",
        "condition",
        "answer_type",
        "gold",
        "answer",
        "score",
        "status",
        "read_as",
        "upstream_score",
        "differ",
        "most",
    )
    marks = ClosedScores(results).marks
    for answer in marks.closed:
        gold = marks.golds[answer.task]
        upstream = marks.reading(answer, "upstream").score
        score, said, status, most, _doubt = marks.reading(answer, "corrected")
        yield (
            *answer[:4],
            gold.type,
            gold.text,
            answer.text,
            score,
            status,
            "; ".join(said),
            upstream,
            yes_no(abs(score - upstream) > 1e-9),
            most,
        )


def prompts(results: Results) -> Rows:
    """To put to a system by hand. Filled in, it can be uploaded as it is."""
    leaves_out = results.round.tasks.filter(documents__is_readable=False).exists()
    more = ["documents_left_out"] if leaves_out else []
    yield ("task_id", "condition", "prompt_text", "answer", *more)
    golds = ClosedScores(results).marks.golds
    tasks = results.round.tasks.filter(is_excluded=False)
    for condition in (FULL, *NORMS, REJECT):
        for task in tasks.order_by("pk"):
            gold = golds.get(task.key)
            if results.covers(task.key, condition) and can_be_put(task, condition, gold):
                left_out = ["; ".join(documents_left_out(task))] if leaves_out else []
                yield (task.key, condition, prompt_for(task, condition, gold), None, *left_out)


def retrieval(results: Results) -> Rows:
    names = measures_at(USUAL_DEPTH)
    yield ("task_id", "system", "run", "condition", "retrieved", *names)
    for answer, values in ClosedScores(results).marks.rankings:
        yield (*answer[:4], len(answer.retrieved_ids), *(values[name] for name in names))


def sources(results: Results) -> Rows:
    yield ("task_id", "system", "run", "condition", "status", "source", "cited")
    marks = ClosedScores(results).marks
    for answer, cited in marks.citings:
        for source, found in zip(marks.sources[answer.task], cited, strict=True):
            is_cited = yes_no(found.score == 1) if found.most is None else found.status
            yield (*answer[:4], answer.status, source.name, is_cited)


def has_questions(results: Results) -> bool:
    return bool(results.task_kinds.closed)


def has_retrieval(results: Results) -> bool:
    return bool(results.task_kinds.retrieval)


def has_sources(results: Results) -> bool:
    return bool(results.task_kinds.sources)


def _has_any(results: Results) -> bool:
    return results.task_kinds.are_scored_by_rules


EXPORTS = (
    Export(
        name="closed_table",
        title=_("Closed questions: products by tracks"),
        make=closed_table,
        applies=has_questions,
    ),
    Export(
        name="closed_scores",
        title=_("Every figure that needs no lawyer, by condition and kind of task"),
        make=closed_scores,
        applies=_has_any,
    ),
    Export(
        name="closed_answers",
        title=_("Each reply to a closed question, by both scorers"),
        make=closed_answers,
        applies=has_questions,
        is_in_workbook=False,
        holds_tasks=True,
    ),
    Export(
        name="prompts",
        title=_("Each task's prompt under each condition"),
        make=prompts,
        applies=has_questions,
        is_sealed=False,
        is_in_workbook=False,
        holds_tasks=True,
    ),
    Export(
        name="retrieval",
        title=_("Each ranking's figures"),
        make=retrieval,
        applies=has_retrieval,
    ),
    Export(
        name="sources",
        title=_("Which answer cites which mandatory source"),
        make=sources,
        applies=has_sources,
    ),
)
