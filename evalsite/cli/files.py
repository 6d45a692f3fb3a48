"""The commands that work on a file alone, with no database."""

import json
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict

from comparisons.blinding import engine
from comparisons.blinding.policy import KnownSystem, Policy
from comparisons.errors import Refusal
from comparisons.intake.answers import read_answers
from comparisons.intake.tasks import TaskList
from comparisons.intake.votes import read_votes
from comparisons.records import setting_of
from comparisons.spreadsheet import csv_lines
from comparisons.stats.agreement import measure_agreement
from comparisons.stats.ranking import rank_systems
from comparisons.stats.tables import agreement_rows, ranking_rows
from comparisons.stats.votes import votes_from
from evalsite.cli.output import show_progress, warn, write


def blind(arguments: Namespace) -> None:
    path = arguments.file
    batch = read_answers([(path, str(path))], arguments.system, dict(arguments.map))
    if not batch.answers:
        raise Refusal(f"{path}: there is no “answer” column.")
    tasks = TaskList()
    systems = sorted({answer.system for answer in batch.answers})
    policy = Policy(tuple(map(KnownSystem, systems)), arguments.style)

    def lines() -> Iterator[str]:
        for done, answer in enumerate(batch.answers, start=1):
            task = answer.task
            blinded = engine.blind(
                answer.text, setting_of(task.question, task.facts), answer.system, policy
            )
            row = {
                "task_id": task.task_id or tasks.id_for(task.question),
                "system": answer.system,
                "text": blinded.text,
                "html": blinded.html,
                "edits": [asdict(edit) for edit in blinded.edits],
                "flags": [asdict(flag) for flag in blinded.flags],
            }
            yield json.dumps(row, ensure_ascii=False) + "\n"
            show_progress(done, len(batch.answers))

    write(lines(), arguments.output)


def rank(arguments: Namespace) -> None:
    votes = votes_from(read_votes(arguments.votes, dict(arguments.map)))
    standings = rank_systems(votes, arguments.basis, arguments.cluster).standings
    if not standings:
        warn("there are no votes that count, so there is nothing to rank.")
    write(csv_lines(ranking_rows(standings)), arguments.output)


def agreement(arguments: Namespace) -> None:
    votes = votes_from(read_votes(arguments.votes, dict(arguments.map)))
    write(csv_lines(agreement_rows(measure_agreement(votes).values())), arguments.output)
