"""What the blinding engine and its audit found, in a lawyer's words."""

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.blinding.audit.habits import Habit

RULES = {
    "invisible": gettext_lazy("Invisible character"),
    "markup": gettext_lazy("Formatting code"),
    "reasoning": gettext_lazy("The model's reasoning"),
    "interface": gettext_lazy("Interface or publisher's text"),
    "hidden": gettext_lazy("Hidden text"),
    "image": gettext_lazy("Picture"),
    "marker": gettext_lazy("Citation marker"),
    "link": gettext_lazy("Link"),
    "locator": gettext_lazy("Database number"),
    "publisher": gettext_lazy("Publisher's own term"),
    "refusal": gettext_lazy("Stock refusal"),
    "disclaimer": gettext_lazy("Stock disclaimer"),
    "self_reference": gettext_lazy("Speaks of itself"),
    "credit": gettext_lazy("Credits a vendor"),
    "name": gettext_lazy("Flagged name"),
    "phrase": gettext_lazy("Your rule"),
    "hand": gettext_lazy("By hand"),
}
REASONS = {
    "own_name": gettext_lazy("The system's own name, in its own answer."),
    "own_name_as_subject": gettext_lazy(
        "The system's own name, but it seems to be a party or the subject."
    ),
    "own_maker": gettext_lazy("The system's maker, but it seems to be the subject."),
    "database": gettext_lazy("A legal database, perhaps named as the source."),
    "private_name": gettext_lazy("The name of another system in this study."),
    "other_system": gettext_lazy("Another system in this study, but it seems to be the subject."),
    "restored": gettext_lazy("A name that came back when an edit was undone."),
    "in_task": gettext_lazy("A task names a system in this study."),
    "in_rubric": gettext_lazy("A rubric names a system in this study."),
    "in_document": gettext_lazy("The name of a task's document names a system in this study."),
    "in_guidelines": gettext_lazy(
        "The guidelines, or something else that raters are told, name a system in this study."
    ),
}
FEATURES = {
    "headings": gettext_lazy("headings"),
    "bullets": gettext_lazy("bullet points"),
    "numbered": gettext_lazy("numbered lists"),
    "nested": gettext_lazy("lists within lists"),
    "tables": gettext_lazy("tables"),
    "bold": gettext_lazy("bold type"),
    "italics": gettext_lazy("italics"),
    "rules": gettext_lazy("dividing lines"),
    "quotations": gettext_lazy("block quotations"),
    "source_marks": gettext_lazy("source marks"),
    "bracketed_numbers": gettext_lazy("numbering like 1)"),
    "long_dashes": gettext_lazy("long dashes"),
    "spaced_dashes": gettext_lazy("dashes within sentences"),
    "curly_quotes": gettext_lazy("typographic quotation marks"),
    "emoji": gettext_lazy("emoji, ticks or crosses"),
    "addresses": gettext_lazy("website addresses"),
    "questions": gettext_lazy("questions"),
    "semicolons": gettext_lazy("semicolons"),
    "brackets": gettext_lazy("brackets"),
    "section_signs": gettext_lazy("the § sign"),
    "for_example": gettext_lazy("the abbreviation “e.g.”"),
    "first_person": gettext_lazy("the word “I”"),
    "disclaimers": gettext_lazy("not-a-lawyer wording"),
    "yo": gettext_lazy("the letter ё"),
}


def habit_sentence(habit: Habit) -> str:
    kind, own, others = habit["kind"], habit["own"], habit["others"]
    if kind == "length":
        times = number_format(round(max(own, others) / min(own, others), 1))
        if own > others:
            return _("Its answers are %s times as long as the rest.") % times
        return _("The other answers are %s times as long as its own.") % times
    sentences = {
        "opens": _("Opens with “%(what)s” in %(own)s of answers, the others in %(others)s."),
        "says": _("Says “%(what)s” in %(own)s of answers, the others in %(others)s."),
        "has": _("Uses %(what)s in %(own)s of answers, the others in %(others)s."),
        "lacks": _("Avoids %(what)s in %(own)s of answers, the others in %(others)s."),
    }
    what = FEATURES[habit["what"]] if kind in ("has", "lacks") else habit["what"]
    return sentences[kind] % {"what": what, "own": f"{own:.0%}", "others": f"{others:.0%}"}
