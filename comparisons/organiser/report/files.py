"""A round's record as files, for the command line and for downloads."""

from collections.abc import Callable
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import translation

from comparisons.models import Publication, Study
from comparisons.organiser.report.writing import write_report
from comparisons.studies.record.publishing import report_of, title_in
from comparisons.studies.record.snapshots import (
    current_bundle,
    current_snapshot,
    private_file,
    protocol_file,
)

STYLES = ("css/site.css", "css/organiser.css", "css/report.css")


def body_of(pages: dict[str, str]) -> str:
    return pages.get(translation.get_language() or "en", pages["en"])


def as_one_file(publication: Publication) -> bytes:
    """It needs no server, no script and no other file."""
    styles = "\n".join(Path(str(finders.find(name))).read_text(encoding="utf-8") for name in STYLES)
    context = {"body": body_of(publication.pages), "title": publication.title, "styles": styles}
    return render_to_string("report/file.html", context).encode()


def _report(study: Study) -> bytes:
    if snapshot := current_snapshot(study):
        return as_one_file(report_of(study, snapshot, "", write_report))
    bundle = current_bundle(study)
    return as_one_file(Publication(pages=write_report(bundle), title=title_in(bundle)))


FILES: dict[str, tuple[str, Callable[[Study], bytes]]] = {
    "bundle": ("bundle.zip", current_bundle),
    "report": ("report.html", _report),
    "protocol": ("protocol.json", protocol_file),
    "private": ("private.json", private_file),
}
