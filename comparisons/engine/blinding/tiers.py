"""What becomes of each cut that a rule asks for: an edit, a flag or nothing.

Certain: made, unless the guard objects. Likely: the same, but never in drafted or quoted text.
Unclear, or objected to: a flag, which follows the organiser's decision or else its proposal.
"""

import re
from collections.abc import Iterable

from comparisons.engine.blinding import guard
from comparisons.engine.blinding.context import Context
from comparisons.engine.blinding.draft import Draft
from comparisons.engine.blinding.edits import Cut, Doubt, Flag, kind_of
from comparisons.engine.blinding.mending import mend
from comparisons.engine.blinding.sentences import excerpt_around
from comparisons.engine.blinding.sources.register import PLACEHOLDER
from comparisons.engine.blinding.spans import Spans
from comparisons.engine.blinding.voice import Voice

_OF_FORM = ("markup", "invisible", "hidden", "reasoning", "phrase", "sheet_name")


def apply(cuts: Iterable[Cut], draft: Draft, context: Context) -> bool:
    """Whether anything changed. Of two cuts that overlap, the one that starts first wins."""
    ordered = sorted(cuts, key=lambda cut: (cut.start, -cut.end))
    if not ordered:
        return False
    flagged = {(flag.start, flag.end) for flag in context.flags.values()}
    within_flags = Spans(flagged)
    allowed: list[Cut] = []
    done = 0
    for cut in ordered:
        if cut.start < done or draft.text[cut.start : cut.end] == cut.replacement:
            continue
        place = cut.place or draft.in_original(cut.start, cut.end)
        is_asked_about = within_flags.overlaps(*place) and place not in flagged
        if is_asked_about and not kind_of(cut.rule).is_certain:
            continue  # it is inside words that a person will decide on
        if _is_allowed(cut, place, draft, context):
            done = cut.end
            last = allowed[-1] if allowed else None
            if last and _is_continued(last, cut, draft.text):
                allowed[-1] = last._replace(end=cut.end, replacement=cut.replacement)
            else:
                allowed.append(cut)
    mended: list[Cut] = []
    for cut in allowed:
        start, end, replacement = _mended(cut, draft.text)
        start = max(start, mended[-1].end if mended else 0)
        if start <= end:
            mended.append(cut._replace(start=start, end=end, replacement=replacement))
    draft.make(mended)
    return bool(mended)


def _is_continued(last: Cut, cut: Cut, text: str) -> bool:
    """Neighbouring deletions are mended as one."""
    if last.replacement or last.exact or cut.exact or text[last.end : cut.start].strip(" \t"):
        return False
    return not cut.replacement or cut.rule == last.rule


def _mended(cut: Cut, text: str) -> tuple[int, int, str]:
    if cut.exact:
        return cut.start, cut.end, cut.replacement
    return mend(text, cut.start, cut.end, cut.replacement)


def _is_allowed(cut: Cut, place: tuple[int, int], draft: Draft, context: Context) -> bool:
    if context.protected.overlaps(*place):
        return False
    # Lawyers have the document, and an edit to its words would look like the product's change.
    if cut.rule not in _OF_FORM and context.copied.holds(*place) and place not in context.decisions:
        return False
    doubt = cut.doubt
    if not kind_of(cut.rule).is_certain:
        voice = context.voices(draft).at(cut.start, cut.end)
        is_drafted = voice in (Voice.DRAFTED, Voice.QUOTED)
        if is_drafted and _is_substance(cut, voice, context) and place not in context.decisions:
            return False
        if is_drafted or (voice is Voice.UNSURE and not cut.is_own_voice):
            doubt = doubt._replace(proposal="keep") if doubt else Doubt("in_a_draft")
    if not doubt or doubt.proposal == "remove":
        doubt = _objection(cut, draft, context) or doubt
    if not doubt:
        return True
    flag = _flag(cut, doubt, place, draft, context)
    # Two names in words that were typed or moved have one place, and both must be shown.
    context.flags.setdefault((*place, cut.start if cut.place else 0), flag)
    return flag.proposal == "remove" if flag.removed is None else flag.removed


def _is_substance(cut: Cut, voice: Voice, context: Context) -> bool:
    """In a draft or a quotation, a cut is dropped unless its words could hardly belong there."""
    if cut.rule in ("self_reference", "credit", "notice"):
        return voice is Voice.QUOTED and context.reader.is_about_tools
    if cut.rule == "recurring":
        return not cut.is_own_voice
    # Any other rule, such as the organiser's own, is never passed over in silence.
    return cut.rule in ("disclaimer", "publisher", "stray")


def _objection(cut: Cut, draft: Draft, context: Context) -> Doubt | None:
    kind = kind_of(cut.rule)
    if len(kind.may_hold) == len(guard.Loss):
        return None
    names = [] if kind.is_certain else context.names_within(draft, cut.start, cut.end)
    lost = guard.losses(draft.text, *_mended(cut, draft.text), cut.moved, names) - kind.may_hold
    gravest = next((loss for loss in guard.Loss if loss in lost), None)
    return Doubt(f"loses_{gravest}") if gravest else None


def _flag(cut: Cut, doubt: Doubt, place: tuple[int, int], draft: Draft, context: Context) -> Flag:
    around, offset = excerpt_around(draft.text, cut.start, cut.end)
    return Flag(
        key=f"{doubt.reason}:{doubt.subject}",
        reason=doubt.reason,
        start=place[0],
        end=place[1],
        text=draft.text[cut.start : cut.end],
        after=re.sub(PLACEHOLDER, context.say(" [source]", " [источник]"), cut.replacement),
        context=around,
        offset=offset,
        proposal=doubt.proposal,
        removed=context.decisions.get(place),
    )
