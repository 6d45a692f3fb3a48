"""From the answers to a few questions, a study that is ready to plan."""

from dataclasses import dataclass

from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotators.models import Account
from comparisons.engine.blinding.known_products import known_product
from comparisons.models import Round, latest_round
from comparisons.planner.budgets import set_budget
from comparisons.review.systems import add_system
from comparisons.starting.starters import add_starters, documents_of, starters
from comparisons.studies.creating import create_study
from comparisons.study_settings.changing import change_settings
from comparisons.vault.models import System
from comparisons.vault.trials import Memo

TITLE_CHARACTERS = 120


@dataclass(frozen=True)
class Trial:
    question: str
    products: list[str]
    chatbot: str  # empty to do without
    with_lawyer: bool
    kinds: list[str]
    starter_language: str  # empty for no starter tasks
    lawyers: int
    hours_each: float


def start_trial(trial: Trial, organiser: Account) -> Round:
    by = organiser.email
    title = _("Trial of %s") % ", ".join(trial.products)
    of_language = starters(trial.starter_language) if trial.starter_language else []
    chosen = [starter for starter in of_language if starter.kind in trial.kinds]
    for starter in chosen:  # made beforehand, so that no vote waits for them
        documents_of(starter)
    with transaction.atomic():
        round = latest_round(create_study(Truncator(title).chars(TITLE_CHARACTERS), organiser))
        for name in trial.products:
            add_system(round, name, by, kind=known_product(name).kind or System.Kind.PRODUCT)
        if trial.chatbot:
            add_system(round, trial.chatbot, by, kind=System.Kind.CHATBOT)
        if trial.with_lawyer:
            add_system(round, _("Lawyer"), by, kind=System.Kind.LAWYER)
        change_settings(round, by, max_turns=1)  # a collector lets a product ask back
        set_budget(round, lawyers=trial.lawyers, hours_each=trial.hours_each)
        Memo.objects.create(round=round, question=trial.question, kinds_wanted=trial.kinds)
        add_starters(round, chosen, by)
    return round
