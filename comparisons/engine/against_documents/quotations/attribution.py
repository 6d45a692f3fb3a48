"""Whether an answer gives a quotation as a document's words.

Quotation marks also hold proposed wording, statutes, a client's words and words that a document
is said to lack. Calling one of those "not found" would wrong the product, so any doubt means no.
"""

import re

_KINDS = (
    r"lease|agreement|contract|document|deed|policy|licen[cs]e|nda|msa|spa|terms|guarantee"
    r"|договор\w*|соглашени\w+|контракт\w*|документ\w*"
)
_A_CLAUSE = re.compile(
    r"(?i)\b(?:(?:sub-?)?clause|cl\.?|schedule|recital|annex|exhibit|(?:под)?пункт\w*"
    r"|пп?\.|раздел\w*"
    r"|приложени\w+)s? ?№? ?\(?[\dA-Z]|\b(?:the|this|that) (?:[\w-]+ ){0,3}(?:clause|provision)\b"
    r"|\bthe definition of"
)
# Statutes have these too.
_A_SECTION = re.compile(r"(?i)(?:\b(?:section|article|paragraph|para\.?|стать\w+|ст\.)|§) ?\d")
_A_DOCUMENT = re.compile(rf"(?i)\b(?:{_KINDS})\b")
_REPORTS = re.compile(
    r"(?i)\b(?:states?|stated|stating|says?|said|reads?|provides?|providing"
    r"|stipulates?|specif(?:y|ies)"
    r"|defines?|defined|requires?|obliges?|obligates?|allows?|permits?|entitles?"
    r"|gives?|grants?|caps?"
    r"|limits?|prohibits?|bars?|describes?|refers?|sets?|confirms?|promises?|warrants?|according to"
    r"|under|per|pursuant to|words?|quote|must|agrees?|uses?|lets?|makes?"
    r"|recalls?|records?|testif\w+|notes?|ends?|begins?|^(?:at|in) (?:para|clause|section)\w*"
    r"|пиш[еу]т|требу[ею]т|глас\w+|говор\w+|указ\w+|сказано|предусм\w+|устан\w+"
    r"|закрепл\w+|определ\w+|согласно|обяз\w+"
    r"|соответствии|силу|запрещ\w+|позвол\w+|содерж\w+|записано|по|цитат\w+"
    r"|следует из|цитиру\w+|current|existing|действующ\w+|текущ\w+)\b"
)
_NOT_ITS_WORDS = re.compile(
    r"(?i)\b(?:should|could|would|might|ought|suggest\w*|propos\w+|recommend\w*|consider|replac\w+"
    r"|amend\w*|revis\w+|redraft\w*|rewrit\w+|reword\w*|insert\w*|add(?:ed|ing)?"
    r"|chang\w+|substitut\w+"
    r"|instead|rather|new|alternativ\w+|fallback|prefer\w*|better|ask|negotiat\w+|if|unless|whether"
    r"|example|e\.g|such as|like|so-called|typical\w*|usual\w*|standard|common\w*|market"
    r"|often|most|not|no|never|nothing|nowhere|neither|without|lacks?|omits?|missing"
    r"|silent|absen\w+|\w+n['’]t"
    r"|effect\w*|essen\w+|basically|other words|plain|paraphras\w+|amounts? to"
    r"|translat\w+|called|known|previous|earlier|prior|former|old|original|other|another|separate"
    r"|draft|I|we|our|search\w*"
    r"|reply|respon[ds]\w*|write|use|try|можно|напи[сш]\w+|ответ\w{0,3}"
    r"|следует(?! из)|стоит|нужно|необходимо|лучше|предлаг\w+|предлож\w+"
    r"|рекоменд\w+|замен\w+|измен\w+"
    r"|излож\w+|дополн\w+|добав\w+|включи\w+|нов\w+|редакци\w+|вместо|если|бы|например|вроде|типа"
    r"|обычно|типов\w+|стандартн\w+|не|нет|ни|без|отсутств\w+|сути|фактически|словами|перевод\w*"
    r"|называем\w+|прежн\w+|предыдущ\w+|друг\w+|мы|я)\b|→|->"
)
_ANOTHER_SOURCE = re.compile(
    r"\b(?:Act|Code|Regulations?|Directive|Rules?|Convention|Restatement|Ordinance"
    r"|GDPR|UCC|U\.?S\.?C"
    r"|C\.?F\.?R|CPR|Lord|Lady|Justice|LJ|[ГНТЖЗСУ]К|[АГ]ПК|КоАП|ФЗ|ВС|ВАС)\b| v\.? [A-Z]"
    r"|(?i:\b(?:statut\w+|courts?|judge|held|case law|guidance|constitution"
    r"|конституци\w+|кодекс\w*|закон\w*"
    r"|суд(?:[аеуы]|ом|ов)?"
    r"|пленум\w*|постановлени\w+)\b)"
)
_SOMEONE_ELSE = re.compile(
    r"(?i)\b(?:e-?mail|letter|message|call|phone|meeting|website|brochure|told|wrote"
    r"|argu\w+|claim\w*"
    r"|assert\w*|contend\w*|you|your|client|counsel|письм\w+|сообщ\w+|утвержд\w+|вы"
    r"|ваш\w*|клиент\w*)\b"
)
_CITED_AFTER = re.compile(r"""["”»']?[\s.,]*[(\[—-] ?(?:see |см\. )?([^)\]\n]{1,60})""")
_SAID_AFTER = re.compile(r"""["”»']?,? ((?:[\w.()]+ ){1,5}(?:states|says|provides|reads))[.;]""")
_IS_LACKING = re.compile(
    r"(?i)\W*(?:(?:is|are|does|do|would) (?:not|missing|absent|be)|appears? no|нет|не |отсут)"
)
_A_COLUMN_OF_QUOTATIONS = re.compile(
    r"(?i)quot|says|verbatim|extract|excerpt|wording|source|(?:clause|lease|contract"
    r"|exact) (?:text|language)"
    r"|цитат|выдержк|формулировк|текст"
)
_SENTENCE_END = re.compile(
    r"""(?<!\b[a-zа-я])(?<!\bcl)(?<!\bст)(?<!\bпп)[.!?]["”»)]* +(?=[A-ZА-Я])"""
)
_QUOTED = re.compile(r'["“«][^"“”«»]*["”»]')


