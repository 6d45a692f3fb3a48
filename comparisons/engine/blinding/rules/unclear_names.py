"""The author's own name, where no rule was sure about it. Each place becomes a flag."""

import re
from collections.abc import Iterator
from itertools import pairwise

from comparisons.engine.blinding.catalogue import catalogue
from comparisons.engine.blinding.context import Context
from comparisons.engine.blinding.draft import Draft
from comparisons.engine.blinding.edits import Cut, Doubt
from comparisons.engine.blinding.mentions import Mention
from comparisons.engine.blinding.sentences import capitalised, opens_sentence, sentence_around
from comparisons.engine.blinding.spellings import is_russian_word
from comparisons.engine.morphology import morphology

_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Yy]our|[Mm]y|[Oo]ur|[Tt]his) \Z")
_HEAD_NOUN = re.compile(
    r"[®™]? (?:databases?|knowledge|platform|search|research|results|analysis|report|memo"
    r"|memorandum|summary|"
    r"(?-i:[A-Z][a-z]{2,20})|assistant|model|team|account|subscription|library|tool|service|response|answer|legal)\b",
    re.I,
)
_HEAD_NOUN_RU = re.compile(
    r"\b(?:[Сс]истем\w+|[Бб]аз\w+|данных|[Сс]ервис\w*|[Нн]ейросет\w+|[Мм]одел\w+|[Аа]ссистент\w*|"
    r"[Пп]омощник\w*|[Кк]омпани\w+|[Сс]айт\w*|[Пп]ортал\w*|консалтинга) [«\"“]?\Z"
)
_ABBREVIATION_RU = re.compile(r"(?:\b(?:СПС|ИПО|ИПС) )?[«\"“]?\Z")
_STOP_INSIDE = re.compile(r"\.(?: [a-zа-яё]|[,;:)])")  # as in "Acme, Inc. and"
_JOINT = re.compile(r"[»\"”]?(?:,? (?:or|and|или|и) |/|, )[«\"“]?")
# Only where the reader is sent back to the product is "the assistant" sure to mean the same.
_SERVES_THE_READER = re.compile(
    r"(?i)\b(?:ask(?:ing)?|again|helps?|generated|prepared|thanks?|questions?|upload\w*"
    r"|workspace|library|memo|I|my|спрос\w+|задайте|обрати\w+|помо[щгж]\w+|спасибо|вопросы|я)\b"
)
_POINTS_THE_READER = re.compile(
    r"(?i)\b(?:your?|see|more|via|using|per|according|вы|вам|ваш\w*|см)\b"
)
_I_AM = re.compile(r"\b(?:I am|I['’]m|[Mm]y name is|[Мм]еня зовут|[Яя](?: [—–-])?) \Z")
_MADE_ME = re.compile(
    r"\b(?:(?:trained|made|built|created|designed) me|my (?:creators?|makers?|developers?)|"
    r"меня (?:\w+ )?(?:созда|разработа|обучи)\w+|мо[ий] (?:создател|разработчик)\w+|С уважением"
    r"|[Яя] (?:была? )?(?:созда|разработа|обуче)на?|I was (?:trained|made|built|created))\b"
)
_CASE_AFTER = {
    **dict.fromkeys(("в", "на", "о", "об", "при"), "loct"),
    **dict.fromkeys(("из", "от", "у", "для", "без", "помощью", "данным", "мнению"), "gent"),
    **dict.fromkeys(("к", "по", "согласно"), "datv"),
    **dict.fromkeys(("через", "используйте", "откройте", "см"), "accs"),
    "с": "ablt",
}
_NEUTRAL = {
    "product": ("the", "assistant", "ассистент"),
    "database": ("a", "legal database", "правовая база"),
    "maker": ("the", "developer", "разработчик"),
}


def unclear_names(draft: Draft, context: Context) -> Iterator[Cut]:
    mentions = context.mentions(draft)
    neutral = _neutral_ru if context.is_russian else _neutral
    for index, mention in enumerate(mentions):
        # One of several tools that are named in a row is the subject, as the others are.
        is_listed = any(
            one.name.family != other.name.family
            and _JOINT.fullmatch(draft.text, one.end, other.start)
            for one, other in pairwise(mentions[max(0, index - 1) : index + 2])
        )
        doubt = None if is_listed or mention.is_subject else _doubt(mention, draft, context)
        place = draft.in_original(mention.start, mention.end)
        if not doubt and context.decisions.get(place):  # the organiser has had it removed
            doubt = Doubt("private_name", subject=mention.name.text.lower())
        if doubt:
            end = mention.end
            if mention.name.text.endswith(".") and _STOP_INSIDE.match(draft.text, end):
                end += 1
            cut = neutral(draft.text, mention.start, end, mention.name.role)
            yield cut._replace(doubt=doubt, place=place)


