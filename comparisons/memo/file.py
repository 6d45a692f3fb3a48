"""The memo as a Word file."""

from django.utils import translation
from django.utils.translation import gettext as _

from comparisons.memo.contents import memo_blocks
from comparisons.models import Round

MEMO_FILE = "memo.docx"


def memo_file(round: Round, language: str) -> bytes:
    from comparisons.engine.writing.word import word_file  # slow to import

    with translation.override(language):
        return word_file(memo_blocks(round), _("Decision memo"), language)
