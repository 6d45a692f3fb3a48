"""Runs the rules over one answer, in order, and renders what is left."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from comparisons.blinding.context import Context
from comparisons.blinding.draft import Cut, Draft, Edit, Flag
from comparisons.blinding.mentions import Reader
from comparisons.blinding.names import name_book
from comparisons.blinding.policy import Corrections, KnownSystem, Policy
from comparisons.blinding.render import Rendered, follow_up, render
from comparisons.blinding.rules import (
    characters,
    credits,
    furniture,
    leftovers,
    links,
    locators,
    markers,
    markup,
    self_reference,
    study_rules,
    traces,
)
from comparisons.blinding.sentences import is_russian
from comparisons.blinding.spans import Spans
from comparisons.turns import Turn, join_turns, split_turns

Rule = Callable[[Draft, Context], Iterable[Cut]]
Placed = TypeVar("Placed", Edit, Flag)

# Each rule sees the work of those before it: first what hides things, then markers and links,
# whose words may hold names, and then the names.
RULES: tuple[Rule, ...] = (
    characters.entities,
    characters.invisible,
    traces.reasoning,
    traces.wrappers,
    markup.hidden,
    markers.wrappers,
    markers.citations,
    characters.private_use,
    markup.tags,
    study_rules.phrases,
    furniture.refusal,
    furniture.stock_lines,
    markers.numbers,
    links.links,
    links.addresses,
    links.source_entries,
    links.source_headings,
    markers.settle_marks,
    locators.database_citations,
    locators.editorial_numbers,
    furniture.house_terms,
    self_reference.stock_clauses,
    credits.credits,
    self_reference.signatures,
    self_reference.emptied_sections,
)
# A cut can bring a new give-away together, so the rules run again until they find nothing.
MAX_PASSES = 4


@dataclass(frozen=True)
class Blinded:
    text: str
    html: str
    source: str  # the Markdown that both were rendered from
    edits: list[Edit]
    flags: list[Flag]


def blind(
    answer: str,
    question: str = "",
    system: str = "",
    policy: Policy | None = None,
    corrections: Corrections | None = None,
) -> Blinded:
    policy, corrections = policy or Policy(), corrections or Corrections()
    if system and all(known.name != system for known in policy.systems):
        policy = replace(policy, systems=(*policy.systems, KnownSystem(system)))
    turns = split_turns(answer)
    if turns[0].text == answer:
        return _blind_turn(answer, question, system, policy, corrections)
    # Each turn has its own greeting and sign-off, so each is blinded as an answer.
    parts = [
        (turn, _blind_turn(turn.text, question, system, policy, _within(turn, corrections)))
        for turn in turns
    ]
    # Where an answer has only its own turns, the task has the questions between them.
    asked = (render(t.text, policy.style) for t in split_turns(question) if t.role == "user")
    shown: list[tuple[str, Blinded | Rendered]] = []
    for turn, part in parts:
        if shown and shown[-1][0] == turn.role == "assistant":
            shown.append(("user", next(asked, Rendered("", ""))))
        shown.append((turn.role, part))
    return Blinded(
        join_turns((role, part.text) for role, part in shown if part.text),
        "".join(follow_up(p.html, p.text) if role == "user" else p.html for role, p in shown),
        join_turns((turn.role, part.source) for turn, part in parts),
        [_moved(edit, turn.start) for turn, part in parts for edit in part.edits],
        [_moved(flag, turn.start) for turn, part in parts for flag in part.flags],
    )


def _moved(place: Placed, by: int) -> Placed:
    return replace(place, start=place.start + by, end=place.end + by)


def _within(turn: Turn, corrections: Corrections) -> Corrections:
    at, size = turn.start, len(turn.text)

    def span(start: int, end: int) -> tuple[int, int]:
        return max(0, start - at), min(size, end - at)

    return Corrections(
        tuple(span(*kept) for kept in corrections.kept if kept[0] < at + size and kept[1] > at),
        tuple(
            # A change that runs over several turns puts its words in the first.
            (*span(start, end), words if start >= at else "")
            for start, end, words in corrections.by_hand
            if start <= at + size and (start >= at or end > at)
        ),
    )


def _blind_turn(
    answer: str, question: str, system: str, policy: Policy, corrections: Corrections
) -> Blinded:
    reader = Reader(name_book(policy.systems), system, question)
    context = Context(policy, question, reader)

    draft = Draft(answer)
    draft.apply(Cut(start, end, "hand", words, True) for start, end, words in corrections.by_hand)
    terms = (study_rules.phrase_pattern(term).finditer(answer) for term in policy.protected)
    draft.protected = Spans([*corrections.kept, *(m.span() for found in terms for m in found)])
    for _ in range(MAX_PASSES):
        before = len(draft.edits)
        context.is_russian = is_russian(draft.text)  # a reasoning trace may have been in another
        for rule in RULES:
            draft.apply(rule(draft, context))
        if all(edit.rule == "invisible" for edit in draft.edits[before:]):
            break
    draft.apply(leftovers.unclear_names(draft, context))
    if draft.edits and answer.strip() and not draft.text.strip():
        # It said nothing but stock words, and a blank column would look like a fault.
        draft.apply([Cut(0, len(draft.text), "refusal", furniture.neutral_refusal(context), True)])

    rendered = render(draft.text, policy.style)
    edits = sorted(draft.edits, key=lambda edit: (edit.start, -edit.end))
    return Blinded(rendered.text, rendered.html, draft.text.strip("\n"), edits, draft.flags)
