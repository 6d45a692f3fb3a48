"""Works out for the queue whom each task is for, and who may not see which answer."""

import json
from collections import defaultdict

from comparisons.blinding.sentences import is_russian
from comparisons.intake.people import addresses_in
from comparisons.models import Bar, Study
from comparisons.vault.models import Original

AS_WRITTEN = "*"  # in place of a tag: the language that the task is written in


def tag_names(study: Study) -> list[str]:
    return sorted({name for tags in study.tasks.values_list("tags", flat=True) for name in tags})


def find_audiences(study: Study) -> None:
    """After a change to the matching or the tasks. A task without the tag is for everyone."""
    matching = Study.objects.values_list("matching", flat=True).get(pk=study.pk)
    study.audiences.all().delete()
    tasks: dict[str, list[int]] = defaultdict(list)
    for task in study.tasks.only("study", "tags", "question", "reworded") if matching else ():
        tags = task.tags | {AS_WRITTEN: ["ru" if is_russian(task.wording) else "en"]}
        needs = {field: sorted(tags[tag]) for field, tag in matching.items() if tags.get(tag)}
        tasks[json.dumps(needs)].append(task.pk)
    for wanted, ids in tasks.items():
        audience = study.audiences.create(needs=json.loads(wanted))
        for start in range(0, len(ids), 5000):
            study.tasks.filter(pk__in=ids[start : start + 5000]).update(audience=audience)


def bar_authors(study: Study) -> None:
    """After answers or raters are added."""
    raters = dict(study.raters.values_list("email", "pk"))
    written = Original.objects.filter(round__study=study).exclude(author="")
    bars = (
        Bar(rater_id=raters[email], answer_id=answer)
        for answer, author in written.values_list("pk", "author")
        for email in addresses_in(author.lower())
        if email in raters
    )
    Bar.objects.bulk_create(bars, ignore_conflicts=True, batch_size=2000)
