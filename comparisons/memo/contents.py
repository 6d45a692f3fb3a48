"""The memo's blocks, in order. Each figure is read from what also makes the exports."""

import re
from collections.abc import Iterator

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from comparisons.engine.errors import Refusal
from comparisons.engine.stats.means import Means
from comparisons.engine.writing.blocks import (
    Bars,
    Block,
    Bullets,
    Heading,
    Paragraph,
    Quotation,
    Table,
)
from comparisons.gradings.score_tables import lead_in
from comparisons.gradings.wording import SHARE, written_mean
from comparisons.importing.judgments import holds_a_models_votes
from comparisons.memo.editing import memo_of, were_tasks_moved
from comparisons.memo.limits import cautions, method, not_tested
from comparisons.memo.weighing import effect_of_weights, rated_systems, share_of, weigh
from comparisons.models import Round
from comparisons.publishing.withheld import EMAIL_ADDRESS
from comparisons.results.comments import comments_in
from comparisons.results.figures import Results
from comparisons.results.findings import buyers_questions, finding
from comparisons.results.kinds_of_work import KindOfWork, kinds_of_work
from comparisons.results.outcomes import Outcomes, percent
from comparisons.results.plots import preference_bars
from comparisons.results.reasons import commonest_faults
from comparisons.results.spending import spending_of, tasks_answered
from comparisons.vault.models import System
from comparisons.vault.trials import Memo

PRODUCTS_A_TABLE = 4
LINE = "_" * 24  # to sign on


def memo_blocks(round: Round) -> list[Block]:
    results = Results(round)
    if round.is_judged or holds_a_models_votes(round):
        raise Refusal(
            _(
                "The memo speaks for lawyers, and a model's verdicts decide this study. Its report "
                "has the results."
            )
        )
    outcomes = Outcomes(results)
    if not rated_systems(outcomes):
        raise Refusal(_("There are no results yet, so there is no memo."))
    memo = memo_of(round)
    return [
        *_opening(outcomes, memo),
        *_finding(outcomes),
        *_side_by_side(outcomes, memo),
        *_by_kind_of_work(outcomes, memo),
        *_quotations(results, memo),
        Heading(_("What was not tested")),
        Bullets([Paragraph(line) for line in not_tested(outcomes, memo)]),
        Heading(_("Method")),
        Paragraph(method(outcomes)),
        Heading(_("Decision")),
        Paragraph(_("Signed: %(line)s    Date: %(line)s") % {"line": LINE}),
    ]


def _opening(outcomes: Outcomes, memo: Memo) -> Iterator[Block]:
    round = outcomes.results.round
    about = [round.study.title, date_format(round.closed_at or timezone.now(), "j E Y")]
    if round.number > 1:
        about.insert(1, _("Round %(number)s") % {"number": round.number})
    yield Heading(_("Decision memo"), 0)
    yield Paragraph(" · ".join(about), is_note=True)
    for caution in cautions(outcomes):
        yield Paragraph("", lead=caution)
    yield Heading(_("The question"))
    yield from _paragraphs(memo.question or _("Which of these products does legal work best?"))
    yield Heading(_("The organiser's recommendation"))
    yield from _paragraphs(memo.recommendation or _("It has not been written yet."))


def _paragraphs(text: str) -> Iterator[Block]:
    return (Paragraph(part.strip()) for part in re.split(r"\n\s*\n", text.strip()))


def _finding(outcomes: Outcomes) -> Iterator[Block]:
    results = outcomes.results
    yield Heading(_("The finding"))
    if results.ranking.standings:
        found = finding(results)
        yield Paragraph(" ".join(found.claims), lead=found.winner)
        if found.how_sure:
            yield Paragraph(" ".join(filter(None, [found.size, found.for_whom])))
    for headline in outcomes.headlines:
        means = Means(headline.scores, (0, 1), headline.is_unfinished)
        yield Paragraph(lead_in(SHARE, means, outcomes.systems), lead=f"{headline.label}:")
    yield from _against_the_baselines(outcomes)


