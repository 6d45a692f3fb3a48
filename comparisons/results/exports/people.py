"""The tables of who took part, and of what they did besides voting."""

from comparisons.engine.records import PROFILE_LISTS
from comparisons.engine.stats.raters import rater_figures, self_consistency
from comparisons.engine.stats.tables import Rows, when, yes_no
from comparisons.models import Skip
from comparisons.progress.counts import not_blind, raters_and_their_counts
from comparisons.results.figures import Results
from comparisons.studies import log


def raters(results: Results) -> Rows:
    yield (
        "rater_id",
        "email",
        "role",
        "votes",
        "median_seconds",
        "left_rate",
        "agreement",
        "flags",
        "excluded",
        "repeats",
        "self_consistency",
        "hours",
        *PROFILE_LISTS,
        "years",
        "blind",
        "grades",
    )
    figures = rater_figures(results.votes)
    repeats = self_consistency(results.all_votes)
    sighted = set(not_blind(results.round).values_list("pk", flat=True))
    is_from_elsewhere = results.round.is_from_elsewhere
    for rater in raters_and_their_counts(results.round):
        f = figures.get(rater.pseudonym)
        own = (
            (f.votes, f.median_seconds, f.left_rate, f.agreement, " ".join(f.flags))
            if f
            else (0, None, None, None, "")
        )
        role = "arbiter" if rater.is_arbiter else "rater"
        yield (
            rater.pseudonym,
            rater.email,
            role,
            *own,
            yes_no(rater.is_excluded),
            *repeats.get(rater.pseudonym, (0, None)),
            round(rater.hours, 2),
            *("; ".join(getattr(rater, field)) for field in PROFILE_LISTS),
            rater.years,
            None if is_from_elsewhere else yes_no(rater.pk not in sighted),
            rater.grade_count,
        )


def skips(results: Results) -> Rows:
    yield ("task_id", "rater_id", "why", "comment", "skipped_at", "ended_at")
    rows = Skip.objects.filter(rater__round=results.round).order_by("pk")
    fields = ("task__key", "rater__pseudonym", "why", "comment", "created_at", "ended_at")
    for *said, made, ended in rows.values_list(*fields):
        yield (*said, when(made), when(ended))


def exclusions(results: Results) -> Rows:
    yield ("rater_id", "task_id", "reason", "by", "excluded_at", "lifted_by", "lifted_at")
    for row in results.round.exclusions.select_related("rater", "task").order_by("pk"):
        yield (
            row.rater.pseudonym if row.rater else None,
            row.task.key if row.task else None,
            row.reason,
            row.by,
            when(row.created_at),
            row.lifted_by,
            when(row.lifted_at),
        )


def audit_log(results: Results) -> Rows:
    yield ("at", "by", "action", "detail")
    rows = log.entries_until_next(results.round).order_by("pk")
    for at, *rest in rows.values_list("created_at", "by", "action", "detail").iterator():
        yield (when(at), *rest)
