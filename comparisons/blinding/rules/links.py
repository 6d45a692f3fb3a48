"""Links. Their words stay; their addresses become a source mark, a bare domain or nothing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from comparisons.blinding.catalogue import catalogue
from comparisons.blinding.context import SOURCE_MARKS, Context
from comparisons.blinding.draft import Cut, Draft
from comparisons.blinding.policy import KnownSystem, Policy
from comparisons.blinding.sentences import lowered

_TARGET = (
    r"\(<?(?P<address>(?:[^\s()<>]|\([^\s()]{0,200}\)){1,4000}+)>?"
    r"(?: +[\"'][^\n]{0,400}?[\"'])? *\)"
)
_LINK = re.compile(
    rf"(?P<image>!?)\[(?P<words>(?:[^\[\]\n]|\[[^\[\]\n]{{0,80}}\]){{0,500}}+)\]{_TARGET}"
)
_IS_ADDRESS = re.compile(r"[a-zA-Z][\w+.-]*:|[#/]|[\w-]+(?:\.[\w-]+)*\.[^\W\d]{2,}(?:[/?#]|$)")
_TAIL = r"(?:[^\s<>()\[\]\"«»|`*]|\([^\s()]{0,200}\))"
_BARE = re.compile(rf"(?:(?<![a-zA-Z0-9])[a-zA-Z][a-zA-Z0-9]{{1,15}}://|(?<![\w.@/])www\.){_TAIL}+")
_DOMAIN = re.compile(
    rf"(?<![\w.@/-])(?:[\w-]{{1,63}}@)?(?:[a-zA-Z0-9-]{{1,63}}\.){{1,6}}[a-zA-Z]{{2,10}}(?![\w-])(?P<path>/{_TAIL}*)?"
)
_DOT_IN_WORD = re.compile(r"\.(?<=[a-zA-Z0-9]\.)[a-zA-Z]{2}")
_HOST = re.compile(r"(?:[a-zA-Z][\w+.-]*:/*)?(?:[^/@\s]*@)?(?:www\.)?([^/?#:\s]*)(.*)", re.S)
_TRACKING = re.compile(r"[?&](?:utm_\w+|referrer|ref)=", re.I)
_PLACE_TO_GO = re.compile(
    r"\b(?:visit|go to|online|website|portal|file|apply|submit|register|contact|call|service|"
    r"сайт\w{0,2}|портал\w{0,2}|перейдите|зайдите)\b[^.\n]{0,60}\Z",
    re.I,
)
_ACCESSED = re.compile(
    r",? \(?(?:(?:last )?(?:accessed|visited|retrieved)(?: on)?|дата (?:последнего )?обращения):? "
    r"(?:[^\W\d]{3,9}\.? \d{1,2}, \d{4}|\d{1,2} [^\W\d]{3,9} \d{4}"
    r"|\d{1,4}[./-]\d\d[./-]\d{2,4})\)?",
    re.I,
)
_MARK = "|".join(map(re.escape, SOURCE_MARKS))
_EMPTY_ENTRY = re.compile(
    rf"^[ \t]{{0,8}}(?:[-*•] |\d{{1,3}}\. |\(\d{{1,3}}\) )?(?:(?:{_MARK})[ .,]{{0,3}}){{1,50}}$",
    re.M,
)
_EMPTY_LIST = re.compile(
    r"^[#*_ ]{0,9}(?:citations?|sources?|references|works cited|learn more|links|источники?|ссылки|"
    rf"цитаты|цитирования)[:*_ ]{{0,6}}(?:{_MARK})?\.?(?=\s*\Z|\s{{1,9}}^(?:#|---))",
    re.I | re.M,
)


def links(draft: Draft, context: Context) -> Iterator[Cut]:
    if "](" not in draft.text:
        return
    for match in _LINK.finditer(draft.text):
        words, address = match["words"].strip(), match["address"]
        if not _IS_ADDRESS.match(address) or draft.in_code(match.start()):
            continue  # such as [Seller](as defined), or 3211[a](1)
        if match["image"]:
            is_told = len(words.split()) > 2 and not _is_vendors(address, context.policy)
            yield Cut(*match.span(), "image", f"[{words}]" if is_told else "")
            continue
        stand_in = _stand_in(draft, match.start(), address, context)
        if _is_mere_label(draft, match, context):
            yield Cut(*match.span(), "link", stand_in or context.source_mark, exact=True)
            continue
        tail = f" ({stand_in})" if stand_in and stand_in != context.source_mark else stand_in
        if address.startswith(("#", "mailto:", "tel:")):
            tail = ""
        yield Cut(*match.span(), "link", f"{words} {tail.strip()}".strip(), exact=True)


def _is_mere_label(draft: Draft, match: re.Match[str], context: Context) -> bool:
    """Whether a link's words are only a number, an address or the name of the site."""
    words = match["words"].strip("*_ ")
    if re.fullmatch(
        r"[\[\]^\d ]{0,6}|(?:[a-z]+://)?[\w-]+(?:\.[\w-]+)*\.[a-zA-Zрф]{2,}(?:[/?#]\S*)?", words
    ):
        return True
    in_brackets = draft.text[match.start() - 1 : match.start()] == "("
    names = context.reader.book.find(words, lowered(words))
    is_name = bool(names) and names[0].end - names[0].start >= len(words) - 2
    is_chip = (
        in_brackets and _TRACKING.search(match["address"]) and not re.search(r"\d| v\.? ", words)
    )
    return is_name or bool(is_chip and len(words.split()) <= 4)


