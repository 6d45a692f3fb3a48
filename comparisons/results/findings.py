"""The ranking in plain words. They read `stats.claims`, and decide nothing themselves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from comparisons.engine.figures.votes import VoteFigures
from comparisons.engine.stats.head_to_head import Meeting, find_circles
from comparisons.engine.stats.observations import Observations
from comparisons.engine.stats.tastes import MIN_LAWYERS, effective_lawyers
from comparisons.vault.models import System

NAMES_IN_A_SENTENCE = 6
USELESS_BOUND = 97  # pairs of 100


@dataclass(frozen=True)
class Finding:
    winner: str
    claims: list[str]
    size: str = ""  # of the gap to the runner-up
    how_sure: str = ""
    for_whom: str = ""


def finding(results: VoteFigures) -> Finding:
    data = results.ranking.data
    leader = results.ranking.standings[0].system
    if why := _why_there_is_no_order(results):
        return Finding(_("No winner is proven."), [why, *_first_proven_leads(results)])
    meetings = _meetings_of(leader, results)
    closest = next((each for each in meetings if not each.panel.is_ahead), meetings[0])
    if not closest.panel.is_ahead:
        winner = _("No winner is proven.")
    elif results.is_going_on:
        winner = _("%s leads so far.") % leader
    elif all(each.general.is_ahead for each in meetings):
        winner = _("%s wins.") % leader
    else:
        winner = _("%s wins in this study.") % leader
    claims = _claims(meetings, data)
    if not any(standing.wins for standing in results.ranking.standings):
        claims.insert(0, _("Every pair was a tie."))
    if not any(each.panel.is_ahead for each in meetings):
        claims += _first_proven_leads(results)
    for circle in find_circles(data).real[:1]:
        in_a_circle = _(
            "The results run in a circle, which no ranking can show: %(a)s beat %(b)s, %(b)s beat "
            "%(c)s, and %(c)s beat %(a)s."
        )
        claims.append(in_a_circle % dict(zip("abc", circle, strict=True)))
    return Finding(
        winner,
        claims,
        _size(closest),
        how_sure(data.is_unfinished, results.is_going_on),
        " ".join(_for_whom(meetings, data)),
    )


def _why_there_is_no_order(results: VoteFigures) -> str:
    standings = results.ranking.standings
    if standings[-1].group != standings[0].group:
        return _(
            "Some products have not been compared with the rest, so there is no single ranking."
        )
    if results.task_count == 1:
        return _("One task is not enough to say which product is better.")
    return ""


def _meetings_of(system: str, results: VoteFigures) -> list[Meeting]:
    others = (each.system for each in results.ranking.standings if each.system != system)
    return [results.meetings[system, other] for other in others]


def _first_proven_leads(results: VoteFigures) -> list[str]:
    """Those of the highest system that has any."""
    first = next((each for each in results.meetings.values() if each.panel.is_ahead), None)
    if first is None:
        return []
    leads = [each for each in _meetings_of(first.system, results) if each.panel.is_ahead]
    return _claims(leads, results.ranking.data)


def _claims(meetings: list[Meeting], data: Observations) -> list[str]:
    """What can be said of one system against each of several."""
    system = meetings[0].system
    said = []
    for is_general in (True, False):
        proven = [m for m in meetings if m.panel.is_real and m.general.is_real == is_general]
        beaten = [each.opponent for each in proven if each.panel.is_ahead]
        better = [each.opponent for each in proven if each.panel.is_behind]
        if beaten:
            said.append(_preference([system], beaten, is_general, data))
        if better:
            said.append(_preference(better, [system], is_general, data))
    if close := [each.opponent for each in meetings if not each.panel.is_real]:
        not_proven = _("A difference between %(system)s and %(others)s is not proven.")
        said.append(not_proven % {"system": system, "others": joined(close, is_any=True)})
    return said


def _preference(better: list[str], worse: list[str], is_general: bool, data: Observations) -> str:
    columns = [data.systems.index(name) for name in (*better, *worse)]
    if is_general:
        sentence = _("Lawyers can be expected to prefer %(better)s to %(worse)s.")
    elif not data.lawyers:
        sentence = _("In these verdicts, %(better)s was preferred to %(worse)s.")
    elif data.lawyers == 1:
        sentence = _("This one lawyer preferred %(better)s to %(worse)s.")
    elif data.workloads[:, columns].all():
        sentence = _("These %(count)d lawyers preferred %(better)s to %(worse)s overall.")
    else:
        sentence = _("The lawyers who rated them preferred %(better)s to %(worse)s overall.")
    return sentence % {"better": joined(better), "worse": joined(worse), "count": data.lawyers}


def _size(meeting: Meeting) -> str:
    """A proven lead gets its likely size. Any other gets the most that it can be, either way."""
    is_general = (
        meeting.general.high is not None and meeting.general.is_real == meeting.panel.is_real
    )
    lead = meeting.general if is_general else meeting.panel
    if meeting.chance is None or lead.low is None or lead.high is None:
        return _wins_and_losses(meeting)
    # Bounds are rounded outwards, so that rounding claims nothing.
    low = math.floor(100 * lead.low + 1e-9)
    high = math.ceil(100 * lead.high - 1e-9)
    parts = meeting._asdict() | {
        "chance": min(99, round(100 * meeting.chance)),
        "low": low,
        "high": high,
        "opponents_high": 100 - low,
    }
    if lead.is_real and low <= 50:  # the bounds would say no more than that it is ahead
        return _wins_and_losses(meeting)
    if lead.is_real:
        sentence = _(
            "%(system)s would be preferred to %(opponent)s in about %(chance)d pairs of 100, and "
            "plausibly in %(low)d to %(high)d."
        )
    elif high > USELESS_BOUND:
        return _wins_and_losses(meeting)
    else:
        sentence = _(
            "%(system)s would be preferred to %(opponent)s in at most %(high)d pairs of 100, and "
            "%(opponent)s to %(system)s in at most %(opponents_high)d."
        )
    audience = _("This holds for the raters in this study.")
    if is_general:
        audience = _("This holds for lawyers in general.")
    return f"{_wins_and_losses(meeting)} {sentence % parts} {audience}".strip()


def _wins_and_losses(meeting: Meeting) -> str:
    if not meeting.wins + meeting.ties + meeting.losses:
        return ""
    record = _("%(system)s against %(opponent)s: won %(wins)d, tied %(ties)d, lost %(losses)d.")
    return record % meeting._asdict()


def how_sure(is_unfinished: bool, is_going_on: bool) -> str:
    rule = _(
        "A lead is stated only if it is proven: among equally good products, luck would give one "
        "in about 1 study of 20 at most."
    )
    if not is_unfinished:
        return rule
    if is_going_on:
        why = _("Rating is still going on, so the test is stricter, and it is safe to look often.")
    else:
        why = _("Rating ended before the planned work was done, so the test is stricter.")
    return f"{rule} {why}"


def _for_whom(meetings: list[Meeting], data: Observations) -> Iterator[str]:
    if not data.lawyers:
        yield _("Only for whoever gave these verdicts, on tasks like these.")
        yield _("To speak for lawyers in general, every vote must name its lawyer.")
        return
    closest = next((each for each in meetings if not each.general.is_real), meetings[0])
    sides = [data.systems.index(closest.system), data.systems.index(closest.opponent)]
    if np.isnan(effective_lawyers(data)[sides]).any():
        if any(each.general.is_real for each in meetings):
            yield _only_where_it_says_so()
        else:
            yield _("For this study's lawyers, on tasks like these.")
        needs = _("To speak for lawyers in general, at least %d must share each product's rating.")
        yield needs % MIN_LAWYERS
        if closest.panel.is_real:
            yield _("More lawyers would help more than more tasks.")
        return
    if any(each.panel.is_real and not each.general.is_real for each in meetings):
        yield _only_where_it_says_so()
    else:
        yield (
            _("For lawyers in general, if the %d here are typical, on tasks like these.")
            % data.lawyers
        )
    if closest.needs_lawyers_most and not closest.general.is_real:
        yield _("Their tastes differ, so more lawyers would help more than more tasks.")


def _only_where_it_says_so() -> str:
    return _(
        "A preference of this study's lawyers holds for them as a panel, on tasks like these. "
        "It is not proven for other lawyers unless it says so above."
    )


def joined(names: list[str], is_any: bool = False) -> str:
    if len(names) > NAMES_IN_A_SENTENCE:
        rest = len(names) - NAMES_IN_A_SENTENCE + 1
        names = [*names[: NAMES_IN_A_SENTENCE - 1], ngettext("%d other", "%d others", rest) % rest]
    return str(get_text_list(list(names), _("or") if is_any else _("and")))


@dataclass(frozen=True)
class BuyersQuestion:
    question: str
    answers: list[tuple[str, str]]  # a word, and the sentence behind it, for each product
    lacking: str  # why it has no answers


def buyers_questions(results: VoteFigures) -> list[BuyersQuestion]:
    """Empty until the organiser has said which systems are the legal products."""
    ranked = [standing.system for standing in results.ranking.standings]

    def of_class(kind: str) -> list[str]:
        return [name for name in ranked if results.classes[name] == kind]

    rivals = (
        (
            System.Kind.CHATBOT,
            _("Does the paid product beat the free chatbot?"),
            _("No general chatbot was rated in this study."),
        ),
        (
            System.Kind.LAWYER,
            _("Does it beat the lawyer?"),
            _("No lawyer's answers were rated in this study."),
        ),
    )
    questions = []
    for kind, question, lacking in rivals if of_class(System.Kind.PRODUCT) else ():
        records = (
            [results.meetings[p, rival] for rival in of_class(kind)]
            for p in of_class(System.Kind.PRODUCT)
        )
        answers = [_answer(meetings, results.ranking.data) for meetings in records if meetings]
        questions.append(BuyersQuestion(question, answers, lacking))
    return questions


def _answer(meetings: list[Meeting], data: Observations) -> tuple[str, str]:
    said = _claims(meetings, data)
    if all(each.general.is_ahead for each in meetings):
        word = _("Yes")
    elif all(each.panel.is_ahead for each in meetings):
        word = _("Yes, in this study")
    elif any(each.general.is_behind for each in meetings):
        word = _("No")
    elif any(each.panel.is_behind for each in meetings):
        word = _("No, in this study")
    else:
        word = _("Not proven")
        said.append(_size(next(each for each in meetings if not each.panel.is_real)))
    return word, " ".join(said)
