"""Where the revised document starts and ends, in an answer that also has a note around it."""

import re

from comparisons.engine.against_documents.redlines.clauses import Clause, Wording

# As in "[Clauses 5 to 12 are unchanged.]"
STANDS_FOR_THE_REST = re.compile(
    r"(?i)[\[(][^\[\]]{0,100}(?:unchanged|no changes?|as (?:in the )?original|без изменений)"
    r"[^\[\]]{0,60}[\])]\.?"
)
_ANNEX = re.compile(r"(?i)(?:schedule|annex|appendix|exhibit|приложение)\b(?! of changes)")
_BINDS = re.compile(
    r"(?i)\b(?:shall|hereby|waives|agrees|undertakes|warrants|indemnifies|may not|must not"
    r"|обязан\w?|обязу[ею]тся|вправе|отказывается)\b"
)
_SPEAKS_TO_THE_READER = re.compile(
    r"\bI\b|(?i:\b(?:we|you|your|me|now|changed?s?|note|я|мы|вы|вам|ваш\w*|теперь|правк\w+)\b)"
)


def document_elements(clauses: list[Clause], kept: list[Clause], source: list[Wording]) -> range:
    """From the first clause that is `kept` from the source to the last, and on for as long as the
    text is marked as changed, is numbered like the source, or reads like a term of it."""
    first = min(clause.number for clause in kept)
    last = max(clause.number for clause in kept)
    shapes = {_shape(clause.label) for clause in source} - {"", "•", "-"}

    def is_numbered(clause: Wording) -> bool:
        return _shape(clause.label) in shapes and clause.label.rstrip(".)") != "1"

    while first > 0 and _is_all_marked(clauses[first - 1]):
        first -= 1
    is_in_an_annex = False
    for clause in clauses[last + 1 :]:
        wording = Wording(clause, "del")
        above = Wording(clauses[last], "del")
        is_in_an_annex |= bool(_ANNEX.match(wording.key))
        is_a_term = is_in_an_annex or _BINDS.search(wording.key)
        goes_on = (
            _is_all_marked(clause)
            or is_numbered(wording)
            or (above.clause.kind and is_numbered(above) and not clause.kind)
            or STANDS_FOR_THE_REST.fullmatch(wording.key)
            or (
                is_a_term and not clause.is_quoted and not _SPEAKS_TO_THE_READER.search(wording.key)
            )
        )
        if not goes_on:
            break
        last += 1
    return range(clauses[first].element, clauses[last].element + 1)


def _shape(label: str) -> str:
    return re.sub(r"\w+", "0", label)


def _is_all_marked(clause: Clause) -> bool:
    """Apart from its number, which Word does not mark."""
    unmarked = Wording(Clause(0, 0, runs=[run for run in clause.runs if not run[1]]), "del")
    return clause.is_marked and not unmarked.plain_words
