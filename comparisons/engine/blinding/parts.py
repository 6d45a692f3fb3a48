"""The turns and files of one text, each rendered, under neutral captions."""

from collections import Counter
from collections.abc import Sequence

from comparisons.engine.blinding.render import Rendered, render
from comparisons.engine.language import is_russian
from comparisons.engine.turns import DOCUMENT, FILES, SHEET, split_turns

_CAPTIONS = {
    "assistant": ("Note", "Записка"),
    DOCUMENT: ("Document", "Документ"),
    SHEET: ("Table", "Таблица"),
}


def parts_html(parts: Sequence[tuple[str, Rendered]], question: str = "") -> str:
    """From each part's role and rendering. Captions are in the question's language, so that they
    are the same for every answer to it."""
    if len(parts) < 2 or not any(role in FILES for role, _part in parts):
        return "".join(_follow_up(part) if role == "user" else part.html for role, part in parts)
    in_russian = is_russian(question or parts[0][1].text)
    totals = Counter(role for role, _part in parts)
    counts = Counter[str]()
    sections = []
    for role, part in parts:
        if role == "user":
            sections.append(_follow_up(part))
            continue
        counts[role] += 1
        caption = _CAPTIONS[role][in_russian] + (f" {counts[role]}" if totals[role] > 1 else "")
        opening = f'<section class="part {role}-part"><p class="caption">{caption}</p>'
        sections.append(f"{opening}{part.html}</section>")
    return "".join(sections)


def _follow_up(turn: Rendered) -> str:
    """The user's turn in a conversation. Like a source mark, its label is in its own language."""
    label = "Уточнение" if is_russian(turn.text) else "Follow-up"
    return f'<div class="follow-up"><p class="caption">{label}</p>{turn.html}</div>'


def render_unblinded(source: str) -> str:
    """The organiser's own text, a task or the guidelines, as HTML."""
    return parts_html([(turn.role, render(turn.text)) for turn in split_turns(source)])
