"""The commands that work on a study. Each is a thin caller of `comparisons.studies`."""

import sys
from argparse import Namespace
from pathlib import Path

from django.db import transaction

from annotators.invitations import address_for_links, link_path
from comparisons.collecting import collectors
from comparisons.collecting.importing import import_collected
from comparisons.engine.errors import Refusal
from comparisons.engine.figures.bundle.files import sha256
from comparisons.engine.intake.reading import read_batch
from comparisons.engine.records import PersonRecord
from comparisons.engine.spreadsheet import csv_lines
from comparisons.importing import storing
from comparisons.importing.plan import Undecided
from comparisons.importing.planning import known_to, plan_import
from comparisons.importing.summary import summarise
from comparisons.joining import members
from comparisons.leaderboard.building import STATIC_SITE, static_site
from comparisons.memo.file import MEMO_FILE, memo_file
from comparisons.models import Round, Study
from comparisons.models.benchmarks import is_benchmark
from comparisons.pairing.plan import waiting_originals
from comparisons.people import inviting
from comparisons.people.page_links import Addressee, new_link
from comparisons.publishing import protocol
from comparisons.publishing.doubt_wording import shown_doubt
from comparisons.publishing.files import FOR_OUTSIDERS, PRIVATE, file_of
from comparisons.publishing.outgoing import OutgoingProtocol, current_report
from comparisons.publishing.snapshots import private_file
from comparisons.repeating.next_round import start_round
from comparisons.results.exports.declaring import all_exports
from comparisons.results.figures import Results
from comparisons.review import blind_answers, decisions
from comparisons.running import opening
from comparisons.running.closing import close_study
from comparisons.studies import log
from comparisons.studies.archiving import refuse_if_archived
from comparisons.studies.benchmarks import make_benchmark
from comparisons.studies.changes import note_change
from comparisons.studies.creating import check_short_name, find_round, find_study
from comparisons.studies.jobs import run_jobs_of
from comparisons.study_settings.changing import change_settings
from comparisons.vault.models import Job
from comparisons.vendors import inviting as vendors
from evalsite.cli.account import refuse_if_undecided, warn_of_unread
from evalsite.cli.arguments import choices_of
from evalsite.cli.output import show_progress, warn, write, write_bytes

UNDECIDED = (
    "Say --changed add-run to keep both answers, or --changed replace to replace the stored one "
    "(with --void-votes if it has votes, and --drop-edits if it was edited by hand)."
)


def import_(arguments: Namespace) -> None:
    check_short_name(arguments.study)
    study = Study.objects.filter(slug=arguments.study).first()
    refuse_if_archived(study)
    round = find_round(study) if study else None
    files = [(path, str(path)) for path in arguments.files]
    batch = read_batch(files, choices_of(arguments), known_to(round))
    refuse_if_undecided(batch.account)
    try:
        if arguments.dry_run:
            (plan := plan_import(round, batch)).refuse_if_unready()
            summary = summarise(plan)
        else:
            summary = storing.import_batch(arguments.study, batch, show_progress)
            summary["warnings"] += _enter_rating(find_round(find_study(arguments.study)))
    except Undecided as refusal:
        raise Refusal(*refusal.reasons, UNDECIDED) from None
    if not arguments.dry_run:
        _note_change(find_round(find_study(arguments.study)))
    warn_of_unread(batch.account)
    for warning in summary["warnings"]:
        warn(warning)
    if count := summary["own_votes"]:
        fate = "would be" if arguments.dry_run else "are"
        warn(f"votes and grades that lawyers gave on their own answers {fate} set aside: {count}.")
    stored = "Would add" if arguments.dry_run else "Added"
    lines = [f"Read {_counts(summary['read'])}.\n", f"{stored} {_counts(summary['new'])}.\n"]
    write(lines, arguments.output)


def _counts(counts: dict[str, int]) -> str:
    always = ("tasks", "systems", "answers")
    singular = {"criteria": "criterion"}
    return ", ".join(
        f"{count} {singular.get(name, name.removesuffix('s')) if count == 1 else name}"
        for name, count in counts.items()
        if (count or name in always) and name != "repeated"  # a warning counts those
    )


def _enter_rating(round: Round) -> list[str]:
    """Answers added to an open study go to raters at once, unless something needs review."""
    if round.state == Round.State.OPEN and waiting_originals(round).exists():
        try:
            opening.open_study(round)
        except Refusal as refusal:
            again = (
                f"The new answers wait. To bring them in: open {round.study.slug} --accept-flags"
            )
            return [*refusal.reasons, again]
    return []


def _unarchived(arguments: Namespace) -> Round:
    study = find_study(arguments.study)
    refuse_if_archived(study)
    return find_round(study)


