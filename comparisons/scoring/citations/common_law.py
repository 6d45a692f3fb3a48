"""US and UK citations: cases by their parties and reports, and enactments by their sections."""

import re
from itertools import accumulate

Key = tuple[str, ...]

_SECTION = r"\d+[A-Za-z]{0,2}(?:[.-]\d+[a-z]?){0,3}"
_SUB = r"(?:\(\w{1,4}\))*"
_SECTIONS = (
    rf"(?P<sections>{_SECTION}{_SUB}(?:(?:, | and | & |, and ){_SECTION}\b(?! U\.?S){_SUB}){{0,9}})"
)
_SIGN = (
    r"(?:§§? ?|\b(?i:sections?|secs?\.?|ss?\.?|articles?|"
    r"art\.?|rules?|r\.|reg(?:ulation)?s?\.?|part) ?)"
)
_CODE = r"(?P<title>\d{1,3}) ?(?P<code>U\.? ?S\.? ?C|C\.? ?F\.? ?R)\b\.?(?:[AS]\b\.?)?"
_ACT = (
    r"(?P<act>(?:(?:\(?[A-Z][\w'’-]{0,25}[.)]? )(?:(?:of|and|with|at|to|for|&|etc\.?) ){0,2}){1,8}"
    r"(?:Act|Code|Regulations|Rules)\b(?: (?:of )?(?P<year>1[5-9]\d\d|20\d\d)\b)?"
    r"|\b[A-Z]{2,6}\b(?: (?P<short_year>19\d\d|20\d\d)\b)?|U\.C\.C\.)"
)
_FEDERAL = re.compile(rf"\b{_CODE},? ?{_SIGN}?{_SECTIONS}")
_OF_TITLE = re.compile(rf"{_SIGN}{_SECTIONS} of [Tt]itle (?P<title>\d{{1,3}})\b")
_BARE = re.compile(_SIGN + _SECTIONS)
_ACTS = re.compile(rf"(?<!\w){_ACT}")
_BEFORE = re.compile(rf"{_SIGN}{_SECTIONS},? (?:of |in )?(?:the )?$")
_AFTER = re.compile(rf"[, (]*(?:at |in )?{_SIGN}{_SECTIONS}")
_LATER = re.compile(rf"[a-z ,’'-]{{1,100}}? {_SIGN}(?>{_SECTIONS})(?! of )")  # in the same sentence
_RULES = re.compile(
    r"\b(?:Fed\.? ?R\.? ?(?P<a>Civ|Crim|Evid|App)\.?(?: ?P\.?)?"
    r"|(?P<b>FRCP|FRE|CPR)(?: [Rr]ule| r\.?)?"
    rf"|Federal Rules? of (?P<c>Civ|Crim|Evid|App)\w+(?: Procedure)?,?(?: Rule)?)"
    rf" ?(?P<n>{_SECTION}{_SUB})"
    rf"|Rule (?P<m>{_SECTION}{_SUB}) of the Federal Rules of (?P<d>Civ|Crim|Evid|App)"
)
_VOLUME = r"\b(\d{1,4}) ((?:[A-Z][A-Za-z]{0,5}\. ?){1,4}(?:\d(?:d|st|nd|rd|th) )?|US |F\dd )"
_SHORT_FORM = re.compile(rf"{_VOLUME}at \d")
_REPORT = re.compile(
    rf"{_VOLUME}(\d{{1,5}})\b"
    r"|[\[(](\d{4})[\])] ((?:\d{1,3} )?(?:[A-Z][A-Za-z]{0,5}\.? ?){1,4})(\d{1,5})\b"
)
_VERSUS = re.compile(r"\b(?:vs?\.?|versus) (?:[Tt]he )?(?=([A-Z][\w'’-]*))")
_PARTY = re.compile(r"(?:(?:[A-Z(][\w'’.)-]*,?|of|and|&|plc) ){1,8}$")
_IN_RE = re.compile(r"\b(?:In re|Re|Ex parte|Matter of) ([A-Z][\w'’-]+)")
_FILLER = frozenset(
    [
        "the",
        "of",
        "and",
        "under",
        "see",
        "in",
        "per",
        "by",
        "plc",
        "ltd",
        "inc",
        "co",
        "corp",
        "llc",
    ]
)


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", re.sub("[*_]", "", text))


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in _FILLER]


