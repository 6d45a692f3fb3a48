"""Runs the rules over one answer, in order, and renders what is left."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from comparisons.engine.blinding import recurring, tiers
from comparisons.engine.blinding.context import Context
from comparisons.engine.blinding.draft import Draft, spliced
from comparisons.engine.blinding.edits import Cut, Edit, Flag
from comparisons.engine.blinding.evidence import StudyEvidence, TaskTexts
from comparisons.engine.blinding.parts import parts_html
from comparisons.engine.blinding.policy import Corrections, Evidence, KnownSystem, Policy
from comparisons.engine.blinding.render import Rendered, render
from comparisons.engine.blinding.rules import (
    change_marks,
    characters,
    credits,
    interface,
    locators,
    markup,
    publishers,
    refusals,
    saved_pages,
    self_reference,
    sheet_names,
    signatures,
    study_rules,
    traces,
    unclear_names,
)
from comparisons.engine.blinding.sources import markers, numbering
from comparisons.engine.blinding.spans import Spans
from comparisons.engine.blinding.undone_edits import restored_names, without_undone
from comparisons.engine.language import is_russian
from comparisons.engine.turns import FILES, SHEET, Turn, file_names, join_turns, split_turns

Rule = Callable[[Draft, Context], Iterable[Cut]]
Placed = TypeVar("Placed", Edit, Flag)

# Each rule sees the work of those before it, and `tiers` decides what becomes of each of its cuts.
CHARACTERS: tuple[Rule, ...] = (
    characters.entities,
    characters.invisible,
)
UNWRAPPING: tuple[Rule, ...] = (
    traces.reasoning,
    traces.wrappers,
    markup.hidden,
    markup.pictures,
    markers.wrappers,
    markup.tags,
)
REVISIONS: tuple[Rule, ...] = (
    change_marks.in_one_form,
    change_marks.copied_links,
)
AROUND_THE_ANSWER: tuple[Rule, ...] = (
    saved_pages.saved_page,
    refusals.refusal,
    study_rules.phrases,
    interface.buttons,
    numbering.find_sources,
    characters.private_use,
    interface.stock_lines,
    interface.stamps,
    numbering.number_sources,
)
PROSE: tuple[Rule, ...] = (
    locators.database_citations,
    locators.editorial_numbers,
    publishers.house_terms,
    self_reference.stock_clauses,
    credits.credits,
    signatures.signatures,
    self_reference.emptied_sections,
)
UNCLEAR: tuple[Rule, ...] = (
    recurring.recurring,
    recurring.recurring_sites,
    unclear_names.unclear_names,
    self_reference.remaining_stock,
    characters.stray_script,
)
# A cut can bring a new give-away together, so some rules run again until they find nothing.
MAX_PASSES = 4


@dataclass(frozen=True)
class Blinded:
    text: str
    html: str
    source: str  # the Markdown that both were rendered from
    edits: list[Edit]
    flags: list[Flag]


class Given(NamedTuple):
    answer: str
    task: TaskTexts
    system: str


def blind_together(answers: Sequence[Given], policy: Policy) -> Iterator[Blinded]:
    """A study's answers in order, each with the others as evidence."""
    study = StudyEvidence[int](policy.systems)
    tasks = {given.task.setting: given.task for given in answers}
    for setting, task in tasks.items():
        study.add_task(setting, task)
    for index, given in enumerate(answers):
        study.add_answer(index, given.task.setting, given.system, given.answer)
    for index, evidence in study.evidence():
        given = answers[index]
        yield blind(given.answer, given.task.setting, given.system, policy, None, evidence)


