"""The tables of a study's judges and calls. docs/judges.md lists their columns."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext_lazy as _

from comparisons.engine.scoring.rag import METRICS
from comparisons.engine.spreadsheet import Cell
from comparisons.engine.stats.means import Mean
from comparisons.engine.stats.tables import RANKING_COLUMNS, Rows, ranking_rows, when, yes_no
from comparisons.judges.judged_round import JudgedRound
from comparisons.judges.rag import RagResults, Spread
from comparisons.judges.results import JudgedResults, JudgedScores
from comparisons.judges.validation import Check, checks_of
from comparisons.judging.verdicts import pair_of
from comparisons.models import Measurement, Round
from comparisons.results.exports.declaring import Export
from comparisons.results.figures import Results
from comparisons.studies.votes import originals_of
from comparisons.vault.models import Call, Run

BY = ("by_model", "validation")
DECIDED = "(as decided)"
OF_MEAN = ("value", "low", "high", "tasks", "cases", "p_value", "note")


def _told(mean: Mean) -> list[Cell]:
    return [*mean[:4], mean.answers or None, mean.p_value, mean.note]


def _each_result(
    results: Results, kinds: tuple[str, ...]
) -> Iterator[tuple[JudgedResults, list[Cell]]]:
    """The decided result and each judge's own, with who gave it and their record."""
    judged_round = JudgedRound(results.round)
    statuses = {
        judge: [
            f"{judge.name}, {c.kind}: {c.status}"
            for c in checks_of(judged_round, judge.version)
            if c.kind in kinds
        ]
        for judge in judged_round.judges
    }
    for only in [*[None] * judged_round.round.is_judged, *judged_round.judges]:
        judged = JudgedResults(judged_round, only, results.scope)
        validation = "; ".join(status for judge in judged.judges for status in statuses[judge])
        yield judged, [only.name if only else DECIDED, validation]


def judge_rankings(results: Results) -> Rows:
    yield (*BY, *RANKING_COLUMNS)
    for judged, by in _each_result(results, ("pairs",)):
        if judged.verdicts:
            yield from (
                (*by, *row) for row in list(ranking_rows(judged.ranking, judged.unranked))[1:]
            )


def judge_scores(results: Results) -> Rows:
    yield (*BY, "measure", "system", "opponent", *OF_MEAN)
    for judged, by in _each_result(results, ("criteria", "scales")):
        scores = JudgedScores(judged)
        for measure in scores.board.measures if not scores.is_too_thin else ():
            means = scores.board[measure]
            yield from ((*by, measure, s, None, *_told(means.of(s))) for s in scores.systems)
            for pair, gap in means.differences().items():
                yield from [(*by, measure, *pair, *_told(gap))] * (pair[0] < pair[1])


def figures_of(check: Check) -> dict[str, Mean]:
    left_out = check.left_out
    return {
        "agreement": check.agreement,
        "left_out_judge": left_out.judge,
        "left_out_lawyer": left_out.lawyer,
        "left_out_gap": left_out.gap,
        "kappa": check.kappa,
        **check.precision_and_recall,
        "rank_correlation": check.correlation,
        **(
            {"flips": check.flips, "longer_wins": check.longer_wins}
            if check.kind == "pairs"
            else {}
        ),
        **check.biases,
    }


def judge_validation(results: Results) -> Rows:
    yield ("by_model", "version", "work", "part", "validation", "statistic", "against", *OF_MEAN)
    judged_round = JudgedRound(results.round)
    for version in (v for judge in judged_round.judges for v in judge.versions.order_by("number")):
        for check in checks_of(judged_round, version):
            head = (check.judge.name, version.number, check.kind, check.part, check.status)
            yield from (
                (*head, name, None, *_told(mean)) for name, mean in figures_of(check).items()
            )
            for other, both in check.with_judges.items():
                for name, mean in zip(("agreement", "kappa"), both, strict=True):
                    yield (*head, name, other, *_told(mean))
            for failure, count in sorted(check.failures.items()):
                yield (*head, f"failed:{failure}", None, *_told(Mean(count)))


def _places(round: Round) -> dict[Any, Any]:
    rows = originals_of(round).values_list("pk", "task__key", "condition", "system__name", "run")
    return {row[0]: row[1:] for row in rows}


def judgments(results: Results) -> Rows:
    """Of every version, each with all that it depended on."""
    yield (
        "by_model",
        "version",
        "task_id",
        "condition",
        "shown_first",
        "run",
        "shown_second",
        "its_run",
        "item",
        "said",
        "flip",
        "failure",
        "void",
        "quote",
        "reasoning",
        "model",
        "endpoint",
        "temperature",
        "max_tokens",
        "judged_at",
        "raw",
    )
    judged_round = JudgedRound(results.round)
    places = _places(results.round)
    for version in (v for judge in judged_round.judges for v in judge.versions.order_by("number")):
        pairs = judged_round.said_by(version).pairs
        for row in (
            version.judgments.filter(answer__round=judged_round.round).order_by("pk").iterator()
        ):
            if not results.covers(*places[row.answer_id][:2]):
                continue
            pair = pairs.get(pair_of(row.answer_id, row.other_id)) if row.other_id else None
            has_both = pair is not None and pair.lean is not None and not row.is_void
            yield (
                version.judge.name,
                version.number,
                *places[row.answer_id],
                *(places[row.other_id][2:] if row.other_id else (None, None)),
                row.item,
                None if row.failure else row.outcome or row.value,
                yes_no(pair.is_flip) if pair and has_both else None,
                row.failure,
                yes_no(row.is_void),
                row.quote,
                row.reasoning,
                row.model,
                version.endpoint,
                version.temperature,
                version.max_tokens or None,
                when(row.created_at),
                row.raw,
            )