def _against_the_baselines(outcomes: Outcomes) -> Iterator[Block]:
    results = outcomes.results
    heading = Heading(_("Does any product beat the free chatbot?"))
    questions = buyers_questions(results) if results.ranking.standings else []
    if not questions:
        yield heading
        yield from _against_the_chatbot_by_score(outcomes)
        return
    (of_chatbot, of_lawyer) = questions
    yield heading
    if not of_chatbot.answers:
        yield Paragraph(of_chatbot.lacking)
    for question in (each for each in questions if each.answers):
        if question is of_lawyer:
            yield Heading(_("Does any product beat the lawyer?"))
        yield Bullets([Paragraph(said, lead=f"{word}.") for word, said in question.answers])


def _against_the_chatbot_by_score(outcomes: Outcomes) -> Iterator[Block]:
    classes = outcomes.results.classes
    systems = rated_systems(outcomes)
    products = [name for name in systems if classes[name] == System.Kind.PRODUCT]
    chatbots = [name for name in systems if classes[name] == System.Kind.CHATBOT]
    if not (products and chatbots and outcomes.headlines):
        yield Paragraph(_("That takes a legal product and a general chatbot, each marked as such."))
        return
    headline = outcomes.headlines[0]
    gaps = Means(headline.scores, (0, 1), headline.is_unfinished).differences()
    items = []
    for pair in ((product, chatbot) for product in products for chatbot in chatbots):
        gap = gaps[pair]
        word = _("Yes, in this study") if gap.is_ahead else _("No, in this study")
        said = _("%(product)s against %(chatbot)s, by this score: %(score)s.")
        parts = {"product": pair[0], "chatbot": pair[1], "score": headline.label}
        items.append(Paragraph(said % parts, lead=f"{word if gap.is_real else _('Not proven')}."))
    yield Bullets(items)


def _side_by_side(outcomes: Outcomes, memo: Memo) -> Iterator[Block]:
    results = outcomes.results
    systems = outcomes.systems
    spending = spending_of(results)
    columns = {_("Product"): systems}
    yield Heading(_("Results and price"))
    if len(results.votes):
        tallies = {system: outcomes.of(system).tally for system in systems}
        yield preference_bars(tallies)
        columns[_("Preferred")] = [percent(tally.preferred) for tally in tallies.values()]
    else:
        yield _score_bars(outcomes)
    for headline in outcomes.headlines[:2]:
        means = Means(headline.scores, (0, 1), headline.is_unfinished)
        cells = (written_mean(SHARE, means.of(system)) for system in systems)
        columns[headline.label] = [
            f"{cell.figure} ({cell.interval})" if cell.interval else cell.figure for cell in cells
        ]
    (answered, tasks) = tasks_answered(results.round)
    if any(answered[system] < tasks for system in systems):
        columns[_("Tasks answered")] = [f"{answered[system]} / {tasks}" for system in systems]
    if any(spending[system].times for system in systems):
        columns[_("Usual time for an answer")] = [spending[each].written_time for each in systems]
    columns[_("Price")] = [memo.prices.get(system) or "—" for system in systems]
    yield Table(list(columns), list(zip(*columns.values(), strict=True)))
    notes = []
    if len(results.votes):
        notes.append(
            _("“Preferred” is the share of its pairs that a product won, with a tie as half.")
        )
    if outcomes.headlines:
        notes.append(_("In brackets is where a score would plausibly lie on other such tasks."))
    notes.append(
        _("The prices are the organiser's.") if memo.prices else _("No price was entered.")
    )
    yield Paragraph(" ".join(notes), is_note=True)


def _score_bars(outcomes: Outcomes) -> Bars:
    scores = {name: round(100 * (outcomes.of(name).score or 0)) for name in rated_systems(outcomes)}
    series = [
        (f"{outcomes.score_label}, %", list(scores.values())),
        (_("The rest"), [100 - score for score in scores.values()]),
    ]
    return Bars(outcomes.score_label, list(scores), series)


