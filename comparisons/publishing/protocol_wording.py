"""A protocol and its amendments, in words."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.engine.figures.protocol import (
    COMMITMENTS,
    PARTICIPANTS,
    WHY,
    Change,
    as_read,
    is_of_tag,
    unopened,
)
from comparisons.engine.scoring.scales import in_own_language
from comparisons.models import Round
from comparisons.publishing.forms import USUAL_RULES
from comparisons.publishing.protocol import RULES
from comparisons.studies.log_wording import setting_labels
from comparisons.vault.models import System

SECTIONS = {
    PARTICIPANTS: gettext_lazy("Participants"),
    "tasks": gettext_lazy("Tasks"),
    "task_types": gettext_lazy("Types of task"),
    "metrics": gettext_lazy("What is measured"),
    "rubrics": gettext_lazy("Rubrics"),
    "judges": gettext_lazy("Model judges"),
    "rules": gettext_lazy("Rules"),
}
ENTRIES: dict[str, Mapping[str, Any]] = {
    "tasks": {
        "count": gettext_lazy("All"),
        "split:private": gettext_lazy("Private tasks"),
        "split:validation": gettext_lazy("Validation tasks"),
        "split:demo": gettext_lazy("Example tasks"),
    },
    "metrics": {
        "pairs": gettext_lazy("A Bradley–Terry ranking from blind pairs"),
        "gradings": gettext_lazy("Scores against rubrics and scales"),
        "citations": gettext_lazy("Citation accuracy"),
        "closed": gettext_lazy("Closed questions"),
        "retrieval": gettext_lazy("Retrieval"),
        "sources": gettext_lazy("Mandatory sources"),
    },
    "rubrics": {
        "rubrics": gettext_lazy("Rubrics"),
        "criteria": gettext_lazy("Criteria"),
        "critical": gettext_lazy("Critical criteria"),
        "faults": gettext_lazy("Criteria that describe a fault"),
        "scales": gettext_lazy("Scales"),
    },
    "rules": {
        "most_runs": gettext_lazy("Most runs that any product had"),
        "blinding_changes": gettext_lazy("Changes to blinding after rating began"),
    },
}


def entry_labels(section: str) -> Mapping[str, Any]:
    if section == PARTICIPANTS:
        return {WHY: setting_labels()["rationale"]}
    return {**(setting_labels() if section == "rules" else {}), **ENTRIES.get(section, {})}


CHOICES = {
    "style": Round.Style,
    "pair_choice": Round.PairChoice,
    "escalation": Round.Escalation,
    "decider": Round.Decider,
}
STAGES = {
    "before_answers": gettext_lazy(
        "The protocol was registered before any answer had been imported."
    ),
    "at_opening": gettext_lazy(
        "The protocol was registered after the answers were in, and before rating."
    ),
    "afterwards": gettext_lazy("The protocol was registered only after rating had begun."),
}


class Line(NamedTuple):
    label: Any
    value: str
    details: list[tuple[Any, str]] = []  # prompts and the like, which start folded away


def _line(section: str, entry: str, value: Any) -> Line:
    label = entry_labels(section).get(entry, entry)
    if isinstance(value, dict) and section == PARTICIPANTS:
        texts = (
            (_("Product's settings"), value["settings"]),
            (_("Product's prompt"), value["prompt"]),
        )
        kind = str(System.Kind(value["kind"]).label) if value["kind"] else ""
        model = value["model"] or _("model not stated here") * (value["kind"] != System.Kind.LAWYER)
        told = " · ".join(filter(None, [kind, value["maker"], model]))
        return Line(label, told, [each for each in texts if each[1]])
    if isinstance(value, dict):  # a judge
        about = [value["model"], f"t = {value['temperature']}" * (value["temperature"] is not None)]
        return Line(
            label,
            " · ".join(filter(None, [*about, _("Decides") * value["decides"]])),
            [*value["prompts"].items()],
        )
    if section == "rules" and value and entry in CHOICES:
        value = CHOICES[entry](value).label
    elif isinstance(value, list):
        value = ", ".join(in_own_language(scale["name"]) for scale in value)
    elif isinstance(value, bool):
        value = _("Yes") if value else _("No")
    return Line(label, str(USUAL_RULES.get(entry, "—") if value in ("", None) else value))


def _changed(changes: list[Change]) -> list[str]:
    lines = []
    for section, entry, was, now in (change for change in changes if change[0] != COMMITMENTS):
        old = _line(section, entry, was)
        new = _line(section, entry, now)
        what = ": ".join(
            map(str, filter(None, [SECTIONS.get(section) if section != "rules" else "", new.label]))
        )
        if was is None and now is None:  # it is withheld, for the sake of the code names
            lines.append(_("The participants, or their details, changed."))
        elif old.value == new.value:
            lines.append(_("%s: its settings or prompts changed.") % what)
        else:
            lines.append(f"{what}: {old.value[:300]} → {new.value[:300]}")
    made = [
        (was or {}, now or {}) for section, _code, was, now in changes if section == COMMITMENTS
    ]
    for part, words in (
        ("task", _("Tasks added, changed or removed: %d.")),
        ("reference", _("References added, changed or removed: %d.")),
        ("criteria", _("Rubrics added, changed or removed: %d.")),
    ):
        if count := sum(was.get(part) != now.get(part) for was, now in made):
            lines.append(words % count)
    return list(dict.fromkeys(lines))


def shown_protocol(documents: dict[str, Any], private_tags: Sequence[str] = ()) -> dict[str, Any]:
    """Only the organiser's own page has tags to leave out: the gate does that for all others."""
    about = documents.get("about", {})
    protocol = as_read(documents)
    order = [
        *RULES,
        "most_runs",
        "blinding_changes",
        "second_opinion_percent",
        "sample_percent",
        "measures_drift",
        "guidelines",
    ]
    if about.get("is_from_elsewhere"):  # how it was rated there is not known here
        order = order[order.index("exclusion_rule") : order.index("is_sealed")]
    sections = []
    for section, heading in SECTIONS.items():
        entries = {
            entry: value
            for entry, value in protocol[section].items()
            if not is_of_tag(section, entry, private_tags)
        }
        names = [n for n in entry_labels(section) if n in entries] if section != "rules" else []
        names += (
            [n for n in order if n in entries]
            if section == "rules"
            else sorted(entries.keys() - {*names})
        )
        sections += [(heading, [_line(section, n, entries[n]) for n in names])] * bool(names)
    return {
        "sections": sections,
        "commitments": sum(map(len, protocol[COMMITMENTS].values())),
        "unopened": unopened(documents),
        "stage": STAGES.get(about.get("registered", "")),
        "about": about,
        "amendments": [
            each | {"lines": _changed(each["changes"])} for each in documents.get("amendments", ())
        ],
    }
