"""The commands that work on a study. Each is a thin caller of `comparisons.studies`."""

from argparse import Namespace

from annotators.invitations import address_for_links, link_path
from comparisons.errors import Refusal
from comparisons.intake.reading import read_batch
from comparisons.models import Round, Study
from comparisons.records import PersonRecord
from comparisons.spreadsheet import csv_lines
from comparisons.studies import exports, importing, log, people, review, rounds
from comparisons.studies.creating import check_short_name, find_study
from comparisons.studies.import_plan import Undecided, known_to, plan_import
from comparisons.studies.import_summary import summarise
from comparisons.studies.pairs import waiting_originals
from comparisons.studies.results import Results
from comparisons.studies.retiring import refuse_if_archived
from evalsite.cli.arguments import choices_of
from evalsite.cli.output import show_progress, warn, write

UNDECIDED = (
    "Say --changed add-run to keep both answers, or --changed replace to replace the stored one "
    "(with --void-votes if it has votes)."
)


def import_(arguments: Namespace) -> None:
    check_short_name(arguments.study)
    study = Study.objects.filter(slug=arguments.study).first()
    refuse_if_archived(study)
    files = [(path, str(path)) for path in arguments.files]
    batch = read_batch(files, choices_of(arguments), known_to(study))
    try:
        if arguments.dry_run:
            (plan := plan_import(study, batch)).refuse_if_unready()
            summary = summarise(plan)
        else:
            summary = importing.import_batch(arguments.study, batch, show_progress)
            summary["warnings"] += _enter_rating(find_study(arguments.study))
    except Undecided as refusal:
        raise Refusal(*refusal.reasons, UNDECIDED) from None
    for warning in summary["warnings"]:
        warn(warning)
    stored = "Would add" if arguments.dry_run else "Added"
    lines = [f"Read {_counts(summary['read'])}.\n", f"{stored} {_counts(summary['new'])}.\n"]
    write(lines, arguments.output)


def _counts(counts: dict[str, int]) -> str:
    always = ("tasks", "systems", "answers")
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count or name in always)


def _enter_rating(study: Study) -> list[str]:
    """Answers added to an open study go to raters at once, unless something needs review."""
    round = study.current_round
    if round.state == Round.State.OPEN and waiting_originals(round).exists():
        try:
            rounds.open_study(study)
        except Refusal as refusal:
            again = f"The new answers wait. To bring them in: open {study.slug} --accept-flags"
            return [*refusal.reasons, again]
    return []


def _unarchived(arguments: Namespace) -> Study:
    refuse_if_archived(study := find_study(arguments.study))
    return study


def invite(arguments: Namespace) -> None:
    invited = [PersonRecord(email, arguments.role) for email in arguments.emails]
    tokens = people.invite(_unarchived(arguments), invited)
    address = address_for_links()
    write((f"{email}\t{address}{link_path(token)}\n" for email, token in tokens), arguments.output)


def open_(arguments: Namespace) -> None:
    study = _unarchived(arguments)
    if arguments.method:
        rounds.change_settings(study, method=arguments.method)
    if arguments.accept_flags:
        review.accept_proposals(study)
    warnings = rounds.open_study(study, show_progress)
    for warning in warnings:
        warn(warning)
    count = study.current_round.comparisons.filter(practice=None).count()
    gradings = study.current_round.gradings.count()
    graded = f" and {gradings} gradings" * bool(gradings)
    write([f"{study.slug} is open, with {count} comparisons{graded}.\n"], arguments.output)


def close(arguments: Namespace) -> None:
    study = find_study(arguments.study)
    for warning in rounds.close_study(study):
        warn(warning)
    write([f"{study.slug} is closed.\n"], arguments.output)


def export(arguments: Namespace) -> None:
    study = find_study(arguments.study)
    log.record(study, "", log.Action.EXPORTED, f"{arguments.kind}.csv")
    rows = exports.TABLES[arguments.kind](Results(study))
    write(csv_lines(rows), arguments.output)
