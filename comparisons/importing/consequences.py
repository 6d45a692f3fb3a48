"""What an import, or undoing one, will change."""

from django.utils.translation import gettext as _

from comparisons.engine.intake.batch import REPLACE, Choices
from comparisons.importing.summary import Summary
from comparisons.models import Round
from comparisons.review.consequences import answers_lost
from comparisons.studies.forms.consequences import Consequences
from comparisons.vault.models import Import, Original


def undoing_an_import(round: Round, an_import: Import) -> Consequences:
    changes = answers_lost(round, Original.objects.filter(source=an_import))
    counted = {
        "replaced": _("Answers that get their earlier text back: %d."),
        "votes": _("Imported votes that are removed: %d."),
        "grades": _("Imported grades that are removed: %d."),
        "judgments": _("Imported verdicts by a model that are removed: %d."),
        "rubrics": _("Rubrics that are removed: %d."),
    }
    changes += [
        line % an_import.counts[name]
        for name, line in counted.items()
        if an_import.counts.get(name)
    ]
    changes.append(
        _("The tasks and products that it added go too, unless something else now needs them.")
    )
    question = _("Undo the import of %s?") % ", ".join(an_import.files)[:120]
    return Consequences(question, changes, _("Undo this import"))


def votes_lost_to_import(preview: Summary, choices: Choices) -> tuple[int, int]:
    """Those on the answers that are replaced, and those by authors on their own answers."""
    replaced = preview["votes_at_stake"] if choices.changed == REPLACE else 0
    return replaced, preview["own_votes"]


def importing(preview: Summary, choices: Choices) -> Consequences | None:
    """None if it costs no vote."""
    replaced, own = votes_lost_to_import(preview, choices)
    changes = []
    if replaced:
        changes.append(_("Votes and grades on the answers that are replaced: %d.") % replaced)
    if own:
        changes.append(
            _("Votes and grades that the authors named here gave on their own answers: %d.") % own
        )
    if not changes:
        return None
    changes.append(_("These are kept, but stop counting, and that work is done again."))
    return Consequences(_("Import, and set votes aside?"), changes, _("Import"))
