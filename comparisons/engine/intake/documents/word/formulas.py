"""Word's equations, written on one line."""

from xml.etree.ElementTree import Element

from comparisons.engine.intake.documents.markdown import bracketed, formula
from comparisons.engine.intake.documents.office.package import value

# Each kind's pattern, and the parts that fill it.
_PATTERNS = {
    "f": ("{}/{}", "num", "den"),
    "sSup": ("{}^{}", "e", "sup"),
    "sSub": ("{}_{}", "e", "sub"),
    "sSubSup": ("{}_{}^{}", "e", "sub", "sup"),
    "sPre": ("_{}^{} {}", "sub", "sup", "e"),
    "limLow": ("{}_{} ", "e", "lim"),
    "limUpp": ("{}^{} ", "e", "lim"),
    "func": ("{} {}", "fName", "e"),
}


def linear(element: Element | None) -> str:
    if element is None or element.tag.endswith("Pr") or element.tag == "del":
        return ""
    if element.tag == "t":
        return element.text or ""

    def part(tag: str) -> str:
        return linear(element.find(tag))

    def each(tag: str) -> list[str]:
        return [linear(inner) for inner in element.findall(tag)]

    if element.tag in _PATTERNS:
        pattern, *parts = _PATTERNS[element.tag]
        return formula(pattern, *map(part, parts))
    match element.tag:
        case "rad":
            return formula("{}^(1/{})" if part("deg") else "√{}", part("e"), part("deg"))
        case "nary":
            limits = (("_", part("sub")), ("^", part("sup")))
            ends = "".join(sign + bracketed(limit) for sign, limit in limits if limit)
            return f"{value(element, 'naryPr/chr', '∫')}{ends} {bracketed(part('e'))}"
        case "d":
            inside = value(element, "dPr/sepChr", "|").join(each("e"))
            return value(element, "dPr/begChr", "(") + inside + value(element, "dPr/endChr", ")")
        case "acc":
            return part("e") + value(element, "accPr/chr", "\u0302")
        case "bar":
            return bracketed(part("e")) + "\u0305"
        case "m":
            return "; ".join(each("mr"))
        case "mr":
            return ", ".join(each("e"))
        case "eqArr":
            return "; ".join(each("e"))
    return _side_by_side(element)


def _side_by_side(element: Element) -> str:
    """A space keeps a power or a fraction apart from the figure beside it."""
    text = ""
    was_built = False
    for child in element:
        if words := linear(child):
            is_built = child.tag not in ("r", "t")
            would_merge = (is_built or was_built) and (text[-1:] + words[0]).isalnum()
            text += " " * bool(text and would_merge) + words
            was_built = is_built
    return text
