"""Runs the rules over one answer, in order, and renders what is left."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from comparisons.blinding.context import Context
from comparisons.blinding.draft import Cut, Draft, Edit, Flag
from comparisons.blinding.mentions import Reader
from comparisons.blinding.names import name_book
from comparisons.blinding.policy import Corrections, KnownSystem, Policy
from comparisons.blinding.render import render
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

Rule = Callable[[Draft, Context], Iterable[Cut]]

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
