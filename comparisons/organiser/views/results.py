"""The results page and its downloads."""

from itertools import chain

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse

from comparisons.models import Study
from comparisons.organiser.access import organiser_view
from comparisons.organiser.findings import agreement_lines, finding
from comparisons.organiser.plots import interval_plots
from comparisons.organiser.stages import study_page
from comparisons.spreadsheet import csv_lines
from comparisons.stats.agreement import measure_agreement
from comparisons.studies.exports import TABLES
from comparisons.studies.progress import progress_of
from comparisons.studies.results import guess_report, standings_of
from comparisons.studies.votes import tallies_of


@organiser_view
def results(request: HttpRequest, study: Study) -> HttpResponse:
    context: dict[str, object] = {}
    if tallies := tallies_of(study):
        standings = standings_of(study, tallies)
        context = {
            "standings": standings,
            "finding": finding(standings),
            "plots": interval_plots(standings),
            "agreement": agreement_lines(measure_agreement(tallies)),
            "guessing": guess_report(study, standings),
            "rated": len(tallies),
            "tasks": len({tally.pair.task_id for tally in tallies}),
            "progress": progress_of(study.current_round),
        }
    return study_page(request, study, "results", "results", context)


@organiser_view
def download(request: HttpRequest, study: Study, kind: str) -> StreamingHttpResponse:
    if kind not in TABLES:
        raise Http404
    return StreamingHttpResponse(
        chain(
            ["\ufeff"], csv_lines(TABLES[kind](study))
        ),  # without the mark, Excel garbles Russian
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{kind}.csv"'},
    )
