"""Tasks, people, systems and judges were the study's. Now each round has its own.

The latest round keeps the rows, and so their ids. An earlier one gets copies, put back as they
stood when it ended: its `Legacy` and its protocol say how that was.
"""

from itertools import pairwise, product
from typing import Any

from django.db import migrations
from django.db.models import Q

from comparisons.engine.blinding.parts import render_unblinded
from comparisons.engine.figures.protocol import amended, commitment

OWNED = (
    "comparisons.Audience",
    "comparisons.Exclusion",
    "comparisons.Judge",
    "comparisons.Rater",
    "comparisons.Task",
    "vault.Import",
    "vault.Run",
    "vault.System",
    "vault.WordRuling",
)
OF_TASK = (
    "question",
    "reworded",
    "facts",
    "choices",
    "dossier",
    "norm",
    "wrong_norm",
    "outdated_norm",
)
OF_REFERENCE = ("reference", "answer_type", "gold", "accept", "tolerance", "mandatory_sources")
OF_SYSTEM = ("kind", "maker", "model", "settings", "prompt")

Ids = dict[Any, Any]  # each row's id → its copy's


class Splitter:
    def __init__(self, apps: Any, database: str, study: Any) -> None:
        self.apps = apps
        self.database = database
        self.study = study
        self.rounds = list(self.rows("comparisons.Round", study=study).order_by("number"))
        self.latest = self.rounds[-1]
        entries = self.rows("vault.LogEntry", study=study, action="new_round")
        self.starts = {int(entry.detail): entry.created_at for entry in entries}
        self.skips: dict[int, list[int]] = {round.pk: [] for round in self.rounds}

    def rows(self, model: str, *conditions: Q, **wanted: Any) -> Any:
        manager = self.apps.get_model(model)._base_manager
        return manager.using(self.database).filter(*conditions, **wanted)

    def copy(self, rows: Any, **changes: Any) -> Ids:
        """A change is a value for all the copies, or the `Ids` of what the rows point at."""
        ids = {}
        for pk in list(rows.order_by("pk").values_list("pk", flat=True)):
            table = rows.model._base_manager.using(self.database)
            values = table.filter(pk=pk).values().get()
            if rows.model._meta.pk.name == "id":
                del values["id"]
            if "copied_from" in values:
                values["copied_from"] = pk
            for name, change in changes.items():
                values[name] = change.get(values[name]) if isinstance(change, dict) else change
            ids[pk] = table.create(**values).pk
            if "created_at" in values:  # which creating has overwritten
                table.filter(pk=ids[pk]).update(created_at=values["created_at"])
        return ids

    def repoint(self, rows: Any, field: str, ids: Ids) -> None:
        for old in set(rows.values_list(field, flat=True)) & ids.keys():
            rows.filter(**{field: old}).update(**{field: ids[old]})

    def split(self) -> None:
        study = self.study
        rounds = self.rows("comparisons.Round", study=study)
        names = ("guidelines", "matching", "canary", "tools")
        rounds.update(**{name: getattr(study, name) for name in names})
        rounds.exclude(pk=self.latest.pk).update(is_latest=False)
        for model in OWNED:
            self.rows(model, study=study).update(round=self.latest)

        # The worker may have begun to remove a deleted study, and needs no more than this.
        steps = [] if study.deleted_at else list(pairwise(self.rounds))
        for earlier, later in steps:
            self.copy_last_answers(earlier, later)
            self.carry_skips(earlier, later)
        for earlier, later in steps:
            self.give_own_rows(earlier, later)
        answered = self.rows("vault.Original", round=self.latest).values("system")
        if steps:
            gone = self.rows("vault.System", round=self.latest, has_left=True)
            gone.exclude(pk__in=answered).delete()

    def copy_last_answers(self, earlier: Any, later: Any) -> None:
        """The later round used to blind and compare the earlier one's very answers."""
        place = ("task", "system", "condition")
        new = self.rows("vault.Original", round=later, is_of_last_round=False)
        wanted = set(new.values_list(*place))
        old = self.rows("vault.Original", round=earlier, is_of_last_round=False)
        rated = old.filter(is_paired=True, status__in=["answered", "refused"])
        first_runs = {row[:3]: row[3] for row in rated.order_by("-run").values_list(*place, "pk")}
        pairs = self.rows("comparisons.Comparison", round=later, is_drift=True)
        compared = old.filter(Q(pk__in=pairs.values("first")) | Q(pk__in=pairs.values("second")))
        needed = {first_runs[each] for each in wanted & first_runs.keys()}
        needed |= set(compared.values_list("pk", flat=True))

        answers: Ids = {}
        for pk in sorted(needed):
            answers |= self.copy(self.rows("comparisons.Answer", pk=pk), round_id=later.pk)
            self.copy(
                old.filter(pk=pk),
                answer_id=answers,
                round_id=later.pk,
                is_of_last_round=True,
                is_paired=later.state != "draft",
            )
            self.copy(self.rows("vault.Flag", original=pk), original_id=answers)
            self.copy(self.rows("comparisons.Bar", answer=pk), answer_id=answers)
        self.repoint(pairs, "first", answers)
        self.repoint(pairs, "second", answers)
        guesses = self.rows("comparisons.Guess", vote__comparison__round=later)
        self.repoint(guesses, "answer", answers)
        for pk, as_rated in old.exclude(as_rated={}).values_list("pk", "as_rated"):
            self.rows("comparisons.Answer", pk=pk).update(**as_rated)

    def carry_skips(self, earlier: Any, later: Any) -> None:
        """A conflict, a report or "not my field" held for the task in later rounds too."""
        end = self.starts[later.number]
        made = self.rows(
            "comparisons.Skip", Q(comparison__round=earlier) | Q(grading__round=earlier)
        )
        self.skips[earlier.pk] += made.values_list("pk", flat=True)
        own = self.rows("comparisons.Skip", pk__in=self.skips[earlier.pk])
        standing = own.exclude(ended_at__lt=end).exclude(why="later")
        self.skips[later.pk] += self.copy(standing, comparison_id=None, grading_id=None).values()
        own.filter(ended_at__gte=end).update(ended_at=None)

    def give_own_rows(self, round: Any, later: Any) -> None:
        end = self.starts[later.number]
        legacy = self.rows("vault.Legacy").get(round=later)
        registration = self.rows("vault.Registration").get(round=round)
        changes = self.rows("vault.Amendment", round=round).order_by("pk")
        protocol = amended(registration.protocol, (c for each in changes for c in each.changes))
        guidelines = protocol["rules"].get("guidelines", "")
        self.rows("comparisons.Round", pk=round.pk).update(guidelines=guidelines)
        for model in ("vault.Import", "vault.Run"):
            self.rows(model, round=self.latest, created_at__lt=end).update(round=round)
        self.copy(self.rows("vault.WordRuling", round=self.latest), round_id=round.pk)

        tasks = self.copy_tasks(round, legacy, registration.openings)
        rubrics = self.copy_rubrics(legacy, tasks)
        raters = self.copy_raters(round, end, tasks)
        systems = self.copy_systems(round, protocol["participants"])
        versions = self.copy_judges(round, legacy)
        objections = self.rows("comparisons.Objection", grade__grading__round=round)
        objections.filter(ruled_at__gte=end).update(
            ruled_at=None, ruled_by="", reason="", correction=None
        )
        skips = self.rows("comparisons.Skip", pk__in=self.skips[round.pk])
        for rows, field, ids in (
            (self.rows("comparisons.Answer", round=round), "task", tasks),
            (self.rows("comparisons.Comparison", round=round), "task", tasks),
            (self.rows("comparisons.Grading", round=round), "task", tasks),
            (self.rows("comparisons.Grading", round=round), "rubric", rubrics),
            (self.rows("comparisons.Seat", round=round), "task", tasks),
            (self.rows("comparisons.Seat", round=round), "rater", raters),
            (self.rows("comparisons.Vote", comparison__round=round), "rater", raters),
            (self.rows("comparisons.Grade", grading__round=round), "rater", raters),
            (self.rows("comparisons.Bar", answer__round=round), "rater", raters),
            (self.rows("comparisons.Judgment", answer__round=round), "version", versions),
            (self.rows("comparisons.Measurement", answer__round=round), "version", versions),
            (self.rows("vault.Run", round=round), "version", versions),
            (self.rows("vault.Original", round=round), "task", tasks),
            (self.rows("vault.Original", round=round), "system", systems),
            (objections, "rubric", rubrics),
            (objections, "correction", rubrics),
            (skips, "task", tasks),
            (skips, "rater", raters),
        ):
            self.repoint(rows, field, ids)

    def copy_tasks(self, round: Any, legacy: Any, openings: dict[str, Any]) -> Ids:
        committed: dict[tuple[str, str], list[Any]] = {}
        for opening in openings.values():
            place = (opening["task_id"], opening["part"])
            committed.setdefault(place, []).append(opening["content"])
        tags = {row["task_id"]: row["tags"] for row in legacy.ending["scored"]}

        tasks: Ids = {}
        for pk, key in self.rows("comparisons.Task", round=self.latest).values_list("pk", "key"):
            if key not in legacy.tasks:
                continue
            row = self.rows("comparisons.Task", pk=pk)
            tasks |= self.copy(row, round_id=round.pk, audience_id=None)
            task = self.rows("comparisons.Task").get(pk=tasks[pk])
            task.is_excluded = key in legacy.ending["excluded"]
            task.is_practice = key in legacy.ending["practice"]
            task.tags = tags.get(key, task.tags)
            asked, scored_by = legacy.tasks[key]
            for content in committed.get((key, "task"), ()):
                if commitment("", content)[:16] == asked:
                    self.restore_texts(task, content)
                    self.copy_documents(pk, task, content.get("documents", {}))
            references = [None, *committed.get((key, "reference"), ())]
            criteria = [None, *committed.get((key, "criteria"), ())]
            for reference, rows in product(references, criteria):
                parts = {"reference": reference, "criteria": rows}
                if commitment("", {n: part for n, part in parts.items() if part})[:16] == scored_by:
                    self.restore_reference(task, reference or {})
            task.save(using=self.database)
        return tasks

    def restore_texts(self, task: Any, content: dict[str, Any]) -> None:
        before = (task.reworded or task.question, task.facts)
        for name in OF_TASK:
            setattr(task, name, content.get(name, ""))
        if before != (task.reworded or task.question, task.facts):
            task.html = render_unblinded(task.reworded or task.question)
            task.facts_html = task.facts and render_unblinded(task.facts)

    def restore_reference(self, task: Any, content: dict[str, Any]) -> None:
        if task.reference != (reference := content.get("reference", "")):
            task.reference_html = reference and render_unblinded(reference)
        for name in OF_REFERENCE:
            setattr(task, name, content.get(name, ""))
        task.relevant_ids = content.get("relevant_ids", {})

    def copy_documents(self, original: int, task: Any, digests: dict[str, str]) -> None:
        copied = 0
        for name, digest in digests.items():
            same = self.rows("comparisons.Document", task=original, name=name, digest=digest)
            copied += len(self.copy(same, task_id=task.pk))
        # One that has been replaced since is gone. The task must still not pass for unchanged.
        task.is_corrected = copied < len(digests)

    def copy_rubrics(self, legacy: Any, tasks: Ids) -> Ids:
        rubrics: Ids = {}
        for pk in legacy.ending["rubrics"]:
            for last in self.rows("comparisons.Rubric", pk=pk):
                so_far = self.rows(
                    "comparisons.Rubric", task=last.task_id, version__lte=last.version
                )
                rubrics |= self.copy(so_far, task_id=tasks)
        return rubrics

    def copy_raters(self, round: Any, end: Any, tasks: Ids) -> Ids:
        """With their exclusions and sign-offs, and those of the tasks."""
        everyone = self.rows("comparisons.Rater", round=self.latest)
        raters = self.copy(everyone, round_id=round.pk, password="", is_excluded=False)
        copies = self.rows("comparisons.Rater", round=round)
        acted = self.rows("vault.LogEntry", study=self.study, created_at__lt=end).exclude(by="")
        copies.filter(email__in=acted.values("by")).update(was_organiser=True)

        made = self.rows("comparisons.Exclusion", round=self.latest, created_at__lt=end)
        self.copy(made, round_id=round.pk, task_id=tasks, rater_id=raters)
        exclusions = self.rows("comparisons.Exclusion", round=round)
        exclusions.filter(lifted_at__gte=end).update(lifted_at=None, lifted_by="")
        excluded = exclusions.filter(lifted_at=None).exclude(rater=None).values("rater")
        copies.filter(pk__in=excluded).update(is_excluded=True)
        signed = self.rows("comparisons.SignOff", task__round=self.latest, answered_at__lt=end)
        self.copy(signed, task_id=tasks, rater_id=raters)
        return raters

    def copy_systems(self, round: Any, participants: dict[str, Any]) -> Ids:
        answered = self.rows("vault.Original", round=round).values("system")
        took_part = Q(pk__in=answered) | Q(name__in=list(participants))
        systems = self.copy(
            self.rows("vault.System", took_part, round=self.latest), round_id=round.pk
        )
        for name, details in participants.items():
            if isinstance(details, dict):
                as_it_was = {field: details[field] for field in OF_SYSTEM}
                self.rows("vault.System", round=round, name=name).update(**as_it_was)
        return systems

    def copy_judges(self, round: Any, legacy: Any) -> Ids:
        versions: Ids = {}
        for pk, decides in legacy.ending["judges"]:
            for last in self.rows("comparisons.JudgeVersion", pk=pk):
                row = self.rows("comparisons.Judge", pk=last.judge_id)
                judge = self.copy(row, round_id=round.pk, decides=decides)
                so_far = self.rows(
                    "comparisons.JudgeVersion", judge=last.judge_id, number__lte=last.number
                )
                versions |= self.copy(so_far, judge_id=judge)
        return versions


def give_each_round_its_rows(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    for study in apps.get_model("comparisons.Study").objects.using(database):
        Splitter(apps, database, study).split()


class Migration(migrations.Migration):
    dependencies = [("vault", "0014_rounds_own_their_rows")]

    operations = [migrations.RunPython(give_each_round_its_rows)]
