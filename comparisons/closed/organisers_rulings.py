"""An organiser's ruling on a reply or a source. It stands above the rules' and a lawyer's."""

from django.db import transaction

from comparisons.engine.figures.doubts import Case
from comparisons.models import Round
from comparisons.studies import log
from comparisons.studies.creating import refuse_if_earlier
from comparisons.vault.models import Ruling


def organisers_rulings(round: Round) -> dict[str, float]:
    return dict(Ruling.objects.filter(round=round).values_list("key", "score"))


@transaction.atomic
def rule(round: Round, case: Case, score: float | None, by: str) -> None:
    """With no score, the ruling is taken back."""
    round.lock()
    refuse_if_earlier(round)
    Ruling.objects.filter(round=round, key=case.key).delete()
    if score is not None:
        Ruling.objects.create(round=round, key=case.key, score=score)
    # The log is read while the results are sealed, so it does not lead to the answer.
    subject = " · ".join(filter(None, (case.answer.task, case.source, case.key[:8])))
    before = f"{case.score:g}" if case.status in ("read", "ruled", "abstained") else "?"
    after = None if score is None else f"{score:g}"
    log.add_entry(round.study, by, log.Action.RULED, log.change(subject, before, after))
