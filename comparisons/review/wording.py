"""What the blinding engine and the blindness check found, in a lawyer's words."""

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from comparisons.engine.blinding.blindness_check.habits import Habit

RULES = {
    "invisible": gettext_lazy("Invisible character"),
    "markup": gettext_lazy("Formatting code"),
    "reasoning": gettext_lazy("The model's reasoning"),
    "interface": gettext_lazy("Interface or publisher's text"),
    "hidden": gettext_lazy("Hidden text, or the frame of a saved page"),
    "file_name": gettext_lazy("A file's name"),
    "sheet_name": gettext_lazy("A sheet's name"),
    "image": gettext_lazy("Picture"),
    "marker": gettext_lazy("Citation marker"),
    "link": gettext_lazy("Link"),
    "source_list": gettext_lazy("List of sources"),
    "locator": gettext_lazy("Database number"),
    "publisher": gettext_lazy("Publisher's own term"),
    "refusal": gettext_lazy("Stock refusal"),
    "disclaimer": gettext_lazy("Stock disclaimer"),
    "self_reference": gettext_lazy("Speaks of itself"),
    "notice": gettext_lazy("A vendor's stock notice"),
    "credit": gettext_lazy("Credits a vendor"),
    "name": gettext_lazy("Flagged name"),
    "recurring": gettext_lazy("A line that only this product repeats"),
    "stray": gettext_lazy("Words in another script"),
    "nothing_left": gettext_lazy("An answer of stock words only"),
    "phrase": gettext_lazy("Your rule"),
    "hand": gettext_lazy("By hand"),
}
# Why a flag is there: the words may give the author away…
MAY_GIVE_AWAY = {
    "own_name": gettext_lazy("The product's own name, in its own answer."),
    "own_name_as_subject": gettext_lazy(
        "The product's own name, but it seems to be a party or the subject."
    ),
    "own_maker": gettext_lazy("The product's maker, but it seems to be the subject."),
    "private_name": gettext_lazy("The name of another product in this study."),
    "recurring": gettext_lazy("One product keeps repeating this, and the others do not."),
    "recurring_site": gettext_lazy(
        "Only one product keeps linking to this site. Is it its vendor's?"
    ),
    "sheet_name": gettext_lazy("The name of a sheet. Products often name their sheets alike."),
    "speaks_of_itself": gettext_lazy(
        "The answer speaks of itself, in a sentence that also says something else."
    ),
    "note_number": gettext_lazy(
        "This may be a source's marker, or a number that the answer needs."
    ),
    "database_number": gettext_lazy(
        "This looks like a database's number for a case, but no case is named."
    ),
    "stray_script": gettext_lazy(
        "Words in another script. They point to some models, but are also a fault of the answer."
    ),
    "restored": gettext_lazy("A name that came back when an edit was undone."),
    "in_task": gettext_lazy("A task names a product in this study."),
    "in_rubric": gettext_lazy("A rubric names a product in this study."),
    "in_document": gettext_lazy("The name of a task's document names a product in this study."),
    "in_document_text": gettext_lazy("A task's document names a product in this study."),
    "in_document_file": gettext_lazy(
        "A task's document names a product in its properties, comments or headers. Raters' "
        "downloads "
        "of Office and PDF files have no properties or authors, but keep the rest."
    ),
    "in_document_folder": gettext_lazy(
        "A task's document came in a folder named for a product, so it may be that product's work."
    ),
    "in_guidelines": gettext_lazy(
        "The guidelines, or something else that raters are told, name a product in this study."
    ),
    # A closed study still has the flags of the rules that it was rated under.
    "database": gettext_lazy("A legal database, perhaps named as the source."),
    "other_system": gettext_lazy("Another product in this study, but it seems to be the subject."),
}
# …or the edit may harm the answer.
MAY_HARM = {
    "in_a_draft": gettext_lazy(
        "A rule would remove this, but it may be part of a draft or a quotation."
    ),
    "in_an_argument": gettext_lazy(
        "This reads like a stock disclaimer, but it may be a step in the argument."
    ),
    "only_stock": gettext_lazy("Nothing else is in the answer, so it would read as a refusal."),
    "loses_amount": gettext_lazy("A rule would remove or change an amount."),
    "loses_citation": gettext_lazy("A rule would remove or change a legal citation."),
    "loses_date": gettext_lazy("A rule would remove or change a date or a period."),
    "loses_blank": gettext_lazy("A rule would remove a blank that is to be filled in."),
    "loses_clause": gettext_lazy("A rule would change a drafted clause."),
    "loses_negation": gettext_lazy("A rule would remove or add a negation."),
    "loses_number": gettext_lazy("A rule would remove or change a number."),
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
    kind = habit["kind"]
    own = habit["own"]
    others = habit["others"]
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