def invite(arguments: Namespace) -> None:
    round = _unarchived(arguments)
    if (arguments.role in ("collector", "vendor")) != bool(arguments.system):
        raise Refusal("--role collector and --role vendor need --system NAME, and no other does.")
    if arguments.role in ("collector", "contributor", "vendor"):
        people = _with_pages_of_their_own(round, arguments)
        tokens = [(to.email, new_link(round.study, to)) for to in people]
        _note_change(round)
    else:
        invited = [PersonRecord(email, arguments.role) for email in arguments.emails]
        tokens = inviting.invite(round, invited)
    address = address_for_links()
    write((f"{email}\t{address}{link_path(token)}\n" for email, token in tokens), arguments.output)


@transaction.atomic
def _with_pages_of_their_own(round: Round, arguments: Namespace) -> list[Addressee]:
    if arguments.role == "collector":
        places = collectors.enrol(round, [(arguments.system, arguments.emails)])
        return list(map(collectors.addressee, places))
    if not is_benchmark(round.study):
        make_benchmark(round.study)
        warn("the study is now a benchmark. Nothing of it is public until you publish it.")
    if arguments.role == "contributor":
        found = members.invite_contributors(round, arguments.emails)
        return [members.addressee(round, member) for member in found]
    if len(arguments.emails) > 1:
        raise Refusal("A product has one vendor's address.")
    return [vendors.addressee(vendors.enrol(round, arguments.system, arguments.emails[0]))]


def open_(arguments: Namespace) -> None:
    round = _unarchived(arguments)
    if arguments.method:
        change_settings(round, method=arguments.method)
    import_collected(round)  # in case no worker is running
    if arguments.accept_flags:
        decisions.accept_proposals(round)
    warnings = opening.open_study(round, show_progress)
    _note_change(round)
    for warning in warnings:
        warn(warning)
    count = round.comparisons.filter(practice=None).count()
    gradings = round.gradings.count()
    graded = f" and {gradings} gradings" * bool(gradings)
    write([f"{round.study.slug} is open, with {count} comparisons{graded}.\n"], arguments.output)


def close(arguments: Namespace) -> None:
    round = find_round(find_study(arguments.study))
    for warning in close_study(round):
        warn(warning)
    write([f"{round.study.slug} is closed.\n"], arguments.output)


def _note_change(round: Round) -> None:
    run_jobs_of(round.study_id, Job.Kind.PLAN)  # there may be no worker
    if note_change(round):
        warn("this is an amendment to the protocol. Give its reason on the study's Protocol page.")


def register(arguments: Namespace) -> None:
    registration = protocol.register(_unarchived(arguments))
    digest = protocol.documents_of(registration)["about"]["protocol_digest"]
    write([f"The protocol is registered. Its digest is {digest}.\n"], arguments.output)


def repeat(arguments: Namespace) -> None:
    round = start_round(_unarchived(arguments))
    write([f"Round {round.number} of {round.study.slug} is a draft.\n"], arguments.output)


def export(arguments: Namespace) -> None:
    kind = arguments.kind
    kinds = [*all_exports(), "memo", "leaderboard", *FOR_OUTSIDERS, "private"]
    if kind not in kinds:
        raise Refusal(f"There is no export “{kind}”. Choose from: {', '.join(kinds)}.")
    round = find_round(find_study(arguments.study), arguments.round)
    if round.state == Round.State.DRAFT:
        blind_answers.blind_stale(round, show_progress)  # after an upgrade, with no worker running
    if kind in FOR_OUTSIDERS:
        _export_for_outsiders(round, kind, arguments.output)
    elif kind == "memo":
        with log.download(round.study, "", MEMO_FILE):
            write_bytes(memo_file(round, arguments.language), arguments.output)
    elif kind == "leaderboard":
        with log.download(round.study, "", STATIC_SITE):
            write_bytes(static_site(round.study), arguments.output)
    elif kind == "private":
        with log.download(round.study, "", PRIVATE):
            write_bytes(private_file(round), arguments.output)
    else:
        table = all_exports()[kind]
        with log.download(round.study, "", f"{kind}.csv"):
            results = Results(round, names_no_winner=not table.is_sealed)
        write(csv_lines(table.rows(results)), arguments.output)


def _export_for_outsiders(round: Round, kind: str, output: Path | None) -> None:
    with log.download(round.study, "", FOR_OUTSIDERS[kind]):
        outgoing = OutgoingProtocol(round) if kind == "protocol" else current_report(round)
        write_bytes(data := file_of(outgoing, kind), output)
    for shown in map(shown_doubt, outgoing.passed.undecided):
        warn(f"replaced “{shown.doubt.words}” ({shown.place}). {shown.cause}")
    if outgoing.passed.undecided:
        warn("to publish any of these as it is, accept it on the study's Report or Protocol page.")
    if kind == "bundle":
        print(f"The bundle's digest is {sha256(data)}.", file=sys.stderr)