def addresses(draft: Draft, context: Context) -> Iterator[Cut]:
    text = draft.text
    found = list(_BARE.finditer(text)) if "://" in text or "www." in text else []
    for match in found + _bare_domains(text, context.policy):
        address = match[0].rstrip(".,;:!?'’”_")
        start, end = match.start(), match.start() + len(address)
        is_vendors = _is_vendors(address, context.policy)
        if "@" in address and match.re is _DOMAIN and not _is_of_study(address, context):
            continue  # an address for notices, at a company that happens to be a vendor
        if not is_vendors and not _TRACKING.search(address):
            if draft.in_code(start, blocks_only=True):
                continue  # code would stop working
        elif match.re is _DOMAIN and not match["path"] and _is_asked(address, context):
            continue
        if text[start - 1 : start] + text[end : end + 1] in ("<>", "``"):
            start, end = start - 1, end + 1
        stand_in = _stand_in(draft, start, address, context)
        # A sentence that leads up to an address cannot do without something in its place.
        if not stand_in and re.search(r"[^\W\d_] \Z|[^\W\d_]: \Z", text[max(0, start - 3) : start]):
            stand_in = context.source_mark
        yield Cut(start, end, "link", stand_in)


def _bare_domains(text: str, policy: Policy) -> list[re.Match[str]]:
    """Addresses written without a scheme: a vendor's, or any with a tracking tag."""
    found, at = [], 0
    while dot := _DOT_IN_WORD.search(text, at):
        word_start = max(at, dot.start() - 80)
        match = _DOMAIN.search(text, word_start, dot.end() + 4000)
        at = dot.end()
        if match and match.start() < dot.start():
            at = max(at, match.end())
            if _is_vendors(match[0].rstrip("."), policy) or _TRACKING.search(match[0]):
                found.append(match)
    return found


def _stand_in(draft: Draft, at: int, address: str, context: Context) -> str:
    host, rest = _split(address)
    if _is_vendors(address, context.policy):
        is_publishers = _under(host, _publishers_domains()) or not re.match("https?:|www", address)
        return "" if is_publishers else context.source_mark
    if _under(host, catalogue().official_domains) or re.search(
        r"\.(?:state\.\w\w|\w\w)\.us$", host
    ):
        return host
    if "." in host and not _TRACKING.search(address):
        lead = draft.text[max(0, at - 80) : at]
        # A place to go is advice, not a citation.
        if _is_asked(host, context) or _PLACE_TO_GO.search(lead) or rest in ("", "/"):
            return host
    return context.source_mark


def _is_of_study(address: str, context: Context) -> bool:
    host, in_study = _split(address)[0], context.reader.book.in_study
    others = (
        d for vendor in catalogue().vendors if vendor.name not in in_study for d in vendor.domains
    )
    return not _under(host, frozenset(others))


def _is_asked(host: str, context: Context) -> bool:
    return host.lower() in context.question.lower()


def _split(address: str) -> tuple[str, str]:
    host, rest = _HOST.match(unquote(address)).groups()  # type: ignore[union-attr]
    return host.lower().rstrip("."), rest


def _under(host: str, domains: frozenset[str]) -> bool:
    labels = host.split(".")[-8:]
    return any(".".join(labels[index:]) in domains for index in range(len(labels)))


def _is_vendors(address: str, policy: Policy) -> bool:
    known = _vendors_addresses(policy.domains, policy.systems)
    return address.partition(":")[0].lower() + ":" in known or _under(_split(address)[0], known)


@lru_cache(maxsize=16)
def _vendors_addresses(
    domains: tuple[str, ...], systems: tuple[KnownSystem, ...]
) -> frozenset[str]:
    own = [*domains, *(domain for system in systems for domain in system.domains)]
    vendors = catalogue().vendors
    return frozenset(
        [_split(domain)[0] for domain in own]
        + [domain for vendor in vendors for domain in vendor.domains]
        + [f"{scheme}:" for vendor in vendors for scheme in vendor.schemes]
    )


@lru_cache(maxsize=1)
def _publishers_domains() -> frozenset[str]:
    """A publisher's link is a locator, which just goes; an assistant's is marked as a source."""
    return frozenset(
        d for vendor in catalogue().vendors if vendor.databases for d in vendor.domains
    )


def source_entries(draft: Draft, context: Context) -> Iterator[Cut]:
    """Dates of access, and the entries of a source list that were nothing but an address."""
    if any(mark in draft.text for mark in SOURCE_MARKS):
        yield from (Cut(*match.span(), "link") for match in _EMPTY_ENTRY.finditer(draft.text))
    if any(word in draft.lower for word in ("accessed", "visited", "retrieved", "обращения")):
        for match in _ACCESSED.finditer(draft.text):
            near = draft.text[max(0, match.start() - 60) : match.end() + 60]
            if re.search(rf"{_MARK}|\w\.[a-z]{{2,}}\b", near) and "\n" not in match[0]:
                yield Cut(*match.span(), "link")


def source_headings(draft: Draft, context: Context) -> Iterator[Cut]:
    """The heading of a source list that has nothing left in it."""
    if draft.edits:
        yield from (Cut(*match.span(), "link") for match in _EMPTY_LIST.finditer(draft.text))
