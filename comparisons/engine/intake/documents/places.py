"""Works out from their folders and names which task and which system each document is of."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from comparisons.engine.intake import values
from comparisons.engine.intake.account import Account
from comparisons.engine.intake.archives import File
from comparisons.engine.intake.batch import BY_SYSTEM, BY_TASK, LAYOUT, Batch, Known
from comparisons.engine.intake.columns import plain
from comparisons.engine.intake.documents.reading import SUFFIXES, suffix_of
from comparisons.engine.intake.layout import RUN_IN_NAME
from comparisons.engine.language import gettext as _

# In a system's place, these names hold a part of the task.
TASK_PARTS = {
    word: part
    for part, words in {
        "question": "question questions task tasks prompt prompts вопрос вопросы задание задания",
        "facts": "facts фабула факты обстоятельства",
        "reference": "reference references referenceanswer эталон эталоны эталонныйответ",
        "documents": "documents attachments документы вложения приложения",
    }.items()
    for word in words.split()
}
NOTE = r"(?:cover(?:ing)?[ _-]?)?(?:note|letter|e-?mail)|cover|записка|(?:сопроводительное )?письмо"
# What the files of one answer are called, as in "7 - cover note.txt".
_ANSWER_PART = re.compile(
    rf"(?i)(?:(.+?)[\s_.(–—-]+)??(?:{NOTE}|redline|mark-?up|clean|draft|memo|table|правки|проект"
    r"|таблица)\)?"
)
_MAY_END_A_NAME = re.compile(r"(?i)[^\W_] (?:draft|memo|table|проект)$")
_NUMBERED = re.compile(
    r"(?i)(?:t|q|task|question|case|вопрос|задание|задача|дело|№)?[\s._№#-]*(\d{1,6})"
)
_COPY = re.compile(r"(?i)(?: \(\d{1,2}\)| [-—] (?:copy|копия))+$")
_UNNAMED = {"answer", "response", "output", "reply", "text", "ответ", "текст"}
SUBFOLDERS = "subfolders"  # the topic of a question


class Place(NamedTuple):
    file: File
    outer: str
    inner: str
    run: int


def is_attachment(name: str) -> bool:
    return any(TASK_PARTS.get(plain(folder)) == "documents" for folder in name.split("/")[-3:-1])


def names_on(file_name: str) -> list[str]:
    """Its folders, and its own name without the ending."""
    *above, name = [part for part in file_name.split("/") if part not in ("", ".", "..")]
    above = [re.sub(r"(?i)\.zip$", "", part) for part in above]
    return [*above, _COPY.sub("", PurePosixPath(name).stem)]


class Names:
    """What a folder's or a file's name may stand for."""

    def __init__(self, batch: Batch, known: Known) -> None:
        self._task_ids = {*known.task_ids, *(task.task_id for task in batch.tasks)} - {""}
        self._systems = {values.system_key(name) for name in batch.systems}
        self._known = known
        self._on_paths: set[str] = set()
        self.chosen_system = batch.choices.system
        self._alike: dict[str, list[str]] = {}
        for task_id in self._task_ids:
            self._alike.setdefault(_task_key(task_id), []).append(task_id)

    def task_id(self, name: str) -> str:
        """A file called "Task 01" is of the task with the id 1, if there is just one such."""
        found = self._alike.setdefault(_task_key(name), [name])
        return found[0] if len(found) == 1 else name

    def add_tasks(self, files: Sequence[File]) -> None:
        """Those whose question is among the files, as in questions/Lease.txt."""
        for path in (names_on(file.name) for file in files if suffix_of(file.name) in SUFFIXES):
            self._on_paths.update(map(_task_key, self.possible_tasks("/".join(path) + ".txt")))
            for index, name in enumerate(path):
                if TASK_PARTS.get(plain(name)) == "question" and index >= len(path) - 2:
                    neighbours = path[index + 1 :] or path[index - 1 : index]
                    self._task_ids.update(map(self.task_id, neighbours))

    def is_known_task(self, name: str) -> bool:
        found = self._alike.get(_task_key(name), [])
        return name in self._task_ids or (len(found) == 1 and found[0] in self._task_ids)

    def is_surely_task(self, name: str) -> bool:
        is_a_year = re.fullmatch(r"(?:19|20)\d\d", name)
        return self.is_known_task(name) or bool(_NUMBERED.fullmatch(name) and not is_a_year)

    def has_documents_for(self, name: str) -> bool:
        return self.is_known_task(name) or _task_key(name) in self._on_paths

    def is_task(self, name: str) -> bool:
        return self.is_surely_task(name) or name[:1].isdigit()

    def is_system(self, name: str) -> bool:
        return (
            plain(name) in TASK_PARTS
            or values.system_key(name) in self._systems
            or self._known.is_system(name)
            or (bool(name) and name == self.chosen_system)
        )

    def halves(self, name: str) -> list[str]:
        """The two names in "Harvey - 7", "Harvey_7" or "Harvey 7"."""
        if len(halves := re.split(r" [-–—] |__", name)) == 2:
            return halves
        for pattern in (r"(.+)([_ -])([^_ ]*\d)", r"([^_ ]*\d)([_ ])(.+)"):
            if (found := re.fullmatch(pattern, name)) and not _NUMBERED.fullmatch(name):
                numbers = [bool(_NUMBERED.fullmatch(half)) for half in (found[1], found[3])]
                if any(numbers) and (found[2] == "_" or (found[2] == " " and self.is_system(name))):
                    return [found[1], found[3]]
        return []

    def without_part(self, above: list[str], name: str) -> str:
        """As "7" is of "7 redline". A task may be called "Lease redline" too."""
        found = _ANSWER_PART.fullmatch(name[-200:])
        if not (found and found[1]) or self.is_known_task(name):
            return name
        rest = found[1]
        if self.is_surely_task(rest) or self.halves(rest):
            return rest
        # A product may be called "Lexis Draft", but none is called "Lexis redline".
        is_product = self.is_system(rest) or any(map(self.is_surely_task, above[-1:]))
        return rest if is_product and not _MAY_END_A_NAME.search(name) else name

    def possible_tasks(self, file_name: str) -> list[str]:
        """The names on a path that could be its task's, if it has room for a system as well."""
        *above, name = names_on(file_name)
        if numbered := RUN_IN_NAME.fullmatch(name):
            name = numbered[1] or ""
        name = self.without_part(above, name)
        halves = self.halves(name)
        return [*above[-2:], name, *halves] if above or halves or self.chosen_system else []


