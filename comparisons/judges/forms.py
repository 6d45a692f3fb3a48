"""Forms for judges and runs. An endpoint is only ever chosen from the administrator's list."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from comparisons.engine.intake import values
from comparisons.engine.records import NORMS, REJECT
from comparisons.judges import wording
from comparisons.judges.versions import endpoints
from comparisons.judging.interview import FULL
from comparisons.judging.prompts import EDITABLE, LANGUAGES
from comparisons.models import Judge, Round
from comparisons.models.tasks import IS_OPEN
from comparisons.results.wording import CONDITIONS
from comparisons.studies.forms.edits import EditForm
from comparisons.studies.forms.fields import LongText
from comparisons.vault.models import Run

MAX_PROMPT_CHARACTERS = 20_000
MAX_CAP = 10**12


def endpoint_choices(kind: str = "chat") -> list[tuple[str, str]]:
    return [(name, f"{name}: {e.model} ({e.host})") for name, e in endpoints(kind).items()]


def _temperature() -> forms.FloatField:
    return forms.FloatField(
        label=_("Temperature"),
        help_text=_("Leave this empty for the service's own. Some models accept no other."),
        required=False,
        min_value=0,
        max_value=2,
    )


def _reply_limit(initial: int | None = None) -> forms.IntegerField:
    return forms.IntegerField(
        label=_("Most tokens in a reply"),
        help_text=_("A reply that is cut off counts as an error. A model's thinking counts too."),
        initial=initial,
        min_value=16,
        max_value=200_000,
    )


class NewJudgeForm(forms.Form):
    endpoint = forms.ChoiceField(label=_("Model"), choices=endpoint_choices)
    name = forms.CharField(
        label=_("Name"),
        help_text=_("Leave this empty for the endpoint's."),
        max_length=200,
        required=False,
    )


class JudgeForm(EditForm):
    name = forms.CharField(label=_("Name"), max_length=200)
    maker = forms.CharField(
        label=_("Maker"),
        help_text=_("Its family. It is checked for favouring the products of the same maker."),
        max_length=200,
        required=False,
    )


class VersionForm(EditForm):
    endpoint = forms.ChoiceField(label=_("Model"), choices=endpoint_choices)
    temperature = _temperature()
    max_tokens = _reply_limit()

    def __init__(self, data: Any, judge: Judge) -> None:
        version = judge.version
        initial = {name: getattr(version, name) for name in self.base_fields}
        super().__init__(data, initial=initial | version.prompts)
        for name in (f"{prompt}_{language}" for prompt in EDITABLE for language in LANGUAGES):
            label = dict(settings.LANGUAGES)[name[-2:]]
            self.fields[name] = LongText(8, MAX_PROMPT_CHARACTERS, label=label)

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    def prompts(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [
            (wording.PROMPTS[prompt], [self[f"{prompt}_{language}"] for language in LANGUAGES])
            for prompt in EDITABLE
        ]

    def values(self) -> dict[str, Any]:
        data = dict(self.cleaned_data)
        return {name: data.pop(name) for name in self.base_fields} | {"prompts": data}


class DeciderForm(EditForm):
    decider = forms.ChoiceField(
        label=_("Who decides"), choices=Round.Decider.choices, widget=forms.RadioSelect
    )
    judges = forms.TypedMultipleChoiceField(
        label=_("Judges that decide"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    sample_percent = forms.IntegerField(
        label=_("Random sample for the lawyers, in every 100"),
        help_text=_("If judges decide, only this sample can validate them."),
        min_value=0,
        max_value=100,
    )

    def __init__(self, data: Any, round: Round) -> None:
        self.able = list(round.judges.filter(is_imported=False).order_by("pk"))
        initial = {"decider": round.decider, "sample_percent": round.sample_percent}
        super().__init__(data, initial=initial | {"judges": [j.pk for j in self.able if j.decides]})
        field: Any = self.fields["judges"]
        field.choices = [(judge.pk, judge.name) for judge in self.able]

    def chosen(self) -> list[Judge]:
        return [judge for judge in self.able if judge.pk in self.cleaned_data["judges"]]


class RunForm(forms.Form):
    """The options of one kind of run."""

    retries = forms.BooleanField(
        label=_("Ask again where a reply was refused, cut off or unreadable"),
        help_text=_("Those are paid for again. A call that got no reply is always made again."),
        required=False,
    )

    def __init__(self, data: Any, round: Round) -> None:
        super().__init__(data)
        self.round = round
        self.fields["retries"] = self.fields.pop("retries")  # after each kind's own

    def options(self) -> dict[str, Any]:
        return dict(self.cleaned_data)


class JudgingForm(RunForm):
    scope = forms.ChoiceField(
        label=_("What to judge"),
        choices=[
            ("all", _("Everything")),
            ("lawyers", _("Only what the lawyers rate, to check the judge")),
            ("tuning", _("Only the half of that on which I may revise the prompt")),
        ],
        initial="all",
    )


class RagForm(RunForm):
    embeddings = forms.ChoiceField(
        label=_("Embedding model"),
        help_text=_("Without one, relevancy and correctness stay undefined."),
        choices=lambda: [*endpoint_choices("embeddings"), ("", "—")],
        initial=lambda: next(iter(endpoints("embeddings")), ""),
        required=False,
    )


class CollectingForm(RunForm):
    endpoint = forms.ChoiceField(label=_("Model"), choices=endpoint_choices)
    system = forms.CharField(
        label=_("Name of the product"),
        help_text=_("As it will stand in the results. Leave this empty for the endpoint's."),
        max_length=200,
        required=False,
    )
    runs = forms.IntegerField(label=_("Runs of each task"), initial=1, min_value=1, max_value=20)
    conditions = forms.MultipleChoiceField(
        label=_("Conditions"),
        help_text=_("Answers meet only those that were given under the same condition."),
        initial=["full"],
        widget=forms.CheckboxSelectMultiple,
    )
    prompt = LongText(3, MAX_PROMPT_CHARACTERS, label=_("Product's prompt"), required=False)
    temperature = _temperature()
    max_tokens = _reply_limit(4000)
    client = forms.ChoiceField(
        label=_("Model that finds the facts asked for"),
        help_text=_(
            "It only picks lines of the task's further facts. Use the same for all products."
        ),
        choices=endpoint_choices,
    )
    rates_refusals = forms.BooleanField(
        label=_("Rate the service's refusal like any answer"),
        help_text=_("Otherwise it is counted as an error, and is not rated."),
        required=False,
    )

    def __init__(self, data: Any, round: Round) -> None:
        super().__init__(data, round)
        counts = {name: round.tasks.exclude(**{field: ""}).count() for name, field in NORMS.items()}
        counts[REJECT] = round.tasks.exclude(IS_OPEN).exclude(answer_type="tool_call").count()
        field: Any = self.fields["conditions"]
        field.choices = [
            (name or "full", f"{label} ({counts[name]})" if name in counts else label)
            for name, label in CONDITIONS.items()
            if counts.get(name, 1)
        ]
        last = Run.objects.filter(round=round, kind=Run.Kind.COLLECT).order_by("pk").last()
        for name in ("runs", "prompt", "temperature", "max_tokens", "client") if last else ():
            self.initial[name] = last and last.options[name]  # so that all are asked alike
        if last:
            self.initial["conditions"] = [name or "full" for name in last.options["conditions"]]
        if not round.max_turns:
            del self.fields["client"]

    def clean_system(self) -> str:
        return values.name(self.cleaned_data["system"], "system")

    def options(self) -> dict[str, Any]:
        options = {
            "client": "",
            **self.cleaned_data,
            "max_turns": self.round.max_turns,
        }
        options["conditions"] = [FULL if name == "full" else name for name in options["conditions"]]
        options["subject"] = options.pop("system") or options["endpoint"]
        return options


class TurnsForm(EditForm):
    max_turns = forms.IntegerField(
        label=_("Times that a product may ask clarifying questions"),
        help_text=_(
            "They are answered only from the task's further facts, and with “I don't know” "
            "for the rest. With 0, its first reply is its answer."
        ),
        min_value=0,
        max_value=10,
    )


class CapForm(forms.Form):
    max_calls = forms.IntegerField(label=_("Most calls"), min_value=1, max_value=MAX_CAP)
    max_run_tokens = forms.IntegerField(label=_("Most tokens"), min_value=1, max_value=MAX_CAP)

    def caps(self) -> tuple[int, int]:
        return self.cleaned_data["max_calls"], self.cleaned_data["max_run_tokens"]