def is_given_as_a_documents(
    before: str, after: str, names: re.Pattern[str], column: str, is_near: bool
) -> bool:
    """`before` and `after` are the text around it, `names` the words in the documents' names,
    and `column` the heading above it in a table. It `is_near` if a document has most of it."""
    context = _QUOTED.sub("", before)
    lead = _SENTENCE_END.split(context)[-1][-300:]
    cited = _CITED_AFTER.match(after) or _SAID_AFTER.match(after)
    around = f"{column} {lead} {cited[1] if cited else ''}"
    if _NOT_ITS_WORDS.search(around) or _ANOTHER_SOURCE.search(around) or _IS_LACKING.match(after):
        return False
    if column and not lead.strip():
        return bool(_A_COLUMN_OF_QUOTATIONS.search(column))
    if _SOMEONE_ELSE.search(names.sub("", around)):
        return False

    def names_one(text: str) -> bool:
        is_section = _A_SECTION.search(text) and not _ANOTHER_SOURCE.search(context)
        return bool(is_section or any(p.search(text) for p in (_A_CLAUSE, _A_DOCUMENT, names)))

    if (cited and names_one(cited[1])) or (names_one(lead) and _REPORTS.search(lead)):
        return True
    # Proposed wording is near the document's too, but is set apart, where a misquotation is
    # woven into the sentence.
    return is_near and bool(re.search(r"\w\w,? *$", lead))