def _task_key(name: str) -> str:
    numbered = _NUMBERED.fullmatch(name)
    return str(int(numbered[1])) if numbered else name.casefold()


def places_of(files: Sequence[File], batch: Batch, names: Names) -> list[Place]:
    """The last two names on each file's path, apart from a run's number or the file's own name."""
    folders = {file.name.rpartition("/")[0] for file in files}
    answer_folders = _answer_folders(files, names, batch.account)
    places = []
    passed_over = set()
    for file in files:
        *above, name = names_on(file.name)
        path = [*above, names.without_part(above, name)]
        run = 1
        if is_attachment(file.name):
            is_within = _is_within_task(above, folders) or any(
                map(names.is_surely_task, above[-2:-1])
            )
            is_for_task = plain(above[-1]) in TASK_PARTS and not is_within
            path = [*above, name] if is_for_task else above
        elif numbered := RUN_IN_NAME.fullmatch(path[-1]):
            path = [*above, *filter(None, [numbered[1]])]
            run = int(numbered[2])
        elif above and (numbered := RUN_IN_NAME.fullmatch(above[-1])) and not numbered[1]:
            is_part = tuple(above[:-1]) in answer_folders
            path = above[:-1] if is_part else path
            run = int(numbered[2]) if is_part else 1
        if (path and plain(path[-1]) in _UNNAMED) or (
            tuple(path[:-1]) in answer_folders and not is_attachment(file.name)
        ):
            path = path[:-1]
        if names.chosen_system and plain(path[-2] if len(path) > 1 else "") not in TASK_PARTS:
            path = [names.chosen_system, *path[-1:]]
        elif len(folders) == 1 and path and (halves := names.halves(path[-1])):
            path = halves
        elif len(path) > 2 and not any(map(names.is_system, path[-2:])):
            # As in Harvey/Leases/1.docx.
            if names.is_system(path[-3]) and plain(path[-3]) not in TASK_PARTS:
                path = [path[-3], f"{path[-2]} {path[-1]}"]
            elif f"{path[-3]}.zip/".lower() not in file.name.lower():
                passed_over.add(path[-3])
        if len(path) < 2:
            cause = _(
                "its name does not say both the product and the task. Put it in a folder named for "
                "its product, or name the product with the upload."
            )
            batch.problems.add(file.name, cause)
        else:
            places.append(Place(file, path[-2], path[-1], run))
    if len(passed_over) > 1:
        cause = _("These folders are read as neither products nor tasks: %s.")
        batch.warnings.append(cause % ", ".join(sorted(passed_over)[:10]))
    return places


