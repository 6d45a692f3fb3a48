"""Pictures, shapes, SmartArt and charts. Their names and descriptions are never read."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from comparisons.engine.intake.documents.markdown import plain_text, table
from comparisons.engine.intake.documents.office.package import Package, Relations
from comparisons.engine.intake.documents.text import Gap, Gaps
from comparisons.engine.intake.documents.workbook.number_formats import as_formatted

_PICTURES = ("blip", "imagedata")
_EMBEDDED = ("OLEObject", "objectEmbed", "control", "contentPart")
# A Word text box holds paragraphs, which its own reader takes.
_PASSED_OVER = ("txbxContent", "Fallback")


class Drawings:
    def __init__(self, package: Package, relations: Relations, gaps: Gaps) -> None:
        self.package = package
        self.relations = relations
        self.gaps = gaps

    def blocks(self, drawing: Element) -> Iterator[str]:
        """What it holds, as Markdown. Lines and empty shapes say nothing."""
        if any(child.tag in _EMBEDDED for child in drawing):
            yield self.gaps.mark(Gap.UNREAD)
            return
        for child in drawing:
            if child.tag in _PICTURES and (child.attrib.keys() - {"title"}):
                yield self.gaps.mark(Gap.PICTURE)
            elif child.tag == "relIds":
                yield self.gaps.mark(Gap.DIAGRAM)
                yield "\n".join(_diagram(self._part(child.get("dm"))))
            elif child.tag == "chart":
                yield self.gaps.mark(Gap.DIAGRAM)
                yield from _chart(self._part(child.get("id")))
            elif child.tag == "txBody":
                yield plain_text(_words(child))
            elif child.tag == "textpath":  # WordArt
                yield plain_text(child.get("string", ""))
            elif child.tag not in _PASSED_OVER:
                yield from self.blocks(child)

    def _part(self, key: str | None) -> Element:
        return self.package.xml(self.relations[key].target if key in self.relations else "")


def _words(element: Element) -> str:
    lines = (
        "".join(" " if part.tag == "br" else part.text or "" for part in _text_parts(paragraph))
        for paragraph in element.iter("p")
    )
    return "\n".join(filter(str.strip, lines))


def _text_parts(paragraph: Element) -> Iterator[Element]:
    return (part for part in paragraph.iter() if part.tag in ("t", "br"))


def _diagram(data: Element) -> Iterator[str]:
    """SmartArt is an outline, and is given as one."""
    texts = {point.get("modelId"): _words(point) for point in data.iter("pt")}
    children = defaultdict(list)
    links = (link for link in data.iter("cxn") if link.get("type", "parOf") == "parOf")
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        children[link.get("srcId")].append(link.get("destId"))

    def outline(point: str | None, depth: int) -> Iterator[str]:
        if (text := texts.pop(point, None)) is None:
            return
        if text:
            yield "    " * min(depth, 8) + "- " + plain_text(" ".join(text.split()))
        for child in children[point]:
            yield from outline(child, depth + bool(text))

    for point in list(texts):
        yield from outline(point, 0)


def _chart(chart: Element) -> Iterator[str]:
    """Its titles, and the figures that the file keeps for drawing it."""
    for title in chart.iter("title"):
        yield plain_text(_words(title) or " ".join(v.text or "" for v in title.iter("v")))
    headings = [""]
    labels: dict[int, str] = {}
    columns = []
    for series in chart.iter("ser"):
        headings.append(" ".join(name.text or "" for name in series.iterfind("tx//v")))
        labels = _points(series, "cat") | _points(series, "xVal") | labels
        columns.append(_points(series, "val") | _points(series, "yVal"))
    rows = [
        [column.get(place, "") for column in (labels, *columns)]
        for place in sorted(set(labels).union(*columns))
    ]
    yield table([[plain_text(cell) for cell in row] for row in (headings, *rows)])


def _points(series: Element, tag: str) -> dict[int, str]:
    pattern = series.findtext(f"{tag}//formatCode")
    points = {}
    for point in series.iterfind(f"{tag}//pt"):
        text = point.findtext("v", "")
        if pattern and text.lstrip("-").replace(".", "", 1).isdecimal():
            text = as_formatted(float(text), point.get("formatCode", pattern))
        points[int(point.get("idx", 0))] = text
    return points
