"""The pages that outsiders may be given: a protocol, and reports."""

import json
from collections.abc import Callable

from django.db import transaction
from django.utils.translation import gettext as _

from comparisons.errors import Refusal
from comparisons.figures.bundle.files import read_table, unzipped
from comparisons.models import Publication, Study
from comparisons.studies import log
from comparisons.studies.record.snapshots import protocol_file, snapshots_of, vendors_bundle
from comparisons.vault.records import Snapshot


def report_of(
    study: Study, snapshot: Snapshot, vendor: str, write: Callable[[bytes], dict[str, str]]
) -> Publication:
    """Written from its bundle on first use, and then kept as it is."""
    place = {"snapshot": snapshot.number, "vendor": vendor}
    if found := snapshot.round.publications.filter(**place).first():
        return found
    if vendor and vendor not in systems_in(snapshot):
        raise Refusal(_("That system is not in this snapshot."))
    bundle = vendors_bundle(study, snapshot, vendor) if vendor else bytes(snapshot.bundle)
    is_old = snapshots_of(snapshot.round).filter(number__gt=snapshot.number).exists()
    made = {
        "bundle": bundle,
        "pages": write(bundle),
        "is_superseded": is_old,
        "title": title_in(bundle),
    }
    return snapshot.round.publications.get_or_create(**place, defaults=made)[0]


def title_in(bundle: bytes) -> str:
    return str(json.loads(unzipped(bundle)["about.json"])["title"])


def systems_in(snapshot: Snapshot) -> list[str]:
    return [
        row["system"]
        for row in read_table(unzipped(bytes(snapshot.contents)).get("systems.csv", b""))
    ]


def protocol_page(study: Study) -> Publication:
    pages, made = study.current_round.publications, {"bundle": protocol_file(study)}
    return pages.update_or_create(snapshot=0, vendor="", defaults=made)[0]


@transaction.atomic
def set_public(study: Study, page: Publication, is_public: bool, by: str = "") -> None:
    if Publication.objects.filter(pk=page.pk, is_public=not is_public).update(is_public=is_public):
        action = log.Action.PUBLISHED if is_public else log.Action.UNPUBLISHED
        what = f"report {page.round.number}.{page.snapshot}" if page.snapshot else "protocol"
        log.record(study, by, action, f"{what} {page.vendor}".strip())
