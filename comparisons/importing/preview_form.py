"""The preview's form: how the files were understood, for the organiser to change."""

import hashlib
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from comparisons.engine.intake.account import Question
from comparisons.engine.intake.batch import ADD_RUN, BY_SYSTEM, BY_TASK, LAYOUT, REPLACE, Choices
from comparisons.engine.intake.columns import ANSWERS_OF, OTHER, TAG
from comparisons.engine.intake.layout import COLUMN_QUESTION, ROLE_OF_OPTION
from comparisons.engine.intake.limits import MAX_NAME_CHARACTERS
from comparisons.engine.intake.rubrics.criteria import CRITERION_TYPE
from comparisons.engine.records import UNFINISHED
from comparisons.importing.summary import Summary
from comparisons.studies.forms.fields import LongText
from comparisons.tasks.scoring_labels import SCORING_LABELS

ROLES = {
    "question": _("Question"),
    "task_id": _("Task's id"),
    "system": _("Product"),
    "answer": _("Answer"),
    ANSWERS_OF: _("Answers by the product in the heading"),
    TAG: _("A tag of the task"),
    OTHER: _("Not used"),
    "facts": _("Facts"),
    "reference": _("Reference answer"),
    "good_law_on": _("Date on which the reference was good law"),
    "split": _("Split"),
    "task_author": _("Task's author"),
    "documents": _("Names of the task's documents"),
    "run": _("Run"),
    "condition": _("Condition"),
    "answered_at": _("Date of the answer"),
    "cost": _("Cost"),
    "seconds": _("Seconds"),
    "author": _("Email of the lawyer who wrote it"),
    "status": _("Answered, refused or failed"),
    "error": _("Error message"),
    "contexts": _("Retrieved passages"),
    "system_class": _("Product's class"),
    "system_maker": _("Maker"),
    "system_model": _("Model, if disclosed"),
    "system_settings": _("Product's settings"),
    "system_prompt": _("Product's prompt"),
    "review_by": _("Date by which to check the reference again"),
    "dossier": _("Further facts, given only when asked for"),
    "norm": _("The right norm"),
    "wrong_norm": _("A wrong norm"),
    "outdated_norm": _("An outdated norm"),
    **SCORING_LABELS,
    "retrieved_ids": _("Ids of the documents retrieved, best first"),
    "relevance": _("The relevance of each of those"),
    "canary": _("Canary line"),
    "rubric": _("Rubric: all of it, as text"),
    "criterion": _("Rubric: the criterion"),
    "criterion_id": _("Rubric: the criterion's id"),
    "group": _("Rubric: its group"),
    "weight": _("Rubric: its weight"),
    "critical": _("Rubric: whether it is critical"),
    "fault": _("Rubric: whether it describes a fault"),
    CRITERION_TYPE: _("Rubric: its type, such as penalty or critical"),
    "per_occurrence": _("Rubric: whether it counts each time"),
    "alternatives": _("Rubric: other accepted forms"),
    "guidance": _("Rubric: guidance for graders"),
    "passed": _("Grade: passed (on a fault, yes means absent)"),
    "met": _("Grade: met (on a fault, yes means present)"),
    "value": _("Grade: a level, or a number of times"),
    "scale": _("Grade: the scale"),
    "authority": _("Grade: the authority"),
    "severity": _("Grade: the severity"),
    "evidence": _("Grade: the evidence"),
    "system_a": _("Vote: the product on the left"),
    "system_b": _("Vote: the product on the right"),
    "outcome": _("Vote: the outcome"),
    "rater_id": _("Vote: the rater"),
    "comment": _("Vote: the comment"),
    "kind": _("Vote: its kind"),
    "round": _("Vote: the round"),
    "run_a": _("Vote: the run on the left"),
    "run_b": _("Vote: the run on the right"),
    "reasons_a": _("Vote: the reasons on the left"),
    "reasons_b": _("Vote: the reasons on the right"),
    UNFINISHED: _("Vote: whether rating was unfinished"),
}
LAYOUTS = {
    BY_SYSTEM: _("A folder for each product, with a file for each task"),
    BY_TASK: _("A folder for each task, with a file for each product"),
}
CHANGES = {
    ADD_RUN: _("Keep both: add each as a further run"),
    REPLACE: _("Replace the stored answers"),
}


