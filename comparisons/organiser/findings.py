"""The ranking in plain words. Only a gap that survives the correction is called a lead."""

from dataclasses import dataclass

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from comparisons.figures.votes import VoteFigures
from comparisons.stats.head_to_head import Meeting
from comparisons.vault.models import System

NAMES_IN_A_SENTENCE = 6


def finding(results: VoteFigures) -> str:
    leader, *others = results.ranking.standings
    if others[-1].group != leader.group:
        return _(
            "Some systems have not been compared with the rest, so there is no single ranking."
        )
    if not any(standing.wins for standing in results.ranking.standings):
        return _("Every pair was a tie, so the systems cannot be told apart.")
    if not leader.losses and not leader.ties:
        return (
            _("%s has won every comparison so far, so the size of its lead cannot be measured.")
            % leader.system
        )
    if results.task_count == 1:
        return _("One task is not enough to say which system is better.")
    meetings = [results.meetings[leader.system, other.system] for other in others]
    if len(meetings) > 2 and all(meeting.is_ahead for meeting in meetings):
        return _("%s is ahead of all the other systems.") % leader.system
    return _against(meetings)


def _against(meetings: list[Meeting]) -> str:
    """What can be said of one system against each of several."""
    system = meetings[0].system
    groups: dict[str, list[str]] = {"ahead": [], "behind": [], "close": [], "unknown": []}
    for meeting in meetings:
        groups[_relation(meeting)].append(meeting.opponent)
    sentences = {
        "ahead": _("%(system)s is ahead of %(others)s."),
        "behind": _("%(system)s is behind %(others)s."),
        "close": _("%(system)s cannot be told apart from %(others)s."),
        "unknown": _(
            "The gap between %(system)s and %(others)s cannot be measured on these votes."
        ),
    }
    return " ".join(
        sentences[name] % {"system": system, "others": joined(groups[name])}
        for name in groups
        if groups[name]
    )


def _relation(meeting: Meeting) -> str:
    if meeting.p_value is None:
        return "unknown"
    return "ahead" if meeting.is_ahead else "behind" if meeting.is_real else "close"


def joined(names: list[str]) -> str:
    if len(names) > NAMES_IN_A_SENTENCE:
        rest = len(names) - NAMES_IN_A_SENTENCE + 1
        names = [*names[: NAMES_IN_A_SENTENCE - 1], ngettext("%d other", "%d others", rest) % rest]
    return str(get_text_list(list(names), _("and")))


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
        questions.append(
            BuyersQuestion(question, [(_word(m), _against(m)) for m in records if m], lacking)
        )
    return questions


def _word(meetings: list[Meeting]) -> str:
    relations = {_relation(meeting) for meeting in meetings}
    if relations == {"ahead"}:
        return _("Yes")
    return _("No") if "behind" in relations else _("Not shown")