def _answer_folders(files: Sequence[File], names: Names, account: Account) -> set[tuple[str, ...]]:
    """Those that hold the files of one answer, as Harvey/7 and 7/Harvey do."""
    contents = defaultdict(list)
    for *above, name in map(names_on, (file.name for file in files)):
        is_in_a_run = bool(above) and bool(RUN_IN_NAME.fullmatch(above[-1]))
        contents[tuple(above[:-1] if is_in_a_run else above)].append(name)
    parents = defaultdict(set)
    for folder in contents:
        parents[folder[-1:]].add(folder[:-1])

    found = set()
    unclear = []
    for folder, own in contents.items():
        outer, inner = ("", "", *folder)[-2:]
        is_of_a_task = any(plain(name) in TASK_PARTS for name in (outer, inner, *own))
        if is_of_a_task or any(map(names.is_surely_task, own)):
            continue
        if names.is_surely_task(inner):
            is_sure = bool(names.chosen_system) or names.is_system(outer)
            is_possible = bool(outer) and (is_sure or not any(map(names.is_system, own)))
        else:
            is_sure = names.is_known_task(outer)
            is_possible = names.is_surely_task(outer)
        parts = (_ANSWER_PART.fullmatch(name[-200:]) for name in own)
        if is_sure or (is_possible and any(part and not part[1] for part in parts)):
            found.add(folder)
        elif is_possible and len(parents[folder[-1:]]) > 1:  # as Alpha/7 and Beta/7 are
            unclear.append(folder)
    if unclear:
        text = _("Are the files in “%s”, and in folders like it, the parts of one answer?")
        options = {
            "one": _("Yes, each folder is one answer"),
            "several": _("No, each file is an answer"),
        }
        if account.ask(SUBFOLDERS, "", text % "/".join(unclear[0]), options) == "one":
            found.update(unclear)
    return found


def _is_within_task(above: list[str], folders: Collection[str]) -> bool:
    """As in 7/documents/lease.pdf, and unlike documents/7.pdf: its parent holds answers too."""
    parents = (folder.rpartition("/")[2] for folder in folders)
    return len(above) > 1 and above[-2] in parents


def layout_of(places: list[Place], names: Names, batch: Batch) -> str:
    def as_systems(some: set[str]) -> float:
        return sum(names.is_system(name) - names.is_task(name) for name in some) / len(some)

    outer = {place.outer for place in places}
    inner = {place.inner for place in places}
    if lead := as_systems(outer) - as_systems(inner):
        return BY_SYSTEM if lead > 0 else BY_TASK
    text = _(
        "It is not clear whether “%(outer)s” is a product and “%(inner)s” a task, or the other way "
        "round. How are the documents laid out?"
    )
    options = {
        BY_SYSTEM: _("A folder for each product, with a file for each task"),
        BY_TASK: _("A folder for each task, with a file for each product"),
    }
    parts = {"outer": places[0].outer, "inner": places[0].inner}
    return batch.account.ask(LAYOUT, "", text % parts, options)
