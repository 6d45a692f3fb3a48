"""What the memo says of its own limits: its cautions, what was not tested, and the method."""

import re
from collections.abc import Iterator

import numpy as np
from django.utils.translation import gettext as _

from comparisons.engine.tag_sets import SCENARIO, TAG_SETS
from comparisons.memo.weighing import rated_systems
from comparisons.models import Grade, Round
from comparisons.models.queue import COUNTED_SEATS
from comparisons.results.disputes import open_disputes
from comparisons.results.figures import Results
from comparisons.results.findings import how_sure
from comparisons.results.frame import sighted_raters
from comparisons.results.kinds_of_work import OTHER, kinds_of_work
from comparisons.results.outcomes import Outcomes, percent
from comparisons.results.spending import spending_of, tasks_answered
from comparisons.studies.votes import originals_of
from comparisons.vault.models import System
from comparisons.vault.trials import Collector, Memo

NEARLY_ALL = 0.9  # of the tasks


def cautions(outcomes: Outcomes) -> Iterator[str]:
    """What a reader must know before they read any figure."""
    results = outcomes.results
    round = results.round
    if round.study.is_sample:
        yield _(
            "This is a sample. Its products and answers are made up, and its earlier votes are "
            "simulated."
        )
    if round.state == Round.State.OPEN:
        yield _("This is a draft: the study is still open, so its figures may change.")
    if round.is_from_elsewhere:
        yield (
            _(
                "These judgments were collected elsewhere. Blindbench cannot vouch that they were "
                "blind or independent."
            )
            + " "
            + _("Nor can it vouch that those who gave them are lawyers.")
        )
    if count := sighted_raters(round).count():
        yield _("Not every vote was blind. Lawyers who could see who wrote what: %d.") % count
    (answered, tasks) = tasks_answered(round)
    for system in rated_systems(outcomes):
        if answered[system] < NEARLY_ALL * tasks:
            only = _(
                "%(system)s answered only %(count)d of the %(tasks)d tasks, and is judged on "
                "those alone."
            )
            yield only % {"system": system, "count": answered[system], "tasks": tasks}


def not_tested(outcomes: Outcomes, memo: Memo) -> Iterator[str]:
    results = outcomes.results
    systems = rated_systems(outcomes)
    tested = {
        kind.key
        for kind in kinds_of_work(results.round)
        if any(outcomes.of(system, kind.tasks).share is not None for system in systems)
    }
    # Where some tasks have no kind, only the organiser's own list says what is lacking.
    is_sorted = tested and OTHER not in tested
    wanted = [term.label for term in TAG_SETS[SCENARIO]] if is_sorted else memo.kinds_wanted
    if lacking := [_(label).lower() for label in wanted if label not in tested]:
        yield _("No rated task was tagged as this kind of work: %s.") % ", ".join(lacking)
    if unrated := [system for system in outcomes.systems if system not in systems]:
        yield _("These have no rated answer: %s.") % ", ".join(unrated)
    spending = spending_of(results)
    if failed := [f"{s} ({spending[s].failures})" for s in systems if spending[s].failures]:
        said = _("Tries that ended in an error were not rated, and lower no result: %s.")
        yield said % ", ".join(failed)
    if System.Kind.LAWYER not in map(results.classes.get, systems):
        yield _("The products were not compared with a lawyer's own work.")
    if count := results.round.tasks.filter(is_excluded=False).exclude(starter="").count():
        starters = _(
            "Tasks that began as public starter tasks, and not as the firm's own matters: %d. A "
            "model wrote those, with invented law, so they do not test knowledge of real law."
        )
        yield starters % count
    yield _("Security, confidentiality, contract terms, support and ease of use were not tested.")
    yield _later_versions(results.round)


def _later_versions(round: Round) -> str:
    moments = originals_of(round).values_list("answered_at", flat=True)
    days = [moment[:10] for moment in moments if re.match(r"\d{4}-\d\d-\d\d", moment)]
    said = _("Products change, and later versions were not tested.")
    if not days or len(days) < len(moments):
        return said
    period = " – ".join(dict.fromkeys([min(days), max(days)]))
    return f"{said} " + _("The answers date from: %s.") % period


def method(outcomes: Outcomes) -> str:
    results = outcomes.results
    round = results.round
    said = []
    if Collector.objects.filter(round=round, answers__times_imported__gt=0).exists():
        said.append(_("Collectors put the same tasks to the products by hand."))
    if len(results.votes):
        said += _of_pairs(results)
    collected = Collector.objects.filter(round=round).exclude(email="").values("email")
    if count := round.raters.filter(email__in=collected, is_excluded=False).count():
        both = _("Lawyers who were also collectors, and were not given their own answers: %d.")
        said.append(both % count)
    graders = Grade.objects.filter(grading__round=round, kind__in=COUNTED_SEATS).values("rater")
    if count := graders.distinct().count():
        graded = _("Lawyers who graded single answers against rubrics or scales: %d.") % count
        said += [graded, _("Scores speak only for this study's lawyers, on tasks like these.")]
    if results.task_kinds.closed:
        said.append(_("Closed questions were scored against their right answers."))
    if count := round.exclusions.filter(lifted_at=None).count():
        said.append(_("Lawyers or tasks that were excluded, on the record: %d.") % count)
    is_unfinished = results.is_unfinished or results.are_gradings_unfinished
    said.append(how_sure(is_unfinished, round.state == Round.State.OPEN))
    return " ".join([*said, _("“Not proven” does not mean equal.")])


def _of_pairs(results: Results) -> Iterator[str]:
    round = results.round
    if not round.is_from_elsewhere:
        yield _(
            "Lawyers compared two answers at a time, with whatever named the vendors removed, and "
            "said which was better."
        )
    counts = {"tasks": results.task_count, "pairs": len(np.unique(results.votes.comparison))}
    yield _("Pairs rated: %(pairs)d. Tasks: %(tasks)d.") % counts
    if lawyers := results.ranking.data.lawyers:
        yield _("Lawyers: %d.") % lawyers
    agreement = results.agreement["raw_agreement"]
    if agreement.value is None:
        yield _("No pair had two independent votes, so agreement was not measured.")
        return
    seconded = _(
        "Pairs with a second opinion: %(pairs)d. On these, two lawyers agreed in %(share)s."
    )
    yield seconded % {"pairs": agreement.comparisons, "share": percent(agreement.value)}
    if len(results.votes.of_kind("escalation")):
        yield _("Disputes went to a third lawyer.")
    if count := len(open_disputes(round).intersection(results.votes.comparison.tolist())):
        yield _("Disputes that were not settled, and count as halfway: %d.") % count
