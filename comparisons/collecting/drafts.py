"""A collector's draft, and sending it."""

from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from comparisons.collecting.prompts import Prompt
from comparisons.collecting.work import is_being_rated
from comparisons.engine.errors import Refusal
from comparisons.engine.intake import values
from comparisons.engine.intake.documents.answer_files import AnswerFile, answer_text
from comparisons.engine.turns import join_turns
from comparisons.studies.jobs import start_job
from comparisons.vault.models import Job, Original
from comparisons.vault.trials import CollectedAnswer

# A page that was open for longer was left for something else, and its time would mislead.
LONGEST_SITTING_SECONDS = 2 * 3600
SHORTEST_TELLING_TEXT = 80  # "Yes" may well be the answer to two tasks


class ReadFile(NamedTuple):
    name: str
    markdown: str
    warnings: list[str]


@dataclass
class Draft:
    answer: str = ""
    status: str = Original.Status.ANSWERED.value
    time_taken: str = ""  # as it was typed, or as the page's clock filled it in
    opened_at: int = 0  # when the task was first shown, in seconds since 1970
    asked: str = ""  # by the system
    told: list[str] = field(default_factory=list)  # facts of the dossier, or that one is not known
    files: list[ReadFile] = field(default_factory=list)

    def text(self) -> str:
        whole = answer_text([AnswerFile(*file[:2]) for file in self.files], self.answer)
        if not self.asked:
            return whole
        reply = "\n\n".join(self.told)
        return join_turns([("assistant", self.asked), ("user", reply), ("assistant", whole)])

    def is_other_than(self, sent: CollectedAnswer) -> bool:
        try:
            return (self.text(), self.status) != (sent.text, sent.status)
        except Refusal:  # it is too long to have been sent
            return True

    def seconds(self) -> float | None:
        if self.time_taken:
            return values.seconds(self.time_taken)
        elapsed = round(timezone.now().timestamp()) - self.opened_at
        return elapsed if 0 <= elapsed <= LONGEST_SITTING_SECONDS else None


def draft_of(row: CollectedAnswer) -> Draft:
    files = [ReadFile(*each) for each in row.draft.get("files", ())]
    return Draft(**row.draft | {"files": files})


def keep(row: CollectedAnswer, draft: Draft) -> None:
    row.draft = asdict(draft)
    row.save(update_fields=["draft"])


def repeats_another(row: CollectedAnswer, draft: Draft) -> bool:
    """As when the clipboard still held the last task's answer. A refusal may well recur."""
    text = draft.text()
    is_telling = len(text) >= SHORTEST_TELLING_TEXT and draft.status == Original.Status.ANSWERED
    others = row.collector.answers.exclude(task=row.task_id)
    return is_telling and text != row.text and others.filter(text=text).exists()


@transaction.atomic
def send(row: CollectedAnswer, draft: Draft, prompt: Prompt) -> None:
    """The worker then imports it. Sending the same again changes nothing."""
    round = row.collector.round
    round.lock()
    row.refresh_from_db(from_queryset=CollectedAnswer.objects.select_for_update())
    text = draft.text()
    is_same = row.task_version == prompt.version and not draft.is_other_than(row)
    if is_same and (not draft.time_taken or draft.seconds() == row.seconds):
        return
    if round.is_final or is_being_rated(row.collector, row.task_id, row.run):
        raise Refusal(_("Lawyers already have this answer, so it can no longer be changed."))
    if draft.time_taken or not row.status:  # the clock did not run while they came back to it
        row.seconds = draft.seconds()
    if not is_same:
        row.sent_at = timezone.now()
    row.text = text
    row.status = draft.status
    row.times_sent += 1
    row.task_version = prompt.version
    row.problem = ""
    row.may_replace = False
    row.save()
    start_job(round.study, Job.Kind.COLLECTED)
