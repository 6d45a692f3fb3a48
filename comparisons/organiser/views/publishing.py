"""A round's snapshots, its reports for everyone and for each vendor, and their files."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotators.invitations import address_for_links
from comparisons.models import Publication, Study
from comparisons.organiser.access import (
    author,
    even_if_archived,
    log_export,
    organiser_view,
    refusals_shown,
)
from comparisons.organiser.report.files import FILES, as_one_file
from comparisons.organiser.report.writing import write_report
from comparisons.organiser.results_pages import choose_round, results_for, results_page
from comparisons.organiser.views.downloads import as_attachment
from comparisons.studies.record.protocol import shared_tags, unexplained
from comparisons.studies.record.publishing import report_of, set_public, systems_in
from comparisons.studies.record.snapshots import code_names, current_snapshot, snapshots_of


def _chosen(request: HttpRequest, study: Study) -> Publication:
    given = request.POST or request.GET
    for snapshot in snapshots_of(study.current_round):
        if str(snapshot.number) == given.get("snapshot"):
            return report_of(
                study, snapshot, given.get("vendor", "").replace("\x00", ""), write_report
            )
    raise Http404


@even_if_archived  # so that a page can still be taken down
def report(request: HttpRequest, study: Study) -> HttpResponse:
    with refusals_shown(request):
        results = results_for(request, study, names_no_winner=True)
        round = study.current_round
        if "snapshot" in request.POST:
            set_public(study, _chosen(request, study), "show" in request.POST, author(request))
            return redirect(request.get_full_path())
        latest, pages = (
            current_snapshot(study),
            round.publications.filter(is_public=True).exclude(snapshot=0),
        )
        context = {
            "latest": latest,
            "snapshots": snapshots_of(round).reverse(),
            "public": list(pages.defer("bundle", "pages").order_by("-snapshot", "vendor")),
            "is_public": latest and pages.filter(snapshot=latest.number, vendor="").exists(),
            "address": address_for_links(),
            "vendors": systems_in(latest) if latest else [],
            "codes": code_names(study).items() if latest else (),
            "tags_out": sorted(t for t in shared_tags(study) if t[0] not in round.private_tags),
            "unexplained": unexplained(round).count(),
            "is_last": not study.rounds.filter(number__gt=round.number).exists(),
        }
        return results_page(request, results, "report", "report", context)
    return redirect("report", study.slug)


@organiser_view
def file(request: HttpRequest, study: Study, file: str) -> HttpResponse:
    if file not in FILES:
        raise Http404
    choose_round(request, study)
    name, make = FILES[file]
    if "snapshot" in request.GET and file in ("bundle", "report"):
        found = _chosen(request, study)
        data = bytes(found.bundle) if file == "bundle" else as_one_file(found)
    else:
        data = make(study)
    log_export(request, study, name)
    return as_attachment(data, name)