def _doubt(mention: Mention, draft: Draft, context: Context) -> Doubt | None:
    """Another vendor's name is substance, unless only this study could know it."""
    name = mention.name
    subject = name.text.lower()
    sentence = draft.text[slice(*sentence_around(draft.text, mention.start))]
    is_free = mention.standing == "free" and not draft.in_code(mention.start, blocks_only=True)
    if name.role == "maker":
        if is_free and _MADE_ME.search(sentence):
            return Doubt("own_name", "remove", subject)
        return Doubt("own_maker", "keep", subject) if mention.is_own and is_free else None
    if not mention.is_own:
        is_private = name.from_study and name.clarity == "distinct"
        is_a_rival = name.family in context.reader.book.in_study
        claims_to_be = is_a_rival and _I_AM.search(
            draft.text, max(0, mention.start - 20), mention.start
        )
        return Doubt("private_name", "keep", subject) if is_private or claims_to_be else None
    # A well-known name that keeps coming back is being discussed.
    is_in_passing = name.from_study or len(context.mentions(draft)) < 3
    is_coined = name.from_study and name.clarity == "distinct"
    could_be_anyone = name.is_part or subject in catalogue().personal_names
    serves = _SERVES_THE_READER.search(sentence) or (
        name.from_study and not could_be_anyone and _POINTS_THE_READER.search(sentence)
    )
    # A document's comment is in its author's own voice.
    is_a_comment = draft.text.startswith("⁽⁺", draft.text.rfind("\n", 0, mention.start) + 1)
    if is_free and (is_coined or is_a_comment or (is_in_passing and serves)):
        return Doubt("own_name", "remove", subject)
    return Doubt("own_name_as_subject", "keep", subject)


def _neutral(text: str, start: int, end: int, role: str) -> Cut:
    article, noun, _russian = _NEUTRAL[role]
    if _HEAD_NOUN.match(text, end):  # "the Westlaw database" needs nothing in its place
        if opens_sentence(text, start):
            at = text.index(" ", end) + 1
            return Cut(start, at + 1, "name", text[at].upper())
        return Cut(start, end, "name")
    if existing := _ARTICLE.search(text[max(0, start - 6) : start]):
        start -= len(existing[0])
        article = existing[0].strip().lower()
        article = ("an" if noun[0] == "a" else "a") if article in ("a", "an") else article
    end += text.startswith(("®", "™"), end)
    words = f"{article} {noun}"
    return Cut(start, end, "name", capitalised(words) if opens_sentence(text, start) else words)


def _neutral_ru(text: str, start: int, end: int, role: str) -> Cut:
    lead = text[max(0, start - 40) : start]
    if _HEAD_NOUN_RU.search(lead):
        return Cut(start, end, "name")
    opener = _ABBREVIATION_RU.search(lead)[0]  # type: ignore[index]
    before = re.search(r"(\w*)\.? ?\Z", lead.removesuffix(opener))[1].lower()  # type: ignore[index]
    case = _CASE_AFTER.get(before) or _case_of(text[start:end])
    if opener[-1:] in ("«", '"', "“") and text.startswith(("»", '"', "”"), end):
        end += 1
    start -= len(opener)
    words = " ".join(_inflected(word, case) for word in _NEUTRAL[role][2].split())
    return Cut(start, end, "name", capitalised(words) if opens_sentence(text, start) else words)


def _case_of(name: str) -> str:
    endings = {
        "ом": "ablt",
        "ой": "ablt",
        "ем": "ablt",
        "у": "datv",
        "е": "loct",
        "ы": "gent",
        "а": "gent",
    }
    if is_russian_word(name):
        return str(morphology().parse(name.lower())[0].tag.case or "nomn")
    return next((case for ending, case in endings.items() if name.endswith(ending)), "nomn")


def _inflected(word: str, case: str) -> str:
    form = morphology().parse(word)[0].inflect({case})
    return str(form.word) if form else word
