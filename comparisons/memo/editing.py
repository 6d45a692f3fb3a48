"""The organiser's own part of the memo."""

from collections import defaultdict
from typing import Any

from django.db import transaction

from comparisons.models import Grade, Round, Vote
from comparisons.results.kinds_of_work import kinds_of_work
from comparisons.studies import log
from comparisons.studies.task_kinds import kinds_scored
from comparisons.vault.trials import Memo


def memo_of(round: Round) -> Memo:
    return Memo.objects.filter(round=round).first() or Memo(round=round)


@transaction.atomic
def save_memo(round: Round, by: str = "", **parts: Any) -> None:
    round.lock()
    memo = memo_of(round)
    changed = [name for name, value in parts.items() if value != getattr(memo, name)]
    if "weights" in changed:
        memo.weighed_tasks = _kinds_of_tasks(round)
        memo.weighed_after_results = could_results_be_seen(round)
    if changed:
        vars(memo).update(parts)
        memo.save()
        log.add_entry(round.study, by, log.Action.MEMO, ", ".join(changed))


def were_tasks_moved(memo: Memo) -> bool:
    """To another kind of work since the weights were set, which changes what they do."""
    now = _kinds_of_tasks(memo.round)
    return any(now.get(task, kinds) != kinds for task, kinds in memo.weighed_tasks.items())


def _kinds_of_tasks(round: Round) -> dict[str, list[str]]:
    found = defaultdict(list)
    for kind in kinds_of_work(round):
        for task in kind.tasks:
            found[task].append(kind.key)
    return dict(found)


def could_results_be_seen(round: Round) -> bool:
    """Whether anyone did look cannot be known, so being able to counts as having seen."""
    if round.is_under_seal:
        return False
    return (
        Vote.objects.filter(comparison__round=round).exclude(rater=None).exists()
        or Grade.objects.filter(grading__round=round).exclude(kind="draft").exists()
        or round.is_from_elsewhere
        or (kinds_scored(round).are_scored_by_rules and round.answers.exists())
    )
