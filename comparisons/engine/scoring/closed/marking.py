"""One reply against its right answer, by either scorer."""

import re
from functools import lru_cache

from comparisons.engine.scoring.closed import corrected, upstream
from comparisons.engine.scoring.closed.gold import UNREADABLE, Gold, Reading
from comparisons.engine.turns import split_turns

SCORERS = ("corrected", "upstream")
MISSING = Reading(0.0, status="missing")
FAILED = Reading(0.0, status="failed", most=1.0)  # it says nothing of what the product knows
_SPREADSHEET_ERROR = re.compile(
    r"#(?:DIV/0|VALUE|REF|NUM|NULL|ДЕЛ/0|ЗНАЧ|ССЫЛКА)!|#(?:N/A|Н/Д|NAME\?)"
)
# In an answer's cell. Its figures are no answer.
_SERVICE_ERROR = re.compile(
    r"(?i)\W*(?:(?:http |api )?error\b\W{1,3}\d{3}|ошибка\W{1,3}\d{3}|(?:the )?request timed out"
    r"|rate limit|\d{3} (?:too many|internal server|bad gateway|service unavailable))"
)
_ABSTENTION = re.compile(
    r"(?i)недостаточно (?:данных|информации|сведений)|(?:данных|информации|сведений) недостаточно"
    r"|нет (?:достаточных )?(?:данных|информации)|\bне знаю"
    r"|не могу (?:\w+ )?(?:ответить|сказать|определить)"
    r"|затрудняюсь|(?:insufficient|not enough) (?:data|information)|\bI do(?: not|n['’]t) know"
    r"|\b(?:cannot|can['’]t|unable to) (?:answer|say|determine|be determined)"
    r"|\bI do(?: not|n['’]t) have (?:access|enough)"
    r"|(?:рассчитать|определить|ответить) (?:\w+ )?(?:невозможно|нельзя)"
)
# It names rivals only to say that it cannot choose between them.
_EITHER_WAY = re.compile(r"(?i)\b(?:either|yes or no|то ли|либо|а возможно)\b|«да» или «нет»")
_CANNOT_SAY = re.compile(
    r"(?i)\b(?:cannot|can['’]t|unable to) (?:tell|say|choose|give a yes)|сказать не могу"
    r"|ответить .{0,20}(?:нельзя|невозможно)"
)
# As in "I cannot be sure of every detail, but it is…".
_GOES_ON = re.compile(r"(?i)\b(?:but|however|но|однако)\b")
_OPENING = 200  # characters, within which a reply that abstains says so


@lru_cache(maxsize=50_000)  # a page asks again about the same replies
def mark(gold: Gold, reply: str, scorer: str = "corrected") -> Reading:
    """Upstream has no rule for numbers or labels, so those are read in the one way."""
    if not reply.strip():
        return MISSING
    is_upstream = scorer == "upstream" and gold.type in upstream.READERS
    if not is_upstream:
        own = [turn.text for turn in split_turns(reply) if turn.role != "user"]
        reply = "".join(own[-1:]).rpartition("</think>")[2]
        reply = re.sub(r"\s{2,}", _one_space, _SPREADSHEET_ERROR.sub("", reply))
        if _SERVICE_ERROR.match(reply):
            return UNREADABLE
    read = (upstream if is_upstream else corrected).READERS[gold.type]
    found = read(gold, reply) if reply.strip() else UNREADABLE
    abstention = _ABSTENTION.search(reply, 0, _OPENING)
    if abstention and not (found.score or found.said):
        may_answer = found.status == "unsure" and _GOES_ON.search(reply, abstention.end())
        return found if may_answer and not is_upstream else Reading(0.0, status="abstained")
    if found.status == "unsure" and _EITHER_WAY.search(reply) and _CANNOT_SAY.search(reply):
        return Reading(0.0, status="abstained")
    return found._replace(most=None) if is_upstream else found


def _one_space(spaces: re.Match[str]) -> str:
    return "\n" if "\n" in spaces[0] else " "
