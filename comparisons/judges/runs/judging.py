"""The plans of a judge's runs: on pairs and checklists, and for RAG metrics."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from comparisons.engine.blinding.engine import blind
from comparisons.engine.blinding.scan import leftover_names
from comparisons.engine.errors import Refusal
from comparisons.judges.referring import refer
from comparisons.judges.runs.plan import Plan, Unit
from comparisons.judges.versions import asker_of, endpoint_named, refuse_if_frozen
from comparisons.judges.work import held_out_tasks, pieces_of
from comparisons.judging.calls import Steps
from comparisons.judging.judge import JudgeAtWork
from comparisons.judging.rag import Measuring
from comparisons.judging.verdicts import Verdicts, is_settled, pair_of
from comparisons.models import JudgeVersion, Measurement, Round
from comparisons.models.judges import PASSING
from comparisons.models.queue import CHOSEN_FOR_LAWYERS
from comparisons.review.blind_answers import policy_of, stale_originals
from comparisons.review.flags import flag_groups
from comparisons.vault.models import Original, Run


def _version(run: Run) -> JudgeVersion:
    if run.version is None:
        raise Refusal(_("The judge has been removed."))
    return run.version


def plan_judging(run: Run) -> Plan:
    """Its one option, `scope`, is "all", "lawyers" (what they rate) or "tuning" (half of that)."""
    round = run.round
    round = run.round
    version = _version(run)
    refuse_if_frozen(version.judge)
    scope = run.options.get("scope", "all")
    said = Verdicts(version, round)
    judge = JudgeAtWork(round, version, asker_of(version))
    units = list[Unit]()
    held_out = held_out_tasks(round) if scope == "tuning" else set()
    # What failed before goes last, or a few long documents could halt every run at its start.
    for piece in sorted(pieces_of(round), key=lambda piece: piece.verdict_in(said) is not None):
        verdict = piece.verdict_in(said)
        is_wanted = scope == "all" or (
            piece.route in CHOSEN_FOR_LAWYERS and piece.task not in held_out
        )
        if not is_wanted or (
            is_settled(verdict) and not (run.retries and verdict and verdict.failures)
        ):
            continue
        if piece.item:
            steps = partial(judge.check, piece.answer, piece.item)
            units.append(Unit(f"{piece.answer} {piece.item.id}", steps, piece.task))
        elif piece.other:
            steps = partial(judge.compare, piece.answer, piece.other)
            key = " ".join(map(str, pair_of(piece.answer, piece.other)))
            units.append(Unit(key, steps, piece.task))
    return Plan([judge.asker.endpoint], units, partial(refer, round))


def with_contexts(round: Round) -> QuerySet[Original]:
    originals = Original.objects.filter(round=round, status=Original.Status.ANSWERED)
    return originals.exclude(contexts=[]).filter(task__is_excluded=False)


def plan_rag(run: Run) -> Plan:
    """Its one option, `embeddings`, names an endpoint or is empty."""
    round = run.round
    version = _version(run)
    name = run.options.get("embeddings")
    if version.judge.is_imported:
        refuse_if_frozen(version.judge)
    asker = asker_of(version)
    embedder = endpoint_named(name, "embeddings") if name else None
    originals = with_contexts(round)
    policy = policy_of(round)
    if not round.is_final and (stale_originals(round) & originals).exists():
        raise Refusal(_("Blinding has not caught up with the latest changes."))
    if any(group.undecided for group in flag_groups(round)):
        raise Refusal(_("A judge must stay blind, so review the blinding flags first."))
    embedded = embedder.model if embedder else ""

    def is_due(row: Mapping[str, Any]) -> bool:
        lacked_embeddings = row["lacks"] == Measurement.Lacks.EMBEDDINGS
        return bool(
            row["failure"] in PASSING
            or (row["failure"] and run.retries)
            or (embedded and (lacked_embeddings or row["embedding_model"] not in ("", embedded)))
        )

    rows = list(version.measured.values("answer", "failure", "lacks", "embedding_model"))
    due = {row["answer"] for row in rows if is_due(row)}
    done = {row["answer"] for row in rows} - due

    def measure(pk: UUID) -> Steps:
        """The passages are read here, before the vault is sealed, and blinded like any answer."""
        original = Original.objects.select_related("task", "system").get(pk=pk)
        about = (original.task.setting, original.system.name, policy)
        contexts = [blind(passage, *about).text for passage in original.contexts]
        for name in {
            found.text for text in contexts for found in leftover_names(text, policy.systems)
        }:
            contexts = [text.replace(name, "[…]") for text in contexts]  # nobody reviews these
        return Measuring(version, asker, embedder, pk, contexts).steps()

    ids = sorted(
        originals.order_by("task", "pk").values_list("pk", flat=True), key=due.__contains__
    )
    units = [Unit(str(pk), partial(measure, pk)) for pk in ids if pk not in done]
    return Plan([asker.endpoint, *filter(None, [embedder])], units)
