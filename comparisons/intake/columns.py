"""People's own headings → the canonical columns."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from comparisons.errors import Refusal
from comparisons.language import gettext as _
from comparisons.records import PROFILE_LISTS

# Each field's other headings, the surer ones first. They are compared by letters and digits alone.
HEADINGS = {
    "task_id": "question id, prompt id, task no, task number, question no, question number, "
    "id задачи, id вопроса, номер задачи, номер вопроса, № задачи, № вопроса, код задачи, id, task",
    "question": "question text, prompt, instruction, query, вопрос, текст вопроса, запрос, "
    "задание, задача, task",
    "system": "system name, product, tool, service, система, сервис, продукт, model, model name, "
    "model id, модель, нейросеть, vendor",
    "answer": "answer text, response, output, reply, ответ, текст ответа",
    "facts": "fact pattern, факты, фабула, обстоятельства",
    "reference": "reference answer, model answer, эталон, эталонный ответ",
    "run": "run number, attempt, прогон, запуск, попытка",
    "condition": "условие",
    "cost": "стоимость",
    "seconds": "секунды, секунд",
    "answered_at": "дата ответа",
    "contexts": "retrieved contexts",
    "author": "автор",
    "system_a": "model a, система a, система а",
    "system_b": "model b, система b, система б",
    "outcome": "winner, исход, результат, победитель",
    "rater_id": "rater, оценщик, эксперт",
    "kind": "",
    "round": "раунд",
    "run_a": "",
    "run_b": "",
    "comment": "комментарий",
    "email": "email address, mail, почта, эл почта, электронная почта, адрес электронной почты",
    "role": "роль",
    "jurisdictions": "jurisdiction, юрисдикция, юрисдикции",
    "practice_areas": "practice area, practice, areas, area, практика, отрасль, отрасли права, "
    "отрасль права, специализация",
    "languages": "language, working languages, язык, языки",
    "years": "years in practice, experience, pqe, стаж",
    "quota": "квота",
}
ANSWER_FIELDS = (
    *("question", "task_id", "system", "answer", "run", "condition", "cost", "seconds"),
    *("answered_at", "contexts", "author", "facts", "reference"),
)
PERSON_FIELDS = ("email", "role", *PROFILE_LISTS, "years", "quota")
VOTE_FIELDS = (
    *("task_id", "question", "system_a", "system_b", "outcome", "rater_id", "kind", "round"),
    *("run_a", "run_b", "condition"),
)


def plain(heading: str) -> str:
    return re.sub(
        r"[\W_]", "", unicodedata.normalize("NFKC", heading.replace("№", "номер")).casefold()
    )


_SPELLINGS = {
    field: [plain(name) for name in (field, *others.split(",")) if name]
    for field, others in HEADINGS.items()
}
_KNOWN = {spelling for spellings in _SPELLINGS.values() for spelling in spellings}


def count_known(cells: Iterable[str], mapping: Mapping[str, str]) -> int:
    """How many of a row's cells read as headings. This is how the header row is found."""
    known = _KNOWN | {plain(column) for column in mapping.values()}
    return len({plain(cell) for cell in cells if len(cell) < 100} & known)


def match_columns(
    source: str, headings: list[str], fields: Iterable[str], mapping: Mapping[str, str]
) -> dict[str, int]:
    """The position of each field that the table has. The user's own mapping comes first."""
    spelled = [plain(heading) for heading in headings]
    fields = list(fields)
    found = {
        field: spelled.index(plain(column))
        for field, column in mapping.items()
        if field in fields and plain(column) in spelled
    }
    for field in fields:
        for spelling in _SPELLINGS[field] if field not in found else ():
            free = [i for i, s in enumerate(spelled) if s == spelling and i not in found.values()]
            if len(free) > 1:
                cause = _("two columns are headed “%s”. Rename or remove one.") % headings[free[0]]
                raise Refusal(f"{source}: {cause}")
            if free:
                found[field] = free[0]
                break
    return found


def missing_column(source: str, field: str, headings: list[str]) -> str:
    cause = _("there is no “%(field)s” column. The headings found are: %(headings)s.") % {
        "field": field,
        "headings": ", ".join(heading[:40] for heading in headings[:20] if heading) or "—",
    }
    return f"{source}: {cause}"