def judge_prompts(results: Results) -> Rows:
    yield ("by_model", "version", "model", "made_by", "made_at", "name", "text")
    for judge in results.round.judges.order_by("pk"):
        for v in judge.versions.order_by("number"):
            for name, text in (*sorted(v.prompts.items()), ("guidelines", v.guidelines)):
                yield from [
                    (judge.name, v.number, v.model, v.by, when(v.created_at), name, text)
                ] * bool(text)


def rag_scores(results: Results) -> Rows:
    yield (
        "by_model",
        "measure",
        "system",
        "against",
        "tag",
        "tag_value",
        *OF_MEAN,
        *Spread._fields,
    )
    no_spread = [None] * len(Spread._fields)
    for judge in results.round.judges.order_by("pk"):
        found = RagResults(results, judge)
        for metric in METRICS if found.answers else ():
            for tag, tasks in [(None, None), *found.slices()]:
                means = found.means(metric, tasks)
                for system in found.systems:
                    spread = None if tag else found.spread(metric, system)
                    head = (judge.name, metric, system, None, *(tag or (None, None)))
                    yield (*head, *_told(means.of(system)), *(spread or no_spread))
        for (one, other), mean in found.correlations.items() if found.answers else ():
            yield (
                judge.name,
                f"correlation:{one}",
                None,
                other,
                None,
                None,
                *_told(mean),
                *no_spread,
            )


def _measurements(results: Results) -> Iterator[tuple[list[Cell], Measurement]]:
    places = _places(results.round)
    for judge in results.round.judges.order_by("pk"):
        for row in judge.version.measured.defer("raw").order_by("pk").iterator():
            if row.answer_id in places and results.covers(*places[row.answer_id][:2]):
                yield [judge.name, judge.version.number, *places[row.answer_id], row.metric], row


_OF_MEASUREMENT = ("by_model", "version", "task_id", "condition", "system", "run", "measure")


def rag_answers(results: Results) -> Rows:
    yield (*_OF_MEASUREMENT, "value", "failure", "lacks", "model", "embedding_model")
    for head, row in _measurements(results):
        yield (*head, row.value, row.failure, row.lacks, row.model, row.embedding_model)


def rag_statements(results: Results) -> Rows:
    yield (*_OF_MEASUREMENT, "of", "text", "said", "cosine", "reasoning")
    for head, row in _measurements(results):
        for line in row.lines:
            said = yes_no(line["yes"]) if "yes" in line else None
            yield (*head, line["of"], line.get("text"), said, line.get("cosine"), line.get("why"))


def calls(results: Results) -> Rows:
    fields = ("about", "endpoint", "model", "failure", "tokens_in", "tokens_out", "cost", "seconds")
    yield ("run", "purpose", "for", *fields, "made_at")
    rows = Call.objects.filter(run__round=results.round).order_by("pk")
    for *cells, at in rows.values_list(
        "run", "run__kind", "run__subject", *fields, "made_at"
    ).iterator():
        yield (*cells, when(at))


def has_judges(results: Results) -> bool:
    return results.round.judges.exists()


def _has_rag(results: Results) -> bool:
    return Measurement.objects.filter(version__judge__round=results.round).exists()


def _has_calls(results: Results) -> bool:
    return Run.objects.filter(round=results.round).exists()


EXPORTS = (
    Export(
        name="judge_rankings",
        title=_("The ranking by each model judge, and as decided"),
        make=judge_rankings,
        applies=has_judges,
    ),
    Export(
        name="judge_scores",
        title=_("The scores by each model judge, and as decided"),
        make=judge_scores,
        applies=has_judges,
    ),
    Export(
        name="judge_validation",
        title=_("Each judge's record against the lawyers and the other judges"),
        make=judge_validation,
        applies=has_judges,
        is_narrowed=False,
    ),
    Export(
        name="judgments",
        title=_("Every verdict of a model, with its reasoning and its raw reply"),
        make=judgments,
        applies=has_judges,
        is_in_workbook=False,
    ),
    Export(
        name="judge_prompts",
        title=_("Every version of each judge's prompts"),
        make=judge_prompts,
        applies=has_judges,
        is_sealed=False,
        is_narrowed=False,
        is_in_workbook=False,
    ),
    Export(
        name="rag_scores",
        title=_("RAG metrics by product and kind of task, with their spread and correlations"),
        make=rag_scores,
        applies=_has_rag,
    ),
    Export(
        name="rag_answers",
        title=_("Each answer's RAG metrics"),
        make=rag_answers,
        applies=_has_rag,
    ),
    Export(
        name="rag_statements",
        title=_("A model's verdict on each statement and passage"),
        make=rag_statements,
        applies=_has_rag,
    ),
    Export(
        name="calls",
        title=_("Every call to a model, with its tokens, cost and any error"),
        make=calls,
        applies=_has_calls,
        is_sealed=False,
        is_narrowed=False,
    ),
)
