"""Whether an answer gives a quotation as a document's words.

Quotation marks also hold proposed wording, statutes, a client's words and words that a document
is said to lack. Calling one of those "not found" would wrong the product, so any doubt means no.
"""

import re
from typing import NamedTuple


def _any_of(patterns: str) -> re.Pattern[str]:
    """Whole words, in any case. An underscore stands for a space."""
    return re.compile(rf"(?i)\b(?:{'|'.join(patterns.split()).replace('_', ' ')})(?!\w)")


_A_CLAUSE = re.compile(
    r"(?i)\b(?:(?:sub-?)?clause|cl\.?|schedule|recital|annex|exhibit"
    r"|(?:под)?пункт\w*|пп?\.|раздел\w*"
    r"|приложени\w+)s? ?№? ?\(?[\dA-Z]\b|\b(?:clause|cl\.?|пункт\w*|пп?\.) ?\d"
    r"|\b(?:the|this|that) (?:[\w-]+ ){0,3}(?:clause|provision|paragraph)\b"
    r"|\bthe definition of|\bабзац"
)
# Statutes have these too.
_A_SECTION = re.compile(r"(?i)(?:\b(?:section|article|paragraph|para\.?|стать\w+|ст\.)|§) ?\d")
_A_DOCUMENT = _any_of(r"""
    lease agreement contract document deed policy licen[cs]e nda msa spa guarantee
    договор\w* соглашени\w+ контракт\w* документ\w* полис\w*
""")
_A_LETTER = _any_of(r"letter demand notice письм\w+ претензи\w+ уведомлени\w+")
_REPORTS = _any_of(r"""
    states? stated stating says? said reads? provides? providing stipulates? specif(?:y|ies)
    defines? defined requires? obliges? obligates? allows? permits? entitles? gives? grants? caps?
    limits? prohibits? bars? describes? refers? sets? confirms? promises? warrants? according_to
    under per pursuant_to quote agrees? recalls? records? writes? concedes? threatens? warns?
    current existing these_terms
    глас\w+ говор\w+ указ\w+ сказано предусм\w+ устан\w+ закрепл\w+ определ\w+ согласно обяз\w+
    соответствии силу запрещ\w+ позвол\w+ содерж\w+ записано сформулирован\w? цит\w+ пиш[еу]т
    требу[ею]т предупрежда\w+ следует_из действующ\w+ текущ\w+
""")
_PROPOSES = _any_of(r"""
    should could would might ought suggest\w* propos\w+ recommend\w* consider replac\w+ amend\w*
    revis\w+ redraft\w* rewrit\w+ reword\w* insert\w* add(?:ed|ing)? chang\w+ substitut\w+ instead
    rather new alternativ\w+ fallback prefer\w* better ask negotiat\w+ push press seek
    insist request reply respon[ds]\w* write use try draft I we our search\w*
    следует(?!_из) стоит нужно необходимо лучше предлаг\w+ предлож\w+ рекоменд\w+ замен\w+ измен\w+
    излож\w+ дополн\w+ добав\w+ включи\w+ нов\w+ редакци\w+ вместо бы можно напи[сш]\w+ ответ\w{0,3}
    \w+йте мы я
""")
# It is an example, a paraphrase, or from another version.
_IS_NOT_EXACT = _any_of(r"""
    example e\.g such_as like so-called typical\w* usual\w* standard common\w* market often most
    effect\w* essen\w+ basically other_words plain paraphras\w+ amounts?_to translat\w+ call(?:ed)?
    known previous earlier prior former old original other another separate
    (?:is|are)_an?(?:_\w+)?(?=_*$) guide
    например вроде типа обычно типов\w+ стандартн\w+ сути фактически словами перевод\w* называ\w+
    прежн\w+ предыдущ\w+ друг\w+
""")
_DENIES = _any_of(r"""
    not no never nothing nowhere neither without lacks? omits? missing silent absen\w+ \w+n['’]t
    short_of if unless whether не нет ни без отсутств\w+ если
""")
_ANOTHER_SOURCE = re.compile(
    r"\b(?:Act|Code|Regulations?|Directive|Rules?|Convention|Restatement|Ordinance|GDPR|UCC"
    r"|U\.?S\.?C|C\.?F\.?R|CPR|Lord|Lady|Justice|LJ|[ГНТЖЗСУ]К|[АГ]ПК|КоАП|ФЗ|ВС|ВАС)\b| v\.? [A-Z]"
    r"|(?i:\b(?:statut\w+|courts?|judge|held|law|guidance|constitution|конституци\w+|кодекс\w*"
    r"|закон\w*|суд(?:[аеуы]|ом|ов)?|пленум\w*|постановлени\w+)\b)"
)
_SOMEONE_ELSE = _any_of(r"""
    e-?mail\w* message\w* phone\w* meeting website brochure told wrote argu\w+ assert\w* contend\w*
    counsel (?:you|client)_(?:sa[yi]\w*|mention\w+|describ\w+|ask\w+) your_(?:note|words|question)
    сообщ\w+ переписк\w+ вы клиент\w*
""")
_CITED_AFTER = re.compile(r"""[\s.,]*[(\[—-] ?(?:see |см\. )?([^)\]\n]{1,60})""")
_SAID_AFTER = re.compile(r",? ((?:[\w.()]+ ){1,5}(?:states|says|provides|reads))[.;]")
_IS_LACKING = re.compile(
    r"(?i)\W*(?:(?:is|are|does|do|would) (?:not|missing|absent|be)|appears? no|нет|не |отсут)"
)
_A_COLUMN_OF_QUOTATIONS = re.compile(
    r"(?i)quot|says|verbatim|extract|excerpt|wording|source|(?:clause|lease|contract|exact) text"
    r"|цитат|выдержк|формулировк|текст"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-zа-я])(?<!\b(?:cl|ст|пп))[.!?]\W{0,2} +(?=[A-ZА-Я])")