class ReadingForm(forms.Form):
    def __init__(self, data: Any, preview: Summary, choices: Choices) -> None:
        super().__init__(data)
        self.choices = choices
        self.tables = [self._table(n, source) for n, source in enumerate(preview["sources"])]
        self.names = [self._name(f"name_{n}", *pair) for n, pair in enumerate(preview["spellings"])]
        self.rubrics = [self._rubric(n, each) for n, each in enumerate(preview["rubrics"])]
        self.questions: list[forms.BoundField] = []
        asked = [Question(**each) for each in preview["questions"]]
        self.decisions = {question.key: self._decision(question) for question in asked}
        self.questions += self.decisions.values()
        self.has_open_questions = not all(question.decision for question in asked)
        self.layout = None
        if preview["layout"] is not None and LAYOUT not in self.decisions:
            label = _("How are the documents laid out?")
            self.layout = self._radios("layout", label, LAYOUTS, preview["layout"])
        if preview["changed"]:
            label = _("Answers that differ from those already there: %d. What should be done?")
            radios = self._radios("changed", label % preview["changed"], CHANGES, choices.changed)
            self.questions.append(radios)
        if preview["votes_at_stake"]:
            label = _(
                "If they are replaced, set aside the votes on them (%d) and rate those pairs again"
            )
            field = forms.BooleanField(
                label=label % preview["votes_at_stake"], initial=choices.void_votes, required=False
            )
            self.questions.append(self._add("void_votes", field))
        if edited := preview["edits_at_stake"]:
            label = _("If they are replaced, drop the edits that you made by hand (answers: %d)")
            field = forms.BooleanField(
                label=label % edited, initial=choices.drop_edits, required=False
            )
            self.questions.append(self._add("drop_edits", field))

    def _add(self, name: str, field: forms.Field) -> forms.BoundField:
        self.fields[name] = field
        return self[name]

    def _name(self, key: str, label: Any, name: str) -> forms.BoundField:
        return self._add(
            key,
            forms.CharField(
                label=label, initial=name, max_length=MAX_NAME_CHARACTERS, required=False
            ),
        )

    def _decision(self, question: Question) -> forms.BoundField:
        # Named for the question, so that an old page cannot answer another one.
        name = "decision_" + hashlib.sha256(question.key.encode()).hexdigest()[:12]
        return self._radios(name, question.text, question.options, question.decision)

    def _radios(
        self, name: str, label: Any, options: dict[str, Any], initial: str
    ) -> forms.BoundField:
        field = forms.ChoiceField(
            label=label, choices=options, initial=initial, widget=forms.RadioSelect, required=False
        )
        return self._add(name, field)

    def _table(self, number: int, source: dict[str, Any]) -> dict[str, Any]:
        rows = []
        for index, (heading, role, example) in enumerate(
            () if source["tool"] else source["columns"]
        ):
            field = forms.ChoiceField(label=heading, choices=ROLES, initial=role, required=False)
            rows.append((self._add(f"column_{number}_{index}", field), example))
        system = source["system"]
        if system is not None:
            system = self._name(f"system_{number}", _("Product that wrote them"), system)
        return {**source, "rows": rows, "system": system}

    def _rubric(self, number: int, rubric: dict[str, Any]) -> dict[str, Any]:
        if "text" not in rubric:
            return rubric
        field = LongText(
            label=_("The rubric's text, for you to correct"),
            initial=rubric["text"],
            required=False,
            rows=12,
        )
        return rubric | {"field": self._add(f"rubric_{number}", field)}

    def _given(self, field: forms.BoundField | None) -> Any:
        """None unless it was sent, and differs from what was shown."""
        value = None if field is None else self.cleaned_data.get(field.name)
        return value if field is not None and value and value != field.initial else None

    def chosen(self) -> Choices:
        roles = {(at, heading): role for at, heading, role in self.choices.columns}
        systems = dict(self.choices.table_systems)
        for table in self.tables:
            given = {field: self._given(field) for field, _example in table["rows"]}
            moved = set(given.values()) - {None, ANSWERS_OF, TAG, OTHER}
            # All of the table's, so that what was left as it was shown stays so.
            for field, role in given.items() if any(given.values()) else ():
                shown = OTHER if field.initial in moved else field.initial
                option = self._given(self.decisions.get(f"{COLUMN_QUESTION}:{field.label}"))
                roles[table["name"], field.label] = role or ROLE_OF_OPTION.get(option, shown)
            if name := self._given(table["system"]):
                systems[table["name"]] = name
        return replace(
            self.choices,
            columns=[(at, heading, role) for (at, heading), role in roles.items()],
            table_systems=systems,
            names=self.choices.names
            | {str(f.label): name for f in self.names if (name := self._given(f))},
            rubric_texts=self.choices.rubric_texts
            | {
                each["name"]: text
                for each in self.rubrics
                if (text := self._given(each.get("field")))
            },
            decisions=self.choices.decisions
            | {key: option for key, f in self.decisions.items() if (option := self._given(f))},
            layout=self._given(self.layout) or self.choices.layout,
            changed=self.cleaned_data.get("changed") or self.choices.changed,
            void_votes=self.cleaned_data.get("void_votes", self.choices.void_votes),
            votes_agreed=None,
            drop_edits=self.cleaned_data.get("drop_edits", self.choices.drop_edits),
        )

    def changes_anything(self) -> bool:
        ticks = ("void_votes", "drop_edits")  # which a browser leaves out when they are cleared
        return any(name in self.data or name in ticks for name in self.changed_data)
