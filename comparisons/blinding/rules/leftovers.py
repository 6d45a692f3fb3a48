"""Names that no rule was sure about. Each becomes a flag with a proposal, for the organiser."""

import re
from collections.abc import Iterator

from comparisons.blinding.catalogue import catalogue
from comparisons.blinding.context import Context
from comparisons.blinding.draft import Cut, Draft, Flag
from comparisons.blinding.mentions import Mention
from comparisons.blinding.sentences import capitalised, excerpt, opens_sentence, sentence_around
from comparisons.blinding.spellings import is_russian_word
from comparisons.morphology import morphology

_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Yy]our|[Mm]y|[Oo]ur|[Tt]his) \Z")
_HEAD_NOUN = re.compile(
    r"[®™]? (?:databases?|platform|search|research|results|analysis|report|memo|memorandum|summary|"
    r"(?-i:[A-Z][a-z]{2,20})|assistant|model|team|account|subscription|library|tool|service|response|answer|legal)\b",
    re.I,
)
_HEAD_NOUN_RU = re.compile(
    r"\b(?:[Сс]истем\w+|[Бб]аз\w+|данных|[Сс]ервис\w*|[Нн]ейросет\w+|[Мм]одел\w+|[Аа]ссистент\w*|"
    r"[Пп]омощник\w*|[Кк]омпани\w+|[Сс]айт\w*|[Пп]ортал\w*|консалтинга) [«\"“]?\Z"
)
_ABBREVIATION_RU = re.compile(r"(?:\b(?:СПС|ИПО|ИПС) )?[«\"“]?\Z")
_JOINT = re.compile(r"(?:,? (?:or|and|by|from|или|и|от) |/|, | )")
_ABOUT_ASSISTANT = re.compile(
    r"\b(?:I|me|my|you|your|ask|AI|assistant|helps?|generated|powered|research|memo|analysis|again|"
    r"я|меня|мо[йеи]|вы|вам|вас|ваш\w*|спрос\w+|обрати\w+|ответ\w{0,2}|ии|помо[щгж]\w+|спасибо)\b",
    re.I,
)
_MADE_ME = re.compile(
    r"\b(?:(?:trained|made|built|created|designed) me|my (?:creators?|makers?|developers?)|"
    r"меня (?:\w+ )?(?:созда|разработа|обучи)\w+|мо[ий] (?:создател|разработчик)\w+|С уважением)\b"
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
    decisions = dict(context.policy.decisions)
    going: list[list[Mention]] = []
    for mention in context.mentions(draft):
        judged = _judge(mention, draft, context)
        if judged is None:
            continue
        reason, proposal = judged
        words = draft.text[mention.start : mention.end]
        if draft.is_protected(mention.start, mention.end):
            if any(words.lower() in term.lower() for term in context.policy.protected):
                continue
            reason, proposal = "restored", "keep"  # an undone edit brought it back
        key = f"{reason}:{mention.name.text.lower()}"
        span = draft.in_original(mention.start, mention.end)
        around = excerpt(draft.text, mention.start, mention.end)
        draft.flags.append(Flag(key, reason, *span, words, around, proposal))
        if decisions.get(key, proposal == "remove"):
            # "Westlaw or Lexis" is one legal database, not two.
            if going and _JOINT.fullmatch(draft.text, going[-1][-1].end, mention.start):
                going[-1].append(mention)
            else:
                going.append([mention])
    for run in going:
        neutral = _neutral_ru if context.is_russian else _neutral
        yield neutral(draft.text, run[0].start, run[-1].end, run[0].name.role)


def _judge(mention: Mention, draft: Draft, context: Context) -> tuple[str, str] | None:
    """Why a name is flagged and what to do with it, or None if it plainly stays."""
    name, standing = mention.name, mention.standing
    if mention.is_in_question:
        return None
    sentence = draft.text[slice(*sentence_around(draft.text, mention.start))]
    if name.text.lower() in catalogue().personal_names and not _ABOUT_ASSISTANT.search(sentence):
        standing = "person"
    if (
        draft.in_code(mention.start, blocks_only=True)
        and not name.from_study
        and standing == "free"
    ):
        standing = "related"  # a program that calls a model has to name it
    if name.role == "maker" and standing == "free" and _MADE_ME.search(sentence):
        return "own_name", "remove"
    if name.role == "maker":
        return ("own_maker", "keep") if mention.is_own and standing == "free" else None
    if mention.is_own:
        return ("own_name", "remove") if standing == "free" else ("own_name_as_subject", "keep")
    if name.role == "database" and standing == "free":
        return "database", "remove"
    if name.family in context.reader.book.in_study and (
        name.from_study or name.clarity == "distinct"
    ):
        # A name that only this study knows is no matter of public record.
        is_private = name.from_study and name.clarity == "distinct" and standing == "free"
        return ("private_name", "remove") if is_private else ("other_system", "keep")
    return None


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