def blind(
    answer: str,
    question: str = "",
    system: str = "",
    policy: Policy | None = None,
    corrections: Corrections | None = None,
    evidence: Evidence | None = None,
) -> Blinded:
    policy = policy or Policy()
    corrections = corrections or Corrections()
    if system and all(known.name != system for known in policy.systems):
        policy = replace(policy, systems=(*policy.systems, KnownSystem(system)))

    evidence = evidence or Evidence()
    turns = split_turns(answer)
    has_files = any(turn.role in FILES for turn in turns)

    def blind_turn(turn: Turn, own: Corrections) -> Blinded:
        context = Context(question, system, policy, own, evidence, turn)
        # Beside a file, a note of stock words alone is no refusal.
        return _blind_turn(turn.text, context, own, may_vanish=has_files and len(turns) > 1)

    if turns[0].text == answer:
        return blind_turn(turns[0], corrections)
    # Each turn or file has its own greeting and sign-off, so each is blinded as an answer.
    parts = [(turn, blind_turn(turn, _within(turn, corrections))) for turn in turns]
    # Where an answer has only its own turns, the task has the questions between them.
    asked = (render(t.text, policy.style) for t in split_turns(question) if t.role == "user")
    shown: list[tuple[str, Rendered]] = []
    for turn, part in parts:
        if shown and shown[-1][0] == turn.role == "assistant":
            shown.append(("user", next(asked, Rendered("", ""))))
        shown.append((turn.role, Rendered(part.html, part.text)))
    if has_files:
        shown = [(role, part) for role, part in shown if part.text] or shown[:1]
    names = [Edit("file_name", *span, answer[slice(*span)], "") for span in file_names(answer)]
    edits = [_moved(edit, turn.start) for turn, part in parts for edit in part.edits]
    is_one_file = len(shown) == 1 and shown[0][0] in FILES  # which then reads like any answer
    return Blinded(
        shown[0][1].text if is_one_file else join_turns((r, p.text) for r, p in shown if p.text),
        parts_html(shown, question),
        join_turns((turn.role, part.source) for turn, part in parts),
        sorted([*names, *edits], key=lambda edit: edit.start),
        [_moved(flag, turn.start) for turn, part in parts for flag in part.flags],
    )


def _moved(place: Placed, by: int) -> Placed:
    return replace(place, start=place.start + by, end=place.end + by)


def _within(turn: Turn, corrections: Corrections) -> Corrections:
    at = turn.start
    size = len(turn.text)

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
        tuple((start - at, end - at, remove) for start, end, remove in corrections.decisions),
    )


def _blind_turn(
    answer: str, context: Context, corrections: Corrections, may_vanish: bool
) -> Blinded:
    draft = Draft(answer)
    draft.make([Cut(start, end, "hand", words) for start, end, words in corrections.by_hand])
    terms = map(study_rules.phrase_pattern, context.policy.protected)
    context.protected = Spans(match.span() for term in terms for match in term.finditer(answer))

    def run(rules: tuple[Rule, ...]) -> bool:
        changes = [tiers.apply(rule(draft, context), draft, context) for rule in rules]
        return any(changes)

    def repeat(rules: tuple[Rule, ...]) -> None:
        for _ in range(MAX_PASSES):
            if not run(rules):
                break

    context.is_russian = is_russian(answer)
    run(CHARACTERS)
    if context.role == SHEET:
        run((sheet_names.sheet_name,))
    repeat(UNWRAPPING)
    run(REVISIONS)
    if draft.has_edits("reasoning", "hidden"):  # which may have been in another language
        context.is_russian = is_russian(draft.text)
    run(AROUND_THE_ANSWER)
    if context.sources.sources:
        run((interface.stock_lines,))  # for the titles in their list
    repeat(PROSE)
    run(UNCLEAR)
    if answer.strip() and not draft.text.strip() and not may_vanish:
        # A blank column would look like a fault.
        context.is_russian = is_russian(answer)
        context.flags.clear()
        draft = Draft(answer)
        tiers.apply([refusals.in_place_of_nothing(answer, context)], draft, context)

    edits, undone = without_undone(draft.edits, corrections.kept)
    source = draft.text
    if undone:
        source = spliced(answer, ((edit.start, edit.end, edit.after) for edit in edits))
    flags = [*context.flags.values(), *restored_names(answer, undone, context)]
    rendered = render(source, context.policy.style)
    flags.sort(key=lambda flag: flag.start)
    return Blinded(rendered.text, rendered.html, source.strip("\n"), edits, flags)