def _sections(listed: str, is_source: bool) -> list[str]:
    """12(b)(6) is met by itself, a part of it, or a bare 12(b) or 12, but not by 12(b)(2)."""
    names = []
    for section in re.findall(_SECTION + _SUB, listed.lower()):
        *wider, own = accumulate(re.split(r"(?=\()", section))
        names += (
            [own, *(f"all of {each}" for each in wider)]
            if is_source
            else [*wider, own, f"all of {own}"]
        )
    return names


def keys_in(text: str, is_source: bool = False) -> set[Key]:
    """A source gives keys that each identify it. An answer gives all that it might mean."""
    text, keys = _plain(text), set[Key]()
    for found in _FEDERAL.finditer(text):
        code = re.sub(r"\W", "", found["code"])
        keys |= {
            (found["title"], code, section) for section in _sections(found["sections"], is_source)
        }
    for found in _OF_TITLE.finditer(text):
        keys |= {
            (found["title"], "USC", section) for section in _sections(found["sections"], is_source)
        }
    for found in _RULES.finditer(text):
        name = found["a"] or found["b"] or found["c"] or found["d"]
        name = {"FRCP": "Civ", "FRE": "Evid"}.get(name, name)
        keys |= {(name, rule) for rule in _sections(found["n"] or found["m"], is_source)}
    is_federal = bool(keys)
    if not (is_source and is_federal):
        keys |= _enactments(text, is_source)
    # A long number names a code's section by itself, as in "Section 230" or "§ 16600".
    shortest = 3 if is_federal or not is_source else 4
    for found in _BARE.finditer(text if is_source else _FEDERAL.sub("", text)):
        if is_federal or not is_source or "Code" in text:
            sections = _sections(found["sections"], is_source)
            keys |= {("§", s) for s in sections if re.match(rf"(all of )?\d{{{shortest}}}", s)}
    keys |= {(title,) for title in re.findall(r"\bTitle [IVX]+\b", text)}
    for found in _REPORT.finditer(text):
        volume, series, page = (re.sub(r"\W", "", part) for part in found.groups() if part)
        if series not in ("USC", "CFR"):
            keys.add((volume, series.upper(), page))
            keys |= {(volume, series.upper(), name) for name in _words(text)[:1] if is_source}
    for found in _SHORT_FORM.finditer(text):  # as in "Celotex, 477 U.S. at 325"
        around = _words(text[max(0, found.start() - 60) : found.end() + 40])
        series = re.sub(r"\W", "", found[2]).upper()
        keys |= {(found[1], series, name) for name in around if name.isalpha()}
    for found in _VERSUS.finditer(text):
        party = _PARTY.search(text, max(0, found.start() - 100), found.start())
        names = _words(party[0]) if party else []
        keys |= {(name, "v", found[1].lower()) for name in (names[:1] if is_source else names)}
    return keys | {("re", name.lower()) for name in _IN_RE.findall(text)}


def _enactments(text: str, is_source: bool) -> set[Key]:
    """An act that is named with no year is taken for the one that the source means."""
    keys = set[Key]()
    for act in _ACTS.finditer(text):
        before = _BEFORE.search(text, max(0, act.start() - 80), act.start())
        near = (
            before
            or _AFTER.match(text, act.end())
            or (act["year"] and _LATER.match(text, act.end()))
        )
        sections = _sections(near["sections"], is_source) if near else []
        year = act["year"] or act["short_year"] or ""
        words = _words(act["act"].replace("U.C.C.", "UCC").removesuffix(year))
        if len(words) == 1 and is_source and not sections and act[0] != text.strip():
            continue  # part of a report, as in [1932] AC 562
        # The words of a sentence may run into the act's name, which may also go by its initials.
        names = {" ".join(words[n:]) for n in range(1 if is_source else max(1, len(words) - 1))}
        names |= (
            {"".join(word[0] for word in words)} if is_source and sections and words[1:] else set()
        )
        years = ([year, ""] if year else ["any"]) if is_source else [year, "any"]
        parts = (sections or [""]) if is_source else [*sections, ""]
        keys |= {(name, when, part) for name in names for when in years for part in parts}
    return keys