def _by_kind_of_work(outcomes: Outcomes, memo: Memo) -> Iterator[Block]:
    systems = rated_systems(outcomes)
    kinds = kinds_of_work(outcomes.results.round)
    yield Heading(_("Strengths and weaknesses"))
    if lines := [line for line in _strengths(outcomes, kinds) if line.text]:
        yield Bullets(lines)
    if not kinds:
        yield Paragraph(_("The tasks were not sorted by their kind of work."))
        return
    for start in range(0, len(systems), PRODUCTS_A_TABLE):
        some = systems[start : start + PRODUCTS_A_TABLE]
        rows = [
            [kind.label, str(len(kind.tasks)), *(_cell(outcomes, name, kind) for name in some)]
            for kind in kinds
        ]
        yield Table([_("Kind of work"), _("Tasks"), *some], rows)
    measure = outcomes.score_label
    if len(outcomes.results.votes):
        measure = _("how often it was preferred, with the pairs that it won, tied and lost")
    note = _("Each cell has: %s. These counts show where to look, and prove no lead.")
    yield Paragraph(note % measure, is_note=True)
    if memo.weights:
        yield from _weights(outcomes, memo)


def _cell(outcomes: Outcomes, system: str, kind: KindOfWork) -> str:
    outcome = outcomes.of(system, kind.tasks)
    if not len(outcomes.results.votes):
        return outcome.written_score or "—"
    tally = outcome.tally
    return f"{percent(tally.preferred)} ({tally.written})" if tally.pairs else "—"


def _strengths(outcomes: Outcomes, kinds: list[KindOfWork]) -> Iterator[Paragraph]:
    faults = commonest_faults(outcomes.results)
    for system in rated_systems(outcomes):
        enough = (kind for kind in kinds if outcomes.tasks_rated(system, kind.tasks) > 1)
        found = {kind.label: share_of(outcomes, system, kind.tasks) for kind in enough}
        shares = {label: share for label, share in found.items() if share is not None}
        said = []
        if len(set(shares.values())) > 1:
            best, worst = (
                ", ".join(label.lower() for label, share in shares.items() if share == end)
                for end in (max(shares.values()), min(shares.values()))
            )
            ends = _("Its best work: %(best)s. Its worst: %(worst)s.")
            said.append(ends % {"best": best, "worst": worst})
        if marked := faults.get(system):
            most = [each.label.lower() for each in marked if each.marks == marked[0].marks]
            fault = _("Fault marked most often: %(fault)s (%(marks)d).")
            said.append(fault % {"fault": ", ".join(most), "marks": marked[0].marks})
        yield Paragraph(" ".join(said), lead=f"{system}.")


def _weights(outcomes: Outcomes, memo: Memo) -> Iterator[Block]:
    weights = weigh(outcomes, memo.weights).weights
    listed = ", ".join(f"{kind.label.lower()} {weight}" for kind, weight in weights)
    if memo.weighed_after_results:
        when = _("These weights were set after the results could be seen.")
    else:
        when = _("These weights were set before the results could be seen.")
    if were_tasks_moved(memo):
        when += " " + _("Since then, some tasks have been moved to another kind of work.")
    given = _("How much each kind of work matters: %s.") % listed
    yield Paragraph(f"{given} {when} {effect_of_weights(outcomes, memo)}")


def _quotations(results: Results, memo: Memo) -> Iterator[Block]:
    """A comment that has been erased, or whose vote no longer counts, drops out."""
    chosen = [each for each in comments_in(results) if each.key in memo.quotations]
    if chosen:
        yield Heading(_("What lawyers said"))
        for comment in chosen:
            yield Quotation(EMAIL_ADDRESS.sub("…", comment.text), comment.about)
        yield Paragraph(_("The organiser chose these comments."), is_note=True)