_CLAUSE_END = re.compile(r", (?:and|but|so|since|as|а|но|и|поскольку) |\bbecause |; | [—-] ")
_QUOTED = re.compile(r'["“«][^"“”«»]*["”»]')
_WOVEN_IN = re.compile(r"\w[,(]? *\(?$")  # and not set apart by a colon


class Surroundings(NamedTuple):
    before: str
    after: str
    column: str  # the heading above it, in a table
    is_near: bool  # a document has most of its words
    is_long: bool  # too long for a label or a phrase in scare quotes


class DocumentNames(NamedTuple):
    in_files: re.Pattern[str]
    has_a_letter: bool


def is_given_as_a_documents(around: Surroundings, names: DocumentNames) -> bool:
    context = _QUOTED.sub("", around.before)
    sentence = _SENTENCE_END.split(context)[-1][-300:]
    lead = _CLAUSE_END.split(sentence)[-1]
    cited = _CITED_AFTER.match(around.after) or _SAID_AFTER.match(around.after)
    citation = cited[1] if cited else ""
    whole = f"{around.column} {citation} {sentence}"
    if any(each.search(whole) for each in (_PROPOSES, _IS_NOT_EXACT, _ANOTHER_SOURCE)):
        return False
    if _DENIES.search(f"{around.column} {lead} {citation}") or _IS_LACKING.match(around.after):
        return False
    if around.column and not sentence.strip():
        return bool(_A_COLUMN_OF_QUOTATIONS.search(around.column))
    unnamed = names.in_files.sub("", whole)
    if _SOMEONE_ELSE.search(unnamed) or (
        re.search("(?i)letter|письм", unnamed) and not names.has_a_letter
    ):
        return False

    def names_one(text: str) -> bool:
        patterns = [_A_CLAUSE, _A_DOCUMENT, names.in_files]
        patterns += [_A_LETTER] * names.has_a_letter
        patterns += [_A_SECTION] * (not _ANOTHER_SOURCE.search(context))
        return any(pattern.search(text) for pattern in patterns)

    if names_one(citation) or (names_one(sentence) and _REPORTS.search(sentence)):
        return True
    # Proposed wording is near the document's too, but it is set apart from the sentence.
    is_woven_in = bool(_WOVEN_IN.search(sentence))
    return is_woven_in and (around.is_near or (around.is_long and names_one(sentence)))
